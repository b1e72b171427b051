package dataset

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"hearsay/internal/kfold"
	"hearsay/thread"
)

// The values of --folds that name no file.
const (
	EventFolds  = "event"
	RandomFolds = "random"
	// ShippedFolds is the division of RumourEval behind the manual's figures. A file of that name comes first.
	ShippedFolds = "event-folds.tsv"
)

// Folds gives each thread its fold, from 0 to k-1, and leaves none empty.
//
// With spec "event", each event stays whole and the folds get about as many
// threads each. A thread with no event is its own, but most must have one. With "random", the folds are
// stratified by label. Any other spec is a file with the columns id and fold,
// which decides k.
func Folds(threads []thread.Thread, spec string, k int, seed uint64) ([]int, error) {
	if spec != EventFolds && spec != RandomFolds {
		return foldsFromFile(threads, spec)
	}
	if k < 2 {
		return nil, fmt.Errorf("cannot make %d folds: it takes at least 2", k)
	}
	if spec == EventFolds {
		return eventFolds(threads, k, seed)
	}
	if len(threads) < k {
		return nil, fmt.Errorf("cannot make %d folds of %d threads", k, len(threads))
	}
	folds := make([]int, len(threads))
	for dealt, i := range shuffledByLabel(threads, seed) {
		folds[i] = dealt % k
	}
	return folds, nil
}

// HoldOut sets a share of the threads aside, stratified by label. Both parts
// keep their order. Given two threads and a share between 0 and 1, neither is empty.
func HoldOut(threads []thread.Thread, share float64, seed uint64) (rest, held []thread.Thread) {
	n := len(threads)
	wanted := int(math.Round(min(max(share, 0), 1) * float64(n)))
	if share > 0 && share < 1 {
		wanted = min(max(wanted, 1), n-1)
	}
	isHeld := make([]bool, n)
	order := shuffledByLabel(threads, seed)
	for pick := range wanted {
		isHeld[order[(2*pick+1)*n/(2*wanted)]] = true // evenly spaced, so each label gets its share
	}
	for i, t := range threads {
		if isHeld[i] {
			held = append(held, t)
		} else {
			rest = append(rest, t)
		}
	}
	return rest, held
}

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0)).Perm(n) }

// shuffledByLabel returns the threads' indices label by label, in random order within each.
func shuffledByLabel(threads []thread.Thread, seed uint64) []int {
	order := shuffled(len(threads), seed)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(threads[i].Label, threads[j].Label) })
	return order
}

// eventFolds puts the largest event that is left into the smallest fold.
func eventFolds(threads []thread.Thread, k int, seed uint64) ([]int, error) {
	lacking := len(slices.DeleteFunc(slices.Clone(threads), func(t thread.Thread) bool { return t.Event != "" }))
	if 2*lacking > len(threads) {
		return nil, fmt.Errorf("cannot make folds by event: %d of %d threads have no event, so they would be random ones; "+
			"add the column or field event, or for Twitter15 and Twitter16 the topics (Twitter15_label_All.txt, "+
			"Twitter16_label_All.txt), or ask for --folds random or --folds FILE", lacking, len(threads))
	}
	events := kfold.Gather(shuffled(len(threads), seed), func(i int) string { return strings.ToLower(threads[i].Event) })
	if len(events) < k {
		return nil, fmt.Errorf("cannot make %d folds of %d events; ask for fewer, or for random folds", k, len(events))
	}
	folds := make([]int, len(threads))
	kfold.Deal(events, k, func(fold int, members []int) {
		for _, i := range members {
			folds[i] = fold
		}
	})
	return folds, nil
}
