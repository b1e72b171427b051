// Package census counts and writes what a corpus holds.
package census

import (
	"io"
	"maps"
	"slices"
	"strconv"

	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
	"hearsay/thread"
)

// Write writes the census of a corpus, and all that reading it repaired or skipped.
func Write(w io.Writer, s Summary) error {
	var out table.Sheet
	out.Text(plain.Counted(s.Threads, "thread", "threads") + ", " + plain.Counted(s.Posts, "post", "posts"))
	out.Table(census(s))
	shape := table.Grid{Rows: [][]string{
		{"events", strconv.Itoa(s.Events)},
		{"posts in the largest thread", strconv.Itoa(s.LargestThread)},
		{"depth of the deepest reply", strconv.Itoa(max(len(s.Depths)-1, 0))},
		{"blank posts", strconv.Itoa(s.BlankPosts)},
		{"replies that the input lacks", strconv.Itoa(s.Missing)},
		{"retweets", strconv.Itoa(s.Retweets)},
	}}
	shape.Rows = slices.DeleteFunc(shape.Rows, func(row []string) bool { return row[1] == "0" })
	out.Table(shape)
	out.Table(byReason("repaired", s.Repairs))
	out.Table(byReason("skipped", s.Skipped))
	var warnings []string
	for _, note := range s.Notes {
		warnings = append(warnings, "note: "+note)
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, "warning: "+warning)
	}
	out.Text(warnings...)
	return out.Write(w)
}

// census has a row for each split, corpus and platform, and a column for each gold label that occurs.
func census(s Summary) table.Grid {
	stances, labels := plain.Ordered(s.Stances, thread.Stances), plain.Ordered(s.Labels, thread.Veracities)
	g := table.Grid{Header: slices.Concat([]string{"", "threads", "posts"}, stances, labels)}
	add := func(name string, c *Counts) {
		row := []string{name, strconv.Itoa(c.Threads), strconv.Itoa(c.Posts)}
		for _, stance := range stances {
			row = append(row, strconv.Itoa(c.Stances[stance]))
		}
		for _, label := range labels {
			row = append(row, strconv.Itoa(c.Labels[label]))
		}
		g.Rows = append(g.Rows, row)
	}
	for _, group := range []map[string]*Counts{s.Corpora, s.Splits, s.Platforms} {
		for _, name := range plain.Ordered(group, []string{thread.Train, thread.Dev, thread.Test}) {
			add(name, group[name])
		}
	}
	add("all", &s.Counts)
	return g
}

func byReason(title string, counts map[string]int) table.Grid {
	g := table.Grid{Header: []string{title, "count"}}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		g.Rows = append(g.Rows, []string{reason, strconv.Itoa(counts[reason])})
	}
	return g
}
