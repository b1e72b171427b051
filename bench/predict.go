//go:build libtorch

package main

import (
	"cmp"
	"context"
	"log"
	"slices"
	"time"

	"hearsay"
	"hearsay/internal/infer"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/model"
	"hearsay/thread"
)

// timePrediction has each of our sets of kernels predict all of dev in every round, from the text on.
func (b *bench) timePrediction(ctx context.Context, weights []byte) error {
	sets := slices.DeleteFunc(kernel.Available(), func(s *kernel.Set) bool { return s == kernel.Plain })
	networks := map[*kernel.Set]*infer.Model{}
	for _, set := range sets {
		network, err := (&infer.Library{Kernels: set}).Open(ctx, infer.Stored{
			Network: b.recipe.Network, Classes: thread.Stances, Name: "weights", Weights: weights,
		})
		if err != nil {
			return err
		}
		defer network.Close()
		networks[set] = network
	}
	for round := range b.rounds {
		log.Printf("predicting, round %d of %d", round+1, b.rounds)
		for _, set := range sets {
			name, network := "ours_"+set.Name, networks[set]
			b.rate.of(name).add(timeKernel(set, b.reader.Backbone.Config.Width))
			before := network.Tokens()
			seconds, err := timeQueue(ctx, b.dev, func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
				_, err := network.Read(ctx, t, nil)
				return thread.Reading{}, err
			})
			if err != nil {
				return err
			}
			b.predicting.of(name).add(sample{1, 1, seconds})
			b.devTokens = network.Tokens() - before
			b.rate.of(name).add(timeKernel(set, b.reader.Backbone.Config.Width))
		}
		if err := b.peersRound(predictors, b.predicting); err != nil {
			return err
		}
	}
	return nil
}

func timeQueue(ctx context.Context, threads []thread.Thread, predict schedule.Predict) (seconds float64, err error) {
	started := time.Now()
	queue := schedule.NewQueue(ctx, predict, func(thread.Thread, thread.Reading) error { return nil })
	for _, t := range threads {
		err = cmp.Or(err, queue.Add(t))
	}
	err = cmp.Or(queue.Wait(), err)
	return time.Since(started).Seconds(), err
}

// timeKernel runs the int8 matmul alone on every core, on operands that are quantised and in the cache.
func timeKernel(set *kernel.Set, width int) sample {
	const panels, times, lanes = 6, 50_000, kernel.Lanes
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
func (b *bench) timeShipped(ctx context.Context) (map[string]float64, error) {
	seconds := samples{}
	for _, name := range slices.Repeat([]string{model.Shipped, model.Fast, model.Multilingual}, 2) {
		loaded, err := hearsay.Load(ctx, hearsay.Options{Runs: []string{name}})
		if err != nil {
			return nil, err
		}
		took, err := timeQueue(ctx, b.dev, loaded.Predict)
		if loaded.Close(); err != nil {
			return nil, err
		}
		seconds.of(name).add(sample{1, 1, took})
	}
	return seconds.scaled(), nil
}
