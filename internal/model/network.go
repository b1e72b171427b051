package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/rundir"
)

// Transformer is the network that runs the layers of a pretrained backbone.
const Transformer = "transformer"

// WeightsFile holds what training changed of a network.
const WeightsFile = "weights.safetensors"

// The networks are described here, so that any build can check a recipe. Package models builds and trains them.
func init() {
	registerNetwork(Transformer, Kind{Chains: true, Trees: true, Continues: true})
	registerNetwork("esim", Kind{Chains: true})
	for _, name := range []string{"clahi", "bigcn", "gru", "rvnn-down", "rvnn-up", "plan"} {
		registerNetwork(name, Kind{})
	}
}

func registerNetwork(name string, kind Kind) {
	kind.Network, kind.Open, kind.Covers = true, openNetwork, wholeThreads
	kind.UsesBackbone = func(r config.Recipe) bool { return NetworkUsesBackbone(r.Network) }
	if kind.Chains {
		kind.Covers, kind.Check = anyTask, checkLayout
	}
	Register(name, kind)
}

// NetworkUsesBackbone reports whether a network needs the pretrained files, or can do with word vectors.
func NetworkUsesBackbone(n config.Network) bool {
	return n.Model == Transformer || n.Vectors == "" || n.PostEncoder == "sentence"
}

func checkLayout(r config.Recipe) error {
	switch {
	case (r.Layout == chain.Whole) == r.Task().Posts:
		return fmt.Errorf("layout=%s does not fit task %s: B and rumour take thread, A the others", r.Layout, r.TaskName)
	case r.Layout == chain.Tree && !KindOf(r).Trees:
		return fmt.Errorf("model=%s reads chains: set layout to pairs, context or roles", r.Model)
	}
	return nil
}

// Weights returns the content of a network's WeightsFile.
func (s Stored) Weights() ([]byte, error) {
	content, err := s.Dir.Read(WeightsFile)
	if sum := sha256.Sum256(content); err == nil && hex.EncodeToString(sum[:]) != s.Checksum {
		return nil, fmt.Errorf("%s is damaged: its checksum is not the one in %s",
			s.Dir.Path(WeightsFile), rundir.ManifestFile)
	}
	return content, err
}

func openNetwork(ctx context.Context, library *Library, stored Stored) (Member, error) {
	n := stored.Recipe.Network
	lacking := fmt.Errorf("model=%s %w", n.Model, ErrNeedsLibtorch)
	if n.Model == Transformer && !onGPU(n.Device, n.Precision) {
		member, err := openTransformer(ctx, library, stored)
		unsupported, isSo := errors.AsType[infer.Unsupported](err)
		if !isSo {
			return member, err
		}
		lacking = fmt.Errorf("%s %w", string(unsupported), ErrNeedsLibtorch)
	}
	if Libtorch == nil {
		return Member{}, fmt.Errorf("%s: %w", stored.Dir.Name, lacking)
	}
	return Libtorch.Open(ctx, library, stored)
}

func openTransformer(ctx context.Context, library *Library, stored Stored) (Member, error) {
	weights, err := stored.Weights()
	if err != nil {
		return Member{}, err
	}
	network, err := library.Encoders().Open(ctx, infer.Stored{
		Network: stored.Recipe.Network, Classes: stored.Classes, Features: stored.Fitted.Features,
		Name: stored.Dir.Path(WeightsFile), Weights: weights,
	})
	if err != nil {
		return Member{}, err
	}
	return Member{Close: network.Close, Predict: func(ctx context.Context, in Input) (Prediction, error) {
		return network.Read(ctx, in.Thread, in.Progress)
	}}, nil
}
