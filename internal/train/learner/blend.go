package learner

import (
	"context"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/models/blend"
)

func init() { Register("blend", fitBlend) }

func fitBlend(ctx context.Context, r config.Recipe, t Training) (result Result, err error) {
	if r.Sentence {
		sentences, err := t.Library.Sentences(ctx, r.Network, nil)
		if err != nil {
			return result, err
		}
		result.Fitted.Pooling = sentences.Pooling()
	}
	examplesOf, err := t.Library.BlendExamples(ctx, r, result.Fitted.Pooling)
	if err != nil {
		return result, err
	}
	examples, err := examplesOf(ctx, t.Threads...)
	if err != nil {
		return result, err
	}
	if model.LearnsFromStances(r) {
		stances, err := trainingStances(ctx, r, t)
		if err != nil {
			return result, err
		}
		for i := range examples {
			examples[i].Stances = stances[i]
		}
		if err := t.CopyStances(t.Dir); err != nil {
			return result, err
		}
	}
	blended, err := blend.Fit(examples, t.Task.Classes, blend.Options{ByEvent: !t.SeenEvents, Seed: int64(r.Seed)})
	if err != nil {
		return result, err
	}
	return result, blended.Save(t.Dir)
}
