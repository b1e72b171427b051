package learner

import (
	"context"

	"hearsay/internal/config"
	"hearsay/models"
	"hearsay/models/blend"
	"hearsay/thread"
)

func init() {
	Register("blend", Kind{
		Covers:       wholeThreads,
		UsesBackbone: func(r config.Recipe) bool { return r.Sentence },
		New:          func(r config.Recipe) Learner { return blendLearner{r.Blend, models.Settings(r.Network)} },
	})
}

// blendLearner pools small models of a thread's words, spread and source.
type blendLearner struct {
	config.Blend
	encoder models.Settings
}

// exampleMaker adds each source's sentence vector to its thread, if the settings ask for one.
type exampleMaker func(context.Context, ...thread.Thread) ([]blend.Example, error)

func (l blendLearner) examples(ctx context.Context, library *models.Library) (_ exampleMaker, err error) {
	var sentences *models.Sentences
	if l.Sentence {
		sentences, err = library.Sentences(ctx, l.encoder)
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
	}, err
}

func (l blendLearner) Fit(ctx context.Context, t Training) (Learned, error) {
	examplesOf, err := l.examples(ctx, t.Library)
	if err != nil {
		return Learned{}, err
	}
	examples, err := examplesOf(ctx, t.Threads...)
	if err != nil {
		return Learned{}, err
	}
	model, err := blend.Fit(examples, t.Task.Classes, blend.Options{ByEvent: !t.SeenEvents, Seed: int64(l.encoder.Seed)})
	if err != nil {
		return Learned{}, err
	}
	return Learned{}, model.Save(t.Dir)
}

func (l blendLearner) Open(ctx context.Context, library *models.Library, stored Stored) (Member, error) {
	model, err := blend.Load(stored.Dir.Name)
	if err != nil {
		return Member{}, err
	}
	examplesOf, err := l.examples(ctx, library)
	return Member{Predict: ByThread(func(ctx context.Context, in Input) ([]float64, error) {
		examples, err := examplesOf(ctx, in.Thread)
		if err != nil {
			return nil, err
		}
		return model.Predict(examples[0]), nil
	})}, err
}
