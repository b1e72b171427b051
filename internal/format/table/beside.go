package table

import (
	"slices"
	"strings"

	"hearsay/internal/format"
)

// foldReplies reads a table that has a reply beside the comment that it answers, and so has the comment once for
// each. It returns the table of the comments, each with a list of its replies, or nil for any other table.
func (m *mapping) foldReplies() *format.Table {
	comments := keepIf(m.named("comment commenttext commentbody commentcontent text content"), (*column).mayBeText)
	replies := keepIf(m.named("reply replytext replycontent replybody replies"), (*column).mayBeText)
	if len(comments) == 0 || len(replies) == 0 || m.settled("text") || !m.differ(comments[0], replies[0]) {
		return nil
	}
	// Pairs of a source and a reply always have both, and nothing above them.
	comment, reply := comments[0], replies[0]
	if len(reply.values) >= len(comment.values) && !slices.ContainsFunc(m.columns, func(c *column) bool {
		return threadRank(c) == 3 && !m.follows(comment, c)
	}) {
		return nil
	}
	ofReply := func(c *column) bool {
		return c == reply || c.has(replyWords) && !c.has(countWords) && !c.says("has") && len(c.values) <= len(reply.values)
	}
	upper := keepIf(slices.Clone(m.columns), func(c *column) bool { return !ofReply(c) })
	lower, folded := keepIf(slices.Clone(m.columns), ofReply), m.NewList()
	var lists []tree
	var last []format.Scalar
	for row := range m.Len() {
		// The same comment has the same words and author, though its row may have a number of its own.
		var marks []format.Scalar
		for _, c := range upper {
			if c == comment || authorRank(c) > 0 || threadRank(c) > 1 || c.has(commentWords) {
				marks = append(marks, c.At(row))
			}
		}
		if row == 0 || m.Bad[row] != nil || comment.value(row) != "" && !slices.Equal(marks, last) {
			at := folded.AddRow(m.Line(row))
			for _, c := range upper {
				folded.Set(folded.Column(c.Name), at, string(c.At(row)))
			}
			if lists, last = append(lists, tree{}), marks; m.Bad[row] != nil {
				folded.Fail(at, m.Bad[row])
			}
		}
		if reply.value(row) != "" {
			list, cells := &lists[len(lists)-1], &tree{}
			for _, c := range lower {
				cells.put([]string{strings.ReplaceAll(c.Name, ".", " ")}, c.value(row))
			}
			list.children = append(list.children, cells)
		}
	}
	for row := range lists {
		folded.Set(folded.Column("(replies)"), row, lists[row].cell())
	}
	return folded
}
