package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/corpus/overlap"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/learner"
	"hearsay/thread"
)

func byCorpus(threads []thread.Thread) map[string][]thread.Thread {
	corpora := map[string][]thread.Thread{}
	for _, t := range threads {
		corpora[t.Corpus] = append(corpora[t.Corpus], t)
	}
	return corpora
}

// checkCorpora holds the settings for extra threads against those that were read.
func (j *job) checkCorpora() error {
	weights, err := j.Recipe.Weights()
	corpora := byCorpus(j.data.Extra)
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if corpora[name] == nil && name == dataset.Written { // built-in recipes name it
			j.Notef("note: the recipe is meant for --extra %s, and the corpora of docs/model-card.md", dataset.Written)
		} else if corpora[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(corpora)), ", ")
			return fmt.Errorf("corpus_weights names %q, and the corpora in --extra are: %s", name, cmp.Or(known, "none"))
		}
	}
	switch {
	case len(j.data.Extra) > 0:
	case j.Recipe.Epochs == 0:
		return errors.New("epochs=0 leaves nothing to train, since --extra holds no labelled thread")
	case j.Recipe.ExtraEpochs > 0:
		j.Notef("note: extra_epochs does nothing, since --extra holds no labelled thread")
	}
	return err
}

// extraThreads returns those that tell of no thread which the plan's model will be scored on.
func (j *job) extraThreads(p plan) []thread.Thread {
	if len(j.data.Extra) == 0 {
		return nil
	}
	var invented, others []thread.Thread // invented threads tell of no real event
	for _, t := range j.data.Extra {
		if t.Corpus == dataset.Written {
			invented = append(invented, t)
		} else {
			others = append(others, t)
		}
	}
	remove, scored := overlap.Remove, slices.Concat(p.scored, p.biasThreads)
	if j.task.Posts {
		remove = overlap.RemoveForStances
	}
	kept, removed := remove(others, scored)
	kept = append(kept, unseen(invented, scored, j.teaches)...)
	j.Notef("%s: %d of %d extra threads join training; removed: %s",
		p.name, len(kept), len(j.data.Extra), spellCounts(removed))
	return kept
}

// extraCorpora sorts a plan's extra threads by corpus, of each of which an epoch sees a share.
func (j *job) extraCorpora(p plan, share float64) (corpora []learner.Corpus) {
	byName := byCorpus(j.extraThreads(p))
	weights, _ := p.recipe.Weights() // checkCorpora has checked them
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		weight, given := weights[name]
		if !given {
			weight = 1
		}
		if weight*share > 0 {
			corpora = append(corpora, learner.Corpus{Name: name, Threads: byName[name], Weight: weight * share})
		}
	}
	return append(corpora, j.origin.rehearsal(p)...)
}

// startingPoint returns the network that a plan goes on from: one trained on the extra
// threads alone, or the run's origin. It is nil where the plan starts from the backbone.
func (j *job) startingPoint(ctx context.Context, p plan) (*model.Stored, error) {
	if p.recipe.ExtraEpochs == 0 || len(j.data.Extra) == 0 {
		return p.origin, nil
	}
	// All folds share it, so it must know none of their events.
	first := plan{name: p.recipe.Name + ", extra threads", recipe: p.recipe, origin: p.origin}
	first.scored = slices.Concat(j.data.Labelled, j.data.Test)
	first.recipe.Epochs, first.recipe.ExtraEpochs = p.recipe.ExtraEpochs, 0
	first.recipe.Rate = cmp.Or(p.recipe.ExtraRate, p.recipe.Rate)
	first.recipe.BagShare, first.recipe.Patience = 0, 0
	first.work = j.folder.Work(fmt.Sprint("extra-seed-", p.recipe.Seed))
	if first.dir = filepath.Join(first.work, rundir.ModelFolder); !first.isFitted() {
		first.extra = j.extraCorpora(first, 1)
	}
	if err := j.fit(ctx, first); err != nil {
		return nil, err
	}
	stored, err := model.ReadStored(rundir.At(first.dir))
	return &stored, err
}
