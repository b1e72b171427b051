package features

import (
	"slices"
	"strconv"
)

const groups = 6

func fitEdges(examples []Example) map[string][]int {
	edges := map[string][]int{}
	for _, feature := range tweetFeatures {
		if feature.count == nil {
			continue
		}
		var counts []int
		for _, example := range examples {
			if count := feature.count(example); count != nil {
				counts = append(counts, *count)
			}
		}
		edges[feature.name] = evenEdges(counts)
	}
	return edges
}

// evenEdges cuts counts into groups of about equal size. Each group takes its
// share of what is left, so that a flood of zeros uses up only one.
func evenEdges(counts []int) []int {
	slices.Sort(counts)
	edges := []int{}
	for left := groups; left > 1 && len(counts) > 0; left-- {
		edge := counts[(len(counts)-1)/left]
		above := slices.IndexFunc(counts, func(count int) bool { return count > edge })
		if above < 0 {
			// The largest count fills the share: the last group is that count alone.
			if first := slices.Index(counts, edge); first > 0 {
				edges = append(edges, counts[first-1])
			}
			break
		}
		edges = append(edges, edge)
		counts = counts[above:]
	}
	return edges
}

func groupName(edges []int, group int) string {
	switch {
	case len(edges) == 0:
		return "any"
	case group == 0:
		return "up-to-" + strconv.Itoa(edges[0])
	case group == len(edges):
		return "over-" + strconv.Itoa(edges[group-1])
	case edges[group-1]+1 == edges[group]:
		return strconv.Itoa(edges[group])
	}
	return strconv.Itoa(edges[group-1]+1) + "-" + strconv.Itoa(edges[group])
}
