package linear

import (
	"math/rand/v2"

	"hearsay/internal/kfold"
)

// Split names the items to train on and those held out from them.
type Split struct{ Train, Held []int }

// Splits holds each item out once, over at most k splits of about one size,
// and keeps the items of a group together. An item of the empty group stands
// alone, and so do all if there is only one group. Fewer than two items give no split.
func Splits(groups []string, k int, seed int64) []Split {
	members := gather(groups)
	if len(members) < 2 {
		members = gather(make([]string, len(groups)))
	}
	if len(members) < 2 {
		return nil
	}
	rand.New(rand.NewPCG(uint64(seed), 1)).Shuffle(len(members), func(i, j int) {
		members[i], members[j] = members[j], members[i]
	})
	splits := make([]Split, min(k, len(members)))
	kfold.Deal(members, len(splits), func(fold int, group []int) {
		for s := range splits {
			if s == fold {
				splits[s].Held = append(splits[s].Held, group...)
			} else {
				splits[s].Train = append(splits[s].Train, group...)
			}
		}
	})
	return splits
}

func gather(groups []string) [][]int {
	items := make([]int, len(groups))
	for i := range items {
		items[i] = i
	}
	return kfold.Gather(items, func(item int) string { return groups[item] })
}

// HeldOut returns, for each item, what a model fitted on the other side of its split says of it.
func HeldOut[T, S any](items []T, splits []Split, fit func(train []T) (func(T) S, error)) ([]S, error) {
	said := make([]S, len(items))
	for _, split := range splits {
		predict, err := fit(Pick(items, split.Train))
		if err != nil {
			return nil, err
		}
		for _, i := range split.Held {
			said[i] = predict(items[i])
		}
	}
	return said, nil
}
