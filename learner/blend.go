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

// examplesWith takes nil for no sentence vectors.
func examplesWith(sentences *models.Sentences) exampleMaker {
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
	}
}

func (l blendLearner) Fit(ctx context.Context, t Training) (learned Learned, err error) {
	var sentences *models.Sentences
	if l.Sentence {
		if sentences, err = t.Library.Sentences(ctx, l.encoder); err != nil {
			return Learned{}, err
		}
		learned.Fitted.Pooling = sentences.Pooling()
	}
	examples, err := examplesWith(sentences)(ctx, t.Threads...)
	if err != nil {
		return Learned{}, err
	}
	model, err := blend.Fit(examples, t.Task.Classes, blend.Options{ByEvent: !t.SeenEvents, Seed: int64(l.encoder.Seed)})
	if err != nil {
		return Learned{}, err
	}
	return learned, model.Save(t.Dir)
}

func (l blendLearner) Open(ctx context.Context, library *models.Library, stored Stored) (Member, error) {
	model, err := blend.Load(stored.Dir.Name)
	if err != nil {
		return Member{}, err
	}
	var sentences *models.Sentences
	if l.Sentence {
		sentences, err = library.StoredSentences(ctx, l.encoder, stored.Fitted)
	}
	examplesOf := examplesWith(sentences)
	return Member{Predict: ByThread(func(ctx context.Context, in Input) ([]float64, error) {
		examples, err := examplesOf(ctx, in.Thread)
		if err != nil {
			return nil, err
		}
		return model.Predict(examples[0]), nil
	})}, err
}
