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

// phrase is two or three neighbouring words, in 21 bits each.
type phrase uint64

// holder is a wording that has a phrase, linked to the one that had it before. The link 0 is none.
type holder struct{ wording, before int32 }

// index holds each wording seen so far, under each of its phrases.
type index struct {
	wordings []wording
	groups   []int // of each wording
	shared   []int // for each wording, while one is added: how many phrases the two have in common
	exact    map[string]int
	phrases  map[phrase]int32 // the latest of the holders
	holders  []holder
	met      []int // a buffer
}

func newIndex(wordings []wording) *index {
	words := 0
	for _, w := range wordings {
		words += len(w.words)
	}
	return &index{
		exact: make(map[string]int, len(wordings)), phrases: make(map[phrase]int32, 2*words),
		holders: make([]holder, 1, 2*words+1),
	}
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
	met, place := x.met[:0], int32(len(x.wordings))
	file := func(p phrase) {
		latest := x.phrases[p]
		if latest != 0 && x.holders[latest].wording == place {
			return
		}
		for at, left := latest, mostPerPhrase; at != 0 && left > 0; at, left = x.holders[at].before, left-1 {
			other := int(x.holders[at].wording)
			if x.shared[other]++; x.shared[other] == 1 {
				met = append(met, other)
			}
		}
		x.phrases[p], x.holders = int32(len(x.holders)), append(x.holders, holder{place, latest})
	}
	for i := 1; i < len(w.words); i++ {
		pair := phrase(w.words[i-1])<<21 | phrase(w.words[i])
		if file(pair); i > 1 {
			file(phrase(w.words[i-2])<<42 | pair)
		}
	}
	x.met = met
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
