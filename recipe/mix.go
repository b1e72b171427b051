package recipe

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hearsay/models"
	"hearsay/thread"
)

// mixesBag reports whether a model of A keeps a bag of words beside its network.
func (r Recipe) mixesBag() bool { return r.BagShare > 0 && r.Model != "bag" }

// withMix returns a predictor of stances that applies the settings bag_share and deny_boost.
func withMix(own predictor, place Place, r Recipe) (predictor, error) {
	if !r.mixesBag() && r.DenyBoost == 0 {
		return own, nil
	}
	words := predictor(func(context.Context, Input) (models.Prediction, error) { return models.Prediction{}, nil })
	if r.mixesBag() {
		var err error
		if words, err = openBagStances(place); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, in Input) (models.Prediction, error) {
		predicted, err := own(ctx, in)
		if err != nil {
			return predicted, err
		}
		byWords, err := words(ctx, in)
		for id, p := range predicted.Classes {
			predicted.Classes[id] = r.mix(p, byWords.Classes[id])
		}
		return predicted, err
	}, nil
}

// mix joins one post's probabilities; byWords may be nil.
func (r Recipe) mix(own, byWords []float64) []float64 {
	p := slices.Clone(own)
	if byWords != nil {
		floats.Scale(1-r.BagShare, p)
		floats.AddScaled(p, r.BagShare, byWords)
	}
	p[slices.Index(thread.Stances, thread.Deny)] *= 1 + r.DenyBoost
	sum := floats.Sum(p)
	for class := range p {
		p[class] /= sum
	}
	return p
}
