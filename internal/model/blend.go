package model

import (
	"context"

	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/rundir"
	"hearsay/models/blend"
	"hearsay/thread"
)

// The blend pools small models of a thread's words, stances, spread and source.
func init() {
	Register("blend", Kind{
		Covers: wholeThreads, Stances: true, KeepsStances: true, Open: openBlend,
		UsesBackbone: func(r config.Recipe) bool { return r.Sentence },
	})
}

// ExampleMaker adds each source's sentence vector to its thread, if the settings ask for one.
type ExampleMaker func(context.Context, ...thread.Thread) ([]blend.Example, error)

// BlendExamples returns what prepares threads for a recipe's blend.
func (l *Library) BlendExamples(ctx context.Context, r config.Recipe, pooling string) (ExampleMaker, error) {
	var sentences *infer.Sentences
	if r.Sentence {
		var err error
		if sentences, err = l.Sentences(ctx, r.Network, &pooling); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, threads ...thread.Thread) ([]blend.Example, error) {
		examples, sources := make([]blend.Example, len(threads)), make([]string, len(threads))
		for i, t := range threads {
			examples[i].Thread, sources[i] = t, t.Source().Text
		}
		if sentences == nil {
			return examples, nil
		}
		vectors, err := sentences.Vectors(ctx, sources)
		for i, vector := range vectors {
			examples[i].Sentence = vector
		}
		return examples, err
	}, nil
}

func openBlend(ctx context.Context, library *Library, stored Stored) (Member, error) {
	model, err := blend.Load(stored.Dir.Name)
	if err != nil {
		return Member{}, err
	}
	examplesOf, err := library.BlendExamples(ctx, stored.Recipe, stored.Fitted.Pooling)
	if err != nil {
		return Member{}, err
	}
	var member Member
	var stances *Model
	if model.ReadsStances() { // the recipe of an older blend may name stances that it never read
		if stances, err = OpenFolder(ctx, library, stored.Dir.Sub(rundir.StanceFolder).Sub(rundir.ModelFolder)); err != nil {
			return Member{}, err
		}
		member.Close = stances.Close
	}
	member.Predict = ByThread(func(ctx context.Context, in Input) ([]float64, error) {
		examples, err := examplesOf(ctx, in.Thread)
		if err == nil && stances != nil && !in.AsTrained {
			in, err = stances.Input(ctx, in.Thread)
		}
		if err != nil {
			return nil, err
		}
		examples[0].Stances = in.Stances
		return model.Predict(examples[0]), nil
	})
	return member, nil
}
