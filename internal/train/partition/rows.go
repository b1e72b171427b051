package partition

import (
	"slices"

	"hearsay/thread"
)

// splitLoneThread makes a thread of each labelled reply, with the posts above it as context, where all labels are in
// one thread. Otherwise nothing could be held out.
func (l *loading) splitLoneThread(threads []thread.Thread) []thread.Thread {
	lone := slices.IndexFunc(threads, l.task.Labelled)
	if !l.task.Posts || lone < 0 || slices.ContainsFunc(threads[lone+1:], l.task.Labelled) {
		return threads
	}
	var rows []thread.Thread
	for i, post := range threads[lone].Posts {
		if i == 0 || post.Stance == "" {
			continue
		}
		row := threads[lone].Leading(func(other int) bool { return other == i })
		for above := range len(row.Posts) - 1 {
			row.Posts[above].Stance = ""
		}
		row.ID += "/" + post.ID
		rows = append(rows, row)
	}
	if len(rows) < 2 {
		return threads
	}
	l.Log.Notef("warning: all labels are in one thread, which is split by rows, " +
		"so the figures say nothing of other threads")
	return slices.Concat(threads[:lone], rows, threads[lone+1:])
}
