package partition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/thread"
)

func (l *loading) assignFolds(threads []thread.Thread) ([]int, error) {
	if l.Folds == dataset.EventFolds {
		if err := l.checkEvents(threads); err != nil {
			return nil, err
		}
	}
	return dataset.Folds(threads, l.Folds, l.Recipe.FoldCount, uint64(l.Recipe.Seed))
}

// checkEvents refuses folds that would be called by event and be random: a thread with no event stands alone.
func (l *loading) checkEvents(threads []thread.Thread) error {
	all, without, total := map[string]int{}, map[string]int{}, 0
	for _, t := range threads {
		if all[t.Corpus]++; t.Event == "" {
			without[t.Corpus]++
			total++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if 2*without[name] <= all[name] {
			continue
		}
		supply := `give each thread its story in a column or field "event"`
		if name == corpus.Twitter15 || name == corpus.Twitter16 {
			supply = "add the file of topics, such as Twitter16_label_All.txt, with --extra"
		}
		return fmt.Errorf("--folds event: %d of the %d threads in %s have no event; %s, or use --folds random",
			without[name], all[name], cmp.Or(name, "the data"), supply)
	}
	if total > 0 {
		l.Log.Notef("note: %d of %d threads have no event, and each of them counts as its own", total, len(threads))
	}
	return nil
}

// FoldKind is event, random or file, and empty without folds.
func (d *Data) FoldKind() string {
	if spec := d.Request.Folds; spec == "" || spec == dataset.EventFolds || spec == dataset.RandomFolds {
		return spec
	}
	return "file"
}

// FoldCount is 0 without folds.
func (d *Data) FoldCount() int {
	if d.Folds == nil {
		return 0
	}
	return slices.Max(d.Folds) + 1
}

// Fold returns the threads outside a fold, and those in it.
func (d *Data) Fold(fold int) (train, held []thread.Thread) {
	for i, t := range d.Labelled {
		if d.Folds[i] == fold {
			held = append(held, t)
		} else {
			train = append(train, t)
		}
	}
	return train, held
}
