//go:build libtorch

package models

import (
	"context"
	"io"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/torch"
	"hearsay/thread"
)

func init() { model.Libtorch = libtorch{} }

type libtorch struct{}

func (libtorch) Describe(device, precision string) (rundir.Versions, error) {
	backend, err := torch.Choose(device, precision)
	return rundir.Versions{
		Libtorch: torch.Version(), Device: backend.Device(), Precision: backend.Precision, Threads: torch.Threads(),
	}, err
}

func (libtorch) NewNetworks(progress io.Writer, oneCore bool) model.Networks {
	return opener{&Library{Progress: progress, OneCore: oneCore}}
}

type opener struct{ *Library }

func (o opener) Open(ctx context.Context, stored model.Stored) (model.Member, error) {
	content, err := stored.Weights()
	if err != nil {
		return model.Member{}, err
	}
	reader, err := o.Reader(ctx, stored.Recipe.Network, stored.Fitted)
	if err != nil {
		return model.Member{}, err
	}
	network, err := Load(reader, stored.Classes, stored.Dir.Path(model.WeightsFile), content)
	if err != nil {
		return model.Member{}, err
	}
	return network.member(), nil
}

func (m *Model) member() model.Member {
	return model.Member{
		Predict: func(ctx context.Context, in model.Input) (model.Prediction, error) { return m.Read(ctx, in.Thread) },
		Explain: m.Explain,
		Close:   m.Close,
	}
}

func (o opener) Pin(ctx context.Context, name string) (string, error) {
	backbone, err := o.Backbone(ctx, name)
	if err != nil {
		return "", err
	}
	return backbone.Name, nil
}

func (o opener) Pooling(ctx context.Context, name string) (string, error) {
	backbone, err := o.Backbone(ctx, name)
	if err != nil {
		return "", err
	}
	return backbone.pooling(ctx)
}

func (o opener) Sentences(ctx context.Context, settings config.Network, pooling string) (model.Sentences, error) {
	sentences, err := o.StoredSentences(ctx, settings, model.Fitted{Pooling: pooling})
	return sentences.Vectors, err
}

func (o opener) Entailment(ctx context.Context, name string, settings config.Network) (model.PostReader, error) {
	entailment, err := o.Library.Entailment(ctx, name, settings)
	return entailment.Replies, err
}

func (o opener) Layout(
	ctx context.Context, r config.Recipe, train []thread.Thread,
) (chain.Layout, func([]int) string, error) {
	reader, err := o.FitReader(ctx, r.Network, r.TaskName, train)
	if err != nil {
		return chain.Layout{}, nil, err
	}
	return reader.Layout, reader.Spell, nil
}
