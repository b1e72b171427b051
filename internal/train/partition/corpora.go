package partition

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/dataset"
	"hearsay/internal/dataset/overlap"
	"hearsay/internal/progress"
	"hearsay/thread"
)

// ByCorpus groups threads by the corpus that they came from.
func ByCorpus(threads []thread.Thread) map[string][]thread.Thread {
	corpora := map[string][]thread.Thread{}
	for _, t := range threads {
		corpora[t.Corpus] = append(corpora[t.Corpus], t)
	}
	return corpora
}

// CheckCorpora holds the settings for extra threads against those that were read.
func (d *Data) CheckCorpora(log progress.Log) error {
	weights, err := d.Request.Recipe.Weights()
	corpora := ByCorpus(d.Extra)
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if corpora[name] == nil && name == dataset.Written { // built-in recipes name it
			log.Notef("note: the recipe is meant for --extra %s, and the corpora of docs/model-card.md", dataset.Written)
		} else if corpora[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(corpora)), ", ")
			return fmt.Errorf("corpus_weights names %q, and the corpora in --extra are: %s", name, cmp.Or(known, "none"))
		}
	}
	switch {
	case len(d.Extra) > 0:
	case d.Request.Recipe.Epochs == 0:
		return errors.New("epochs=0 leaves nothing to train, since --extra holds no labelled thread")
	case d.Request.Recipe.ExtraEpochs > 0:
		log.Notef("note: extra_epochs does nothing, since --extra holds no labelled thread")
	}
	return err
}

// ExtraFor returns the extra threads that tell of no thread which the named model will be scored on.
func (d *Data) ExtraFor(log progress.Log, name string, scored []thread.Thread) []thread.Thread {
	if len(d.Extra) == 0 {
		return nil
	}
	var invented, others []thread.Thread // invented threads tell of no real event
	for _, t := range d.Extra {
		if t.Corpus == dataset.Written {
			invented = append(invented, t)
		} else {
			others = append(others, t)
		}
	}
	remove := overlap.Remove
	if d.Request.Recipe.Task().Posts {
		remove = overlap.RemoveForStances
	}
	kept, removed := remove(others, scored)
	kept = append(kept, Unseen(invented, scored, d.teaches)...)
	log.Notef("%s: %d of %d extra threads join training; removed: %s",
		name, len(kept), len(d.Extra), dataset.SpellCounts(removed))
	return kept
}
