package recipe

import (
	"context"

	"hearsay/models"
	"hearsay/models/blend"
	"hearsay/thread"
)

// blendExamples adds each source's sentence vector, if the recipe uses one.
type blendExamples struct{ sentences *models.Sentences }

func newBlendExamples(ctx context.Context, library *models.Library, r Recipe) (b blendExamples, err error) {
	if r.Sentence {
		b.sentences, err = library.Sentences(ctx, r.Settings)
	}
	return b, err
}

func (b blendExamples) of(ctx context.Context, threads ...thread.Thread) ([]blend.Example, error) {
	examples, sources := make([]blend.Example, len(threads)), make([]string, len(threads))
	for i, t := range threads {
		examples[i].Thread, sources[i] = t, t.Source().Text
	}
	if b.sentences == nil {
		return examples, nil
	}
	vectors, err := b.sentences.Vectors(ctx, sources)
	for i, vector := range vectors {
		examples[i].Sentence = vector
	}
	return examples, err
}

func fitBlend(ctx context.Context, j *job, l lesson, stored *manifest) error {
	reader, err := newBlendExamples(ctx, &j.library, l.recipe)
	if err != nil {
		return err
	}
	examples, err := reader.of(ctx, l.train...)
	if err != nil {
		return err
	}
	// Only random folds ask for a model of the events that it has seen.
	model, err := blend.Fit(examples, stored.Classes, blend.Options{ByEvent: j.Folds != "random", Seed: int64(l.recipe.Seed)})
	if err != nil {
		return err
	}
	return model.Save(l.dir)
}

func openBlend(ctx context.Context, library *models.Library, place Place, stored manifest) (member, error) {
	model, err := blend.Load(place.Name)
	if err != nil {
		return member{}, err
	}
	reader, err := newBlendExamples(ctx, library, stored.Recipe)
	return member{predict: func(ctx context.Context, in Input) (models.Prediction, error) {
		examples, err := reader.of(ctx, in.Thread)
		if err != nil {
			return models.Prediction{}, err
		}
		return models.Prediction{Classes: map[string][]float64{in.Thread.ID: model.Predict(examples[0])}}, nil
	}}, err
}
