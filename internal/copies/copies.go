// Package copies finds the replies that repeat an earlier one.
package copies

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"

	"hearsay/thread"
)

const (
	// leastStock is how often a short phrase must come before it is more than chance.
	leastStock = 5
	// These two bound the work for one reply, which keeps the whole linear.
	mostPerPair  = 32
	mostCompared = 4
)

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
	known := index{exact: map[string]int{}, pairs: map[[2]rune][]int{}}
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

// index holds each wording seen so far, under each pair of neighbouring words.
type index struct {
	wordings []wording
	groups   []int // of each wording
	exact    map[string]int
	pairs    map[[2]rune][]int
}

// add returns the group of a wording: that of one like it, or else the fresh one.
func (x *index) add(w wording, fresh int) int {
	if len(w.words) == 0 {
		return fresh
	}
	if group, seen := x.exact[string(w.words)]; seen {
		return group
	}
	shared, place := map[int]int{}, len(x.wordings)
	for i := 1; i < len(w.words); i++ {
		pair := [2]rune(w.words[i-1:])
		holders := x.pairs[pair]
		if len(holders) > 0 && holders[len(holders)-1] == place {
			continue
		}
		for _, other := range holders {
			shared[other]++
		}
		if len(holders) < mostPerPair {
			x.pairs[pair] = append(holders, place)
		}
	}
	maps.DeleteFunc(shared, func(_, pairs int) bool { return pairs < len(w.words)/8 })
	closest := slices.SortedFunc(maps.Keys(shared), func(a, b int) int { return cmp.Or(shared[b]-shared[a], a-b) })
	group := fresh
	for _, other := range closest[:min(len(closest), mostCompared)] {
		if alike(w, x.wordings[other]) {
			group = min(group, x.groups[other])
		}
	}
	x.wordings, x.groups, x.exact[string(w.words)] = append(x.wordings, w), append(x.groups, group), group
	return group
}

// alike lets a third of the words differ, but none in a phrase so short that one word makes it another.
func alike(a, b wording) bool {
	const leastVaried = 5
	return max(a.length, b.length) >= leastVaried &&
		levenshtein.ComputeDistance(string(a.words), string(b.words)) <= max(len(a.words), len(b.words))/3
}
