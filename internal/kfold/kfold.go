// Package kfold divides items into folds and keeps each group of them whole.
package kfold

import "slices"

// Gather lists the items of each group, in the order of their first items. An item of the empty group stands alone.
func Gather(items []int, groupOf func(item int) string) [][]int {
	var groups [][]int
	index := map[string]int{}
	for _, item := range items {
		name := groupOf(item)
		if _, seen := index[name]; !seen || name == "" {
			index[name] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[name]] = append(groups[index[name]], item)
	}
	return groups
}

// Deal hands the largest group that is left to the smallest of k folds. Groups of one size keep their order.
func Deal(groups [][]int, k int, take func(fold int, group []int)) {
	sizes := make([]int, k)
	for _, group := range slices.SortedStableFunc(slices.Values(groups), func(a, b []int) int { return len(b) - len(a) }) {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += len(group)
		take(smallest, group)
	}
}
