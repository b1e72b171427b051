package linear

import (
	"cmp"
	"math/rand/v2"
	"slices"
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
	slices.SortStableFunc(members, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	splits := make([]Split, min(k, len(members)))
	for _, items := range members {
		smallest := 0
		for s := range splits {
			if len(splits[s].Held) < len(splits[smallest].Held) {
				smallest = s
			}
		}
		for s := range splits {
			if s == smallest {
				splits[s].Held = append(splits[s].Held, items...)
			} else {
				splits[s].Train = append(splits[s].Train, items...)
			}
		}
	}
	return splits
}

// gather lists the items of each group, in the order of their first items.
func gather(groups []string) [][]int {
	var members [][]int
	index := map[string]int{}
	for item, group := range groups {
		if _, seen := index[group]; !seen || group == "" {
			index[group] = len(members)
			members = append(members, nil)
		}
		members[index[group]] = append(members[index[group]], item)
	}
	return members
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
