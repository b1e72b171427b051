package recipe

import (
	"context"
	"maps"
	"slices"

	"hearsay/internal/classbias"
	"hearsay/models"
	"hearsay/submission"
	"hearsay/thread"
)

// biasesFile, beside a manifest, holds a bias in log-odds for each class.
const biasesFile = "biases.json"

func fitBiases(predicted submission.Probabilities, threads []thread.Thread) []float64 {
	var examples []classbias.Example
	gold := goldOf(predicted.Task, threads)
	for _, id := range slices.Sorted(maps.Keys(gold)) {
		if item, found := predicted.Items[id]; found && !item.Blank {
			examples = append(examples, classbias.Example{P: item.P, Class: slices.Index(predicted.Classes, gold[id])})
		}
	}
	return classbias.Fit(examples, len(predicted.Classes))
}

// biasFolds moves each fold's predictions by biases fitted on the other folds, and
// returns those for the final model, fitted on the threads that it trains on.
func (j *job) biasFolds(folds []stage) []float64 {
	unbiased, _ := pooled(folds, foldsSplit)
	for fold, s := range folds {
		others, _ := j.data.fold(fold)
		biases, items := fitBiases(unbiased, others), s.Predicted[foldsSplit].Items
		for id, item := range items {
			item.P = classbias.Apply(item.P, biases)
			items[id] = item
		}
	}
	return fitBiases(unbiased, j.data.Train)
}

// storeBiases gives a trained model its biases: the lesson's, ones fitted on its held-out threads, or its origin's.
func (j *job) storeBiases(ctx context.Context, l lesson) (err error) {
	place := Folder(l.dir)
	switch {
	case place.has(biasesFile):
		return nil
	case l.held != nil:
		model, err := openModel(ctx, &j.library, place)
		if err != nil {
			return err
		}
		defer model.Close()
		predicted, err := j.predict(ctx, model, l.held, "", &meter{Console: j.Console, name: l.name + ", fitting biases"})
		if err != nil {
			return err
		}
		l.biases = fitBiases(predicted, l.held)
	case j.origin != nil && !l.recipe.FitBiases && l.recipe.Model == j.origin.stored.Recipe.Model:
		l.biases, err = readBiases(j.origin.place)
	}
	if err != nil || l.biases == nil {
		return err
	}
	return writeJSON(place.path(biasesFile), l.biases)
}

// readBiases returns nil for a model that has none.
func readBiases(place Place) (biases []float64, err error) {
	if place.has(biasesFile) {
		err = readJSON(place, biasesFile, &biases)
	}
	return biases, err
}

func withBiases(own predictor, biases []float64) predictor {
	return func(ctx context.Context, in Input) (models.Prediction, error) {
		predicted, err := own(ctx, in)
		for id, p := range predicted.Classes {
			predicted.Classes[id] = classbias.Apply(p, biases)
		}
		return predicted, err
	}
}
