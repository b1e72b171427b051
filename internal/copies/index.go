package copies

import (
	"cmp"
	"slices"

	"github.com/agnivade/levenshtein"
)

// These two bound the work for one reply, which keeps the whole linear.
const (
	mostPerPhrase = 16
	mostCompared  = 4
)

// phrase is two or three neighbouring words.
type phrase [3]rune

// index holds each wording seen so far, under each of its phrases.
type index struct {
	wordings []wording
	groups   []int // of each wording
	shared   []int // for each wording, while one is added: how many phrases the two have in common
	exact    map[string]int
	phrases  map[phrase][]int
}

// add returns the group of a wording: that of one like it, or else the fresh one.
func (x *index) add(w wording, fresh int) int {
	if len(w.words) == 0 {
		return fresh
	}
	if group, seen := x.exact[string(w.words)]; seen {
		return group
	}
	group := fresh
	for _, other := range x.enter(w) {
		if x.groups[other] < group && alike(w, x.wordings[other]) {
			group = x.groups[other]
		}
	}
	x.wordings, x.groups, x.shared = append(x.wordings, w), append(x.groups, group), append(x.shared, 0)
	x.exact[string(w.words)] = group
	return group
}

// enter files the next wording under its phrases, and returns the earlier ones that share the most.
func (x *index) enter(w wording) []int {
	var met []int
	place := len(x.wordings)
	file := func(p phrase) {
		holders := x.phrases[p]
		if len(holders) > 0 && holders[len(holders)-1] == place {
			return
		}
		for _, other := range holders[max(len(holders)-mostPerPhrase, 0):] {
			if x.shared[other]++; x.shared[other] == 1 {
				met = append(met, other)
			}
		}
		x.phrases[p] = append(holders, place)
	}
	for i := 1; i < len(w.words); i++ {
		file(phrase{w.words[i-1], w.words[i]})
		if i > 1 {
			file(phrase(w.words[i-2:]))
		}
	}
	// A text that is alike keeps a third of the pairs at the least, though the index may have let go of some.
	closest := slices.DeleteFunc(slices.Clone(met), func(other int) bool { return x.shared[other] < len(w.words)/5 })
	slices.SortFunc(closest, func(a, b int) int { return cmp.Or(x.shared[b]-x.shared[a], a-b) })
	for _, other := range met {
		x.shared[other] = 0
	}
	return closest[:min(len(closest), mostCompared)]
}

// alike lets a third of the words differ, but none in a phrase so short that one word makes it another.
func alike(a, b wording) bool {
	const leastVaried = 5
	return max(a.length, b.length) >= leastVaried &&
		levenshtein.ComputeDistance(string(a.words), string(b.words)) <= max(len(a.words), len(b.words))/3
}
