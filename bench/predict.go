//go:build libtorch

package main

import (
	"context"
	"log"
	"os"
	"slices"
	"time"

	"hearsay"
	"hearsay/chain"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/model"
	"hearsay/thread"
)

// timePrediction times the network that ships.
// Each of our sets of kernels reads all of dev in every round, from the text on.
func (b *bench) timePrediction(ctx context.Context, f *figures) error {
	ctx, stopPeers := context.WithCancel(ctx)
	defer stopPeers()
	stored, err := model.Find(model.StanceRun(model.Shipped))
	if err != nil {
		return err
	}
	pretrained, err := backbone.Open(ctx, stored.Recipe.Backbone, os.Stderr)
	if err != nil {
		return err
	}
	sets := kernel.Available()
	sets = sets[:max(1, len(sets)-1)] // the plain twins only where there is no other
	networks := make([]*infer.Model, len(sets))
	for i, set := range sets {
		if networks[i], err = openNetwork(ctx, stored, set); err != nil {
			return err
		}
		defer networks[i].Close()
	}
	var rows []chain.Row
	for _, t := range b.dev {
		rows, f.Posts["dev"] = append(rows, networks[0].Layout.Rows(t)...), f.Posts["dev"]+len(t.Posts)
	}
	turns := map[string]float64{"same_onnx": 20, "same_openvino": 20, "same": 3, "usual_onnx": 2, "usual": 2}
	if len(sets) > 1 {
		turns[avx2Peer] = 20
	}
	predictors, err := b.startPeers(ctx, newJob(stored.Recipe, pretrained, rows, b.dev), "predict", turns)
	if err != nil {
		return err
	}
	shape, timed, bare := pretrained.Config.Cut(stored.Recipe.Layers), samples{}, samples{}
	for round := range b.rounds {
		log.Printf("predicting, round %d of %d", round+1, b.rounds)
		for i, set := range sets {
			before := timeKernel(set, shape.Width)
			seconds, err := timeQueue(ctx, b.dev, func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
				_, err := networks[i].Read(ctx, t, nil)
				return thread.Reading{}, err
			})
			if err != nil {
				return err
			}
			timed.add("ours_"+set.Name, sample{1, 1, seconds})
			bare.add("ours_"+set.Name, before.plus(timeKernel(set, shape.Width)))
		}
		if err := predictors.round(timed); err != nil {
			return err
		}
	}
	f.PredictSeconds, f.PredictRounds = timed.scaled()
	f.Layers["predict"] = shape.Layers
	f.DevTokens["rows"], f.DevTokens["computed"] = tokensOf(rows), networks[0].Tokens()/b.rounds
	f.setShares(shape, f.DevTokens["computed"], f.PredictSeconds, bare)
	f.comparePredictors(sets[0].Name)
	return nil
}

func (f *figures) comparePredictors(best string) {
	seconds := f.PredictSeconds
	ours := seconds["ours_"+best]
	f.PredictVsUsual = min(seconds["usual"], seconds["usual_onnx"]) / ours
	f.PredictVsSame = min(seconds["same"], seconds["same_onnx"], seconds["same_openvino"]) / ours
	f.PredictVsONNX[best] = seconds["same_onnx"] / ours
	if held, found := seconds[avx2Peer]; found {
		f.PredictVsONNX["avx2"] = held / seconds["ours_avx2"]
	}
}

func openNetwork(ctx context.Context, stored model.Stored, set *kernel.Set) (*infer.Model, error) {
	weights, err := stored.Weights()
	if err != nil {
		return nil, err
	}
	return (&infer.Library{Kernels: set}).Open(ctx, infer.Stored{
		Network: stored.Recipe.Network, Classes: stored.Classes, Name: model.WeightsFile, Weights: weights,
	})
}

func timeQueue(ctx context.Context, threads []thread.Thread, predict schedule.Predict) (seconds float64, err error) {
	started := time.Now()
	_, err = schedule.ReadAll(ctx, threads, predict, nil)
	return time.Since(started).Seconds(), err
}

// timeKernel runs the int8 matmul alone on every core, on operands that are quantised and in the cache.
func timeKernel(set *kernel.Set, width int) sample {
	const panels, times, lanes = 6, 100_000, kernel.Lanes
	values, groups := make([]float32, kernel.Depth*lanes), make([]kernel.Group, 2)
	for i := range values {
		values[i] = float32(i*i%257 - 128)
	}
	set.Quantise(&groups[0], kernel.Rows, values, lanes, new(kernel.Scratch))
	set.Quantise(&groups[1], kernel.Columns, values, lanes, new(kernel.Scratch))
	depth, started := width/kernel.Depth, time.Now()
	_ = schedule.Each(schedule.Cores(), func(int) error {
		rows, columns := slices.Repeat(groups[:1], depth), slices.Repeat(groups[1:], panels*depth)
		out := kernel.Panels{Data: make([]float32, panels*lanes*lanes), RowStride: lanes, PanelStride: lanes * lanes}
		for range times {
			set.MatMul(out, rows, columns, new([lanes]float32), false)
		}
		return nil
	})
	work := 2 * schedule.Cores() * times * panels * lanes * lanes * depth * kernel.Depth
	return sample{Work: float64(work), Seconds: time.Since(started).Seconds()}
}

// timeShipped has the models that ship read dev as the command predict does, verdicts and all.
// The first pass, which may download and pack, is not counted.
func (b *bench) timeShipped(ctx context.Context, f *figures) error {
	log.Print("timing the models that ship")
	timed, names := samples{}, []string{model.Shipped, model.Fast, model.Multilingual}
	for i, name := range slices.Repeat(names, 1+b.rounds) {
		loaded, err := hearsay.Load(ctx, hearsay.Options{Runs: []string{name}})
		if err != nil {
			return err
		}
		seconds, err := timeQueue(ctx, b.dev, loaded.Predict)
		if loaded.Close(); err != nil {
			return err
		}
		if i >= len(names) {
			timed.add(name, sample{1, 1, seconds})
		}
	}
	f.ShippedSeconds, _ = timed.scaled()
	return nil
}
