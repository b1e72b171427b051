package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"

	"hearsay/corpus"
	"hearsay/thread"
)

// Summary writes the census of a corpus, and all that reading it repaired or skipped.
func Summary(w io.Writer, s corpus.Summary) error {
	var out sheet
	out.text(counted(s.Threads, "thread", "threads") + ", " + counted(s.Posts, "post", "posts"))
	out.table(census(s))
	shape := grid{Rows: [][]string{
		{"events", strconv.Itoa(s.Events)},
		{"posts in the largest thread", strconv.Itoa(s.LargestThread)},
		{"depth of the deepest reply", strconv.Itoa(max(len(s.Depths)-1, 0))},
		{"blank posts", strconv.Itoa(s.BlankPosts)},
		{"replies that the input lacks", strconv.Itoa(s.Missing)},
		{"retweets", strconv.Itoa(s.Retweets)},
	}}
	shape.Rows = slices.DeleteFunc(shape.Rows, func(row []string) bool { return row[1] == "0" })
	out.table(shape)
	out.table(byReason("repaired", s.Repairs))
	out.table(byReason("skipped", s.Skipped))
	var warnings []string
	for _, note := range s.Notes {
		warnings = append(warnings, "note: "+note)
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, "warning: "+warning)
	}
	out.text(warnings...)
	return out.write(w)
}

// census has a row for each split, corpus and platform, and a column for each gold label that occurs.
func census(s corpus.Summary) grid {
	stances, labels := ordered(s.Stances, thread.Stances), ordered(s.Labels, thread.Veracities)
	g := grid{Header: slices.Concat([]string{"", "threads", "posts"}, stances, labels)}
	add := func(name string, c *corpus.Counts) {
		row := []string{name, strconv.Itoa(c.Threads), strconv.Itoa(c.Posts)}
		for _, stance := range stances {
			row = append(row, strconv.Itoa(c.Stances[stance]))
		}
		for _, label := range labels {
			row = append(row, strconv.Itoa(c.Labels[label]))
		}
		g.Rows = append(g.Rows, row)
	}
	for _, group := range []map[string]*corpus.Counts{s.Corpora, s.Splits, s.Platforms} {
		for _, name := range ordered(group, []string{thread.Train, thread.Dev, thread.Test}) {
			add(name, group[name])
		}
	}
	add("all", &s.Counts)
	return g
}

// ordered returns a map's keys: the usual ones in their order, then the others sorted.
func ordered[V any](byName map[string]V, usual []string) []string {
	rank := func(name string) int {
		if i := slices.Index(usual, name); i >= 0 {
			return i
		}
		return len(usual)
	}
	return slices.SortedFunc(
		maps.Keys(byName), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) },
	)
}

func byReason(title string, counts map[string]int) grid {
	g := grid{Header: []string{title, "count"}}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		g.Rows = append(g.Rows, []string{reason, strconv.Itoa(counts[reason])})
	}
	return g
}
