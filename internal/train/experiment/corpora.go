package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/partition"
	"hearsay/thread"
)

func (t *trainer) extraThreads(p plan) []thread.Thread {
	return t.data.ExtraFor(t.Log, p.name, slices.Concat(p.scored, p.biasThreads))
}

// extraCorpora sorts a plan's extra threads by corpus, of each of which an epoch sees a share.
func (t *trainer) extraCorpora(p plan, share float64) (corpora []learner.Corpus) {
	byName := partition.ByCorpus(t.extraThreads(p))
	weights, _ := p.recipe.Weights() // the run has checked them
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		weight, given := weights[name]
		if !given {
			weight = 1
		}
		if weight*share > 0 {
			corpora = append(corpora, learner.Corpus{Name: name, Threads: byName[name], Weight: weight * share})
		}
	}
	return append(corpora, t.origin.rehearsal(p)...)
}

// startingPoint returns the network that a plan goes on from: one trained on the extra
// threads alone, or the run's origin. It is nil where the plan starts from the backbone.
func (t *trainer) startingPoint(ctx context.Context, p plan) (*model.Stored, error) {
	if p.recipe.ExtraEpochs == 0 || len(t.data.Extra) == 0 {
		return p.origin, nil
	}
	// All folds share it, so it must know none of their events.
	first := plan{name: p.recipe.Name + ", extra threads", recipe: p.recipe, origin: p.origin}
	first.scored = slices.Concat(t.data.Labelled, t.data.Test)
	first.recipe.Epochs, first.recipe.ExtraEpochs = p.recipe.ExtraEpochs, 0
	first.recipe.Rate = cmp.Or(p.recipe.ExtraRate, p.recipe.Rate)
	first.recipe.BagShare, first.recipe.Patience = 0, 0
	first.work = t.folder.Work(fmt.Sprint("extra-seed-", p.recipe.Seed))
	if first.dir = filepath.Join(first.work, rundir.ModelFolder); !first.isFitted() {
		first.extra = t.extraCorpora(first, 1)
	}
	if err := t.fit(ctx, first); err != nil {
		return nil, err
	}
	stored, err := model.ReadStored(rundir.At(first.dir))
	return &stored, err
}
