// Package copies finds the replies that repeat an earlier one.
package copies

import (
	"cmp"
	"slices"

	"hearsay/thread"
)

// leastStock is how often a short phrase must come before it is more than chance.
const leastStock = 5

// Group is replies with nearly the same words, the earliest first.
type Group []thread.PostReading

// Copied tells copies from a short phrase that a few people hit on by themselves.
func (g Group) Copied() bool {
	return len(g) >= leastStock || len(g) > 1 && !Short(g[0].Text)
}

// Groups parts the replies of one stance. A reply joins the group of an earlier one that is like it. It never
// makes two groups one, so a new reply cannot take a voice from its own side.
func Groups(posts []thread.PostReading, stance string) []Group {
	var replies []thread.PostReading
	for _, post := range posts {
		if post.Parent != "" && post.Stance == stance {
			replies = append(replies, post)
		}
	}
	slices.SortFunc(replies, Earlier)
	var groups []Group
	known := index{exact: map[string]int{}, phrases: map[phrase][]int{}}
	for _, reply := range replies {
		place := known.add(newWording(reply.Text), len(groups))
		if place == len(groups) {
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], reply)
	}
	return groups
}

// Earlier orders by time, with the undated last, and then by id, as numbers are ordered.
func Earlier(a, b thread.PostReading) int {
	byTime := a.Time.Compare(b.Time)
	if a.Time.IsZero() != b.Time.IsZero() {
		byTime = -byTime
	}
	return cmp.Or(byTime, len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
}
