package experiment

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"hearsay/corpus"
	"hearsay/data"
	"hearsay/thread"
)

// The values of --folds that name no file.
const (
	EventFolds  = "event"
	RandomFolds = "random"
	// ShippedFolds is the division of RumourEval behind the manual's figures. A file of that name comes first.
	ShippedFolds = "event-folds.tsv"
)

// Folds is corpus.Folds that also knows the folds that ship.
func Folds(threads []thread.Thread, spec string, k int, seed uint64) ([]int, error) {
	names := []string{ShippedFolds, "event-folds", "data/" + ShippedFolds}
	if _, missing := os.Stat(spec); missing != nil && slices.Contains(names, spec) {
		return corpus.ReadFolds(threads, ShippedFolds+", which divides RumourEval 2019", bytes.NewReader(data.EventFolds))
	}
	return corpus.Folds(threads, spec, k, seed)
}

func (j *job) assignFolds(threads []thread.Thread) ([]int, error) {
	if j.Folds == EventFolds {
		if err := j.checkEvents(threads); err != nil {
			return nil, err
		}
	}
	return Folds(threads, j.Folds, j.Recipe.FoldCount, uint64(j.Recipe.Seed))
}

// checkEvents refuses folds that would be called by event and be random: a thread with no event stands alone.
func (j *job) checkEvents(threads []thread.Thread) error {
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
		j.Notef("note: %d of %d threads have no event, and each of them counts as its own", total, len(threads))
	}
	return nil
}

func foldKind(spec string) string {
	if spec == "" || spec == EventFolds || spec == RandomFolds {
		return spec
	}
	return "file"
}

func (d *dataset) foldCount() int {
	if d.Folds == nil {
		return 0
	}
	return slices.Max(d.Folds) + 1
}

func (d *dataset) fold(fold int) (train, held []thread.Thread) {
	for i, t := range d.Labelled {
		if d.Folds[i] == fold {
			held = append(held, t)
		} else {
			train = append(train, t)
		}
	}
	return train, held
}
