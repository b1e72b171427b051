package blend

import (
	"math"
	"slices"

	"hearsay/models/linear"
	"hearsay/thread"
)

var (
	delayQuantiles = []float64{0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97}
	// The minutes by which the share of all reactions is measured.
	deadlines = []float64{2, 10, 60, 360, 1440}
)

// spread describes a thread's cascade, or its reply tree where it has none, on
// a log scale. It uses times since the source alone. NaN marks what is unknown.
func spread(t thread.Thread) []float64 {
	edges := t.Cascade
	if len(edges) == 0 {
		edges = replyEdges(t)
	}
	var delays, replyDelays, indirectDelays []float64
	var replies, directReplies float64
	children := map[int]int{}
	for _, edge := range edges {
		children[edge.From]++
		edge.Minutes = max(0, edge.Minutes)
		delays = append(delays, edge.Minutes)
		if edge.From != 0 {
			indirectDelays = append(indirectDelays, edge.Minutes)
		}
		if edge.Reply {
			replies++
			replyDelays = append(replyDelays, edge.Minutes)
			if edge.From == 0 {
				directReplies++
			}
		}
	}
	var largestRelay, single int
	for node, n := range children {
		if node != 0 {
			largestRelay = max(largestRelay, n)
		}
		if n == 1 {
			single++
		}
	}
	size := float64(len(edges))
	delays, replyDelays = known(delays), known(replyDelays)
	row := []float64{
		size,
		float64(len(t.Posts)),
		replies,
		directReplies,
		replies / size,
		directReplies / replies,
		float64(len(children)) / size,
		float64(children[0]) / size,
		float64(largestRelay) / size,
		float64(single) / float64(len(children)),
		float64(slices.Max(t.Depths())),
		quantile(
			replyDelays, 0.1,
		),
		quantile(replyDelays, 0.5),
		quantile(replyDelays, 0.9),
		quantile(known(indirectDelays), 0.5),
		quantile(replyDelays, 0.5) / (quantile(delays, 0.5) + 1),
		quantile(delays, 0.75) / (quantile(delays, 0.25) + 1),
	}
	for _, q := range delayQuantiles {
		row = append(row, quantile(delays, q))
	}
	for _, deadline := range deadlines {
		n, _ := slices.BinarySearch(delays, deadline)
		row = append(row, float64(n)/float64(len(delays)))
	}
	return linear.Map(row, func(value float64) float64 { return math.Log(value + 0.02) })
}

func replyEdges(t thread.Thread) []thread.Edge {
	var edges []thread.Edge
	for i, parent := range t.Parents()[1:] {
		edges = append(
			edges,
			thread.Edge{From: parent, To: i + 1, Minutes: linear.Minutes(t.Source().Time, t.Posts[i+1].Time), Reply: true},
		)
	}
	return edges
}

// known sorts the values, and drops the missing ones.
func known(values []float64) []float64 {
	values = slices.DeleteFunc(values, math.IsNaN)
	slices.Sort(values)
	return values
}

func quantile(sorted []float64, q float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	return sorted[int(q*float64(len(sorted)))]
}
