package crowd

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"hearsay/internal/copies"
	"hearsay/thread"
)

// basisWeights say how far a reader would trust each kind of support or denial.
var basisWeights = map[string]float64{
	thread.BasisWitness: 1, thread.BasisSource: 1, thread.BasisReason: 0.8, thread.BasisNone: 0.4,
}

// voice is a reply that takes a side.
type voice struct {
	thread.PostReading
	// Its weight has two parts, since bare assertions add up more slowly than grounds do.
	grounds, bare float64
	copy          bool // it is not named or counted as a person
}

func newVoice(post thread.PostReading) voice {
	v, bases, sure := voice{PostReading: post}, post.BasisProbabilities, conviction(post)
	if len(bases) == 0 { // a model that gives no basis: take the middle
		middle := thread.BasisReason
		if Insult(post) {
			middle = thread.BasisNone
		}
		bases = map[string]float64{cmp.Or(post.Basis, middle): 1}
	}
	for _, basis := range thread.Bases {
		if weight := sure * bases[basis] * basisWeights[basis]; basis == thread.BasisNone {
			v.bare = weight
		} else {
			v.grounds += weight
		}
	}
	if Insult(post) {
		v.bare *= insultShare
	}
	return v
}

// conviction is how much likelier a reply's side is than the other. The model often sees that a reply has
// grounds and yet mistakes its side, and it is then torn between the two.
func conviction(post thread.PostReading) float64 {
	if post.Review != "" {
		return post.Sure()
	}
	return math.Abs(post.Probabilities[thread.Support] - post.Probabilities[thread.Deny])
}

func (v voice) weight() float64 { return v.grounds + v.bare }

// Weight is how much a support or a denial counts: up to 1 for a sure witness or source.
func Weight(post thread.PostReading) float64 { return newVoice(post).weight() }

// voicesOf counts like replies once, as their first author's. Of a short phrase, which two people may well both
// say, the second author's counts too, as a bare assertion.
func voicesOf(group copies.Group) []voice {
	voices, copied := []voice{newVoice(group[0])}, group.Copied()
	for _, post := range group[1:] {
		v := newVoice(post)
		voices[0].grounds, voices[0].bare = max(voices[0].grounds, v.grounds), max(voices[0].bare, v.bare)
		if Person(post) == Person(group[0]) {
			continue
		}
		voices = append(voices, voice{PostReading: post, copy: copied})
		if copies.Short(post.Text) {
			post.BasisProbabilities = map[string]float64{thread.BasisNone: 1}
			voices[1].bare = max(voices[1].bare, newVoice(post).bare)
		}
	}
	return voices
}

// side is the people who support the claim, or those who deny it.
type side struct {
	voices []voice // each person's weightiest reply, the weightiest first
	copies int     // the replies that repeat an earlier one
	echoes int     // and those that only pass the source on
	weight float64
}

// Echoes returns the ids of the supports that only repeat the source. They are no evidence:
// false rumours are passed on as often as true ones.
func Echoes(posts []thread.PostReading) map[string]bool {
	source := slices.IndexFunc(posts, func(post thread.PostReading) bool { return post.Parent == "" })
	if source < 0 {
		return nil
	}
	echoes, repeats := map[string]bool{}, copies.Repeats(posts[source].Text)
	for _, post := range posts {
		if post.Parent != "" && post.Stance == thread.Support && post.Basis != thread.BasisWitness && repeats(post.Text) {
			echoes[post.ID] = true
		}
	}
	return echoes
}

func sideOf(posts []thread.PostReading, stance string) side {
	var s side
	if stance == thread.Support {
		echoes := Echoes(posts)
		posts = slices.DeleteFunc(slices.Clone(posts), func(post thread.PostReading) bool { return echoes[post.ID] })
		s.echoes = len(echoes)
	}
	var all []voice
	for _, group := range copies.Groups(posts, stance) {
		all = append(all, voicesOf(group)...)
		if group.Copied() {
			s.copies += len(group) - 1
		}
	}
	slices.SortFunc(all, func(a, b voice) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a.ID, b.ID))
	})
	var grounds, bare []float64 // the most that each person gave
	places, named := map[string]int{}, map[string]bool{}
	for _, v := range all {
		person := Person(v.PostReading)
		place, seen := places[person]
		if !seen {
			place, places[person] = len(grounds), len(grounds)
			grounds, bare = append(grounds, 0), append(bare, 0)
		}
		grounds[place], bare[place] = max(grounds[place], v.grounds), max(bare[place], v.bare)
		if !v.copy && !named[person] {
			s.voices, named[person] = append(s.voices, v), true
		}
	}
	weighty := 0 // not len(s.voices), which falls when a phrase has come often enough to be called a copy
	for place := range grounds {
		if grounds[place]+bare[place] > 0 {
			weighty++
		}
	}
	if s.weight = sum(grounds) + math.Log1p(sum(bare)); weighty == 1 {
		s.weight = min(s.weight, alone)
	}
	return s
}

// Person is the same for all replies of one author. It takes each with no known author for another person's.
func Person(post thread.PostReading) string {
	author := strings.ToLower(strings.TrimSpace(post.Author))
	if author == "" || author == "[deleted]" {
		return "post " + post.ID
	}
	return "author " + author
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
