package chain

import (
	"slices"

	"hearsay/thread"
)

// treeRows walks each thread depth first. Where it goes on in a new row, the
// source and parent that a post needs are repeated there, with no label.
func (l Layout) treeRows(threads []thread.Thread, training bool) []Row {
	var rows []Row
	free := 0
	for _, t := range threads {
		tokens, parents := l.Posts(t), t.Parents()
		placed := map[int]int{} // post to segment, in the last row
		for i, post := range t.Posts {
			if !isTarget(post, training) {
				continue
			}
			path := slices.Compact([]int{0, max(parents[i], 0), i})
			needed := 0
			for _, step := range path {
				if _, found := placed[step]; !found {
					needed += len(tokens[step])
				}
			}
			if needed > free {
				rows, free = append(rows, Row{}), l.RowTokens
				clear(placed)
			}
			row := &rows[len(rows)-1]
			var above []int
			for _, step := range path {
				if _, found := placed[step]; !found {
					placed[step] = row.add(tokens[step], above)
					free -= len(tokens[step])
				}
				above = append(above, placed[step])
			}
			target := Target{
				ID: post.ID, Label: post.Stance, Basis: post.Basis, Source: i == 0,
				Segment: placed[i], To: len(tokens[i]),
			}
			if target.Source {
				target.Basis, target.Claim = "", t.Claim
			}
			row.Targets = append(row.Targets, target)
		}
	}
	return rows
}

// add appends a segment whose positions go on from the last one that it sees.
func (r *Row) add(tokens, sees []int) int {
	segment := Segment{Tokens: tokens, Sees: slices.Clone(sees)}
	if len(sees) > 0 {
		before := r.Segments[sees[len(sees)-1]]
		segment.Position = before.Position + len(before.Tokens)
	}
	r.Segments = append(r.Segments, segment)
	return len(r.Segments) - 1
}
