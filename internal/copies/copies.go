// Package copies finds the replies that repeat an earlier one.
package copies

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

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
	for i, place := range placesOf(replies) {
		if place == len(groups) {
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], replies[i])
	}
	return groups
}

// recent has the places of the last few lists of texts. The verdict and the evidence group the same replies, and a
// correction changes only two stances' lists.
var recent, _ = lru.New[[sha256.Size]byte, []int](16) // it fails only for no room

// placesOf numbers each reply's group, in the order in which the groups begin.
func placesOf(replies []thread.PostReading) []int {
	var texts []byte
	for _, reply := range replies {
		texts = append(binary.AppendUvarint(texts, uint64(len(reply.Text))), reply.Text...)
	}
	key := sha256.Sum256(texts)
	if places, found := recent.Get(key); found {
		return places
	}
	wordings, places := make([]wording, len(replies)), make([]int, len(replies))
	for i, reply := range replies {
		wordings[i] = newWording(reply.Text)
	}
	known, groups := newIndex(wordings), 0
	for i, w := range wordings {
		places[i] = known.add(w, groups)
		groups = max(groups, places[i]+1)
	}
	recent.Add(key, places)
	return places
}

// Earlier orders by time, with the undated last, and then by id, as numbers are ordered.
func Earlier(a, b thread.PostReading) int {
	byTime := a.Time.Compare(b.Time)
	if a.Time.IsZero() != b.Time.IsZero() {
		byTime = -byTime
	}
	return cmp.Or(byTime, len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
}
