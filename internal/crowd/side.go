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
	// Its weight has two parts, since only grounds can make a claim true.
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
	Count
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

func sidesOf(posts []thread.PostReading) (support, deny side) {
	echoes := Echoes(posts)
	posts = slices.DeleteFunc(slices.Clone(posts), func(post thread.PostReading) bool {
		return echoes[post.ID] || thread.Post{Text: post.Text}.Blank() && post.Review == ""
	})
	groups := map[string][]copies.Group{}
	for _, stance := range thread.Stances {
		groups[stance] = copies.Groups(posts, stance)
	}
	support, deny = sideOf(groups[thread.Support]), sideOf(groups[thread.Deny])
	support.echoes = len(echoes)
	neither := peopleIn(groups[thread.Query], groups[thread.Comment])
	support.Others, deny.Others = neither+deny.People, neither+support.People
	return support, deny
}

// peopleIn counts the authors who were the first to write something.
func peopleIn(groups ...[]copies.Group) int {
	people := map[string]bool{}
	for _, group := range slices.Concat(groups...) {
		people[Person(group[0])] = true
	}
	return len(people)
}

func sideOf(groups []copies.Group) (s side) {
	var all []voice
	for _, group := range groups {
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
	for place := range grounds {
		s.Grounds, s.Bare = s.Grounds+grounds[place], s.Bare+bare[place]
		if grounds[place]+bare[place] > 0 {
			s.People++ // not len(s.voices), which falls when a phrase has come often enough to be called a copy
		}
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
