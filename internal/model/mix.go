package model

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hearsay/internal/model/classbias"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

// BiasesFile lies beside a manifest, and holds a bias in log-odds for each class.
const BiasesFile = "biases.json"

// ReadBiases returns nil for a model that has none.
func ReadBiases(model rundir.Dir) (biases []float64, err error) {
	if model.Has(BiasesFile) {
		err = rundir.ReadJSON(model, BiasesFile, &biases)
	}
	return biases, err
}

func withBiases(own Predictor, biases []float64) Predictor {
	return func(ctx context.Context, in Input) (Prediction, error) {
		predicted, err := own(ctx, in)
		for id, p := range predicted.Classes {
			predicted.Classes[id] = classbias.Apply(p, biases)
		}
		return predicted, err
	}
}

// MixesBag reports whether a model of stances keeps a bag of words beside its network.
func (m Manifest) MixesBag() bool { return m.Recipe.BagShare > 0 && !KindOf(m.Recipe).Floor }

// withMix applies the settings bag_share and deny_boost. The second does nothing to classes without deny.
func withMix(own Predictor, stored Stored) (Predictor, error) {
	mix, deny := stored.Recipe.Mix, slices.Index(stored.Classes, thread.Deny)
	if !stored.MixesBag() && mix.DenyBoost == 0 {
		return own, nil
	}
	words := Predictor(func(context.Context, Input) (Prediction, error) { return Prediction{}, nil })
	if stored.MixesBag() {
		var err error
		if words, err = openBagStances(stored.Dir); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, in Input) (Prediction, error) {
		predicted, err := own(ctx, in)
		if err != nil {
			return predicted, err
		}
		byWords, err := words(ctx, in)
		for id, p := range predicted.Classes {
			if other := byWords.Classes[id]; other != nil {
				floats.Scale(1-mix.BagShare, p)
				floats.AddScaled(p, mix.BagShare, other)
			}
			if deny >= 0 {
				p[deny] *= 1 + mix.DenyBoost
			}
			sum := floats.Sum(p)
			for class := range p {
				p[class] /= sum
			}
		}
		return predicted, err
	}, nil
}
