package experiment

import (
	"context"
	"maps"
	"slices"

	"hearsay/internal/model"
	"hearsay/internal/model/classbias"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
	"hearsay/internal/train/results"
	"hearsay/submission"
	"hearsay/thread"
)

func fitBiases(predicted submission.Probabilities, threads []thread.Thread) []float64 {
	var examples []classbias.Example
	gold := predicted.TaskOf().Gold(threads)
	for _, id := range slices.Sorted(maps.Keys(gold)) {
		if item, found := predicted.Items[id]; found && !item.Blank {
			examples = append(examples, classbias.Example{P: item.P, Class: slices.Index(predicted.Classes, gold[id])})
		}
	}
	return classbias.Fit(examples, len(predicted.Classes))
}

// biasFolds moves each fold's predictions by biases fitted on the other folds, and
// returns those for the final model, fitted on the threads that it trains on.
func biasFolds(d *partition.Data, folds []results.Stage) []float64 {
	unbiased, _ := results.Pooled(folds, model.FoldsSplit)
	for fold, s := range folds {
		others, _ := d.Fold(fold)
		biases, items := fitBiases(unbiased, others), s.Predicted[model.FoldsSplit].Items
		for id, item := range items {
			item.P = classbias.Apply(item.P, biases)
			items[id] = item
		}
	}
	return fitBiases(unbiased, d.Train)
}

// storeBiases gives a trained model its biases: the plan's, ones fitted on its held-out threads, or its origin's.
func (t *trainer) storeBiases(ctx context.Context, p plan) (err error) {
	dir := rundir.At(p.dir)
	switch {
	case dir.Has(model.BiasesFile):
		return nil
	case p.biasThreads != nil:
		trained, err := model.OpenFolder(ctx, t.library, dir)
		if err != nil {
			return err
		}
		defer trained.Close()
		predicted, err := t.predict(ctx, trained, p.biasThreads, "", t.Meter(p.name+", fitting biases"))
		if err != nil {
			return err
		}
		p.biases = fitBiases(predicted, p.biasThreads)
	case p.keepsClasses() && !p.recipe.FitBiases:
		p.biases, err = model.ReadBiases(p.origin.Dir)
	}
	if err != nil || p.biases == nil {
		return err
	}
	return rundir.WriteJSON(dir.Path(model.BiasesFile), p.biases)
}
