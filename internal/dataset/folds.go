package dataset

import (
	"bytes"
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
