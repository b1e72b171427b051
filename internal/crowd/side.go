package crowd

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"hearsay/thread"
)

// basisWeights say how far a reader would trust each kind of support or denial.
var basisWeights = map[string]float64{
	thread.BasisWitness: 1, thread.BasisSource: 1, thread.BasisReason: 0.8, thread.BasisNone: 0.4,
}

// insultShare is what is left of a bare assertion that comes as an insult.
const insultShare = 0.1

var insult = regexp.MustCompile(`(?i)\b(idiot|moron|imbecile|scum(bag)?|clown|loser|bitch|bastard|(ass|arse)hole|dumbass|` +
	`dickhead|prick|cunt|twat|wanker|retard|shill)s?\b|\b(stfu|shut up|fuck (you|off)|you('re| are)? (so )?(stupid|dumb))\b`)

// voice is a reply that takes a side.
type voice struct {
	thread.PostReading
	// Its weight has two parts, since bare assertions add up more slowly than grounds do.
	grounds, bare float64
}

func newVoice(post thread.PostReading) voice {
	v, bases, sure := voice{PostReading: post}, post.BasisProbabilities, post.Probabilities[post.Stance]
	if len(bases) == 0 { // a model that gives no basis: take the middle
		bases = map[string]float64{cmp.Or(post.Basis, thread.BasisReason): 1}
	}
	for _, basis := range thread.Bases {
		if weight := sure * bases[basis] * basisWeights[basis]; basis == thread.BasisNone {
			v.bare = weight
		} else {
			v.grounds += weight
		}
	}
	if insult.MatchString(post.Text) {
		v.bare *= insultShare
	}
	return v
}

func (v voice) weight() float64 { return v.grounds + v.bare }

// Weight is how much a support or a denial counts: up to 1 for a sure witness or source.
func Weight(post thread.PostReading) float64 { return newVoice(post).weight() }

// side is the people who support the claim, or those who deny it.
type side struct {
	voices []voice // each person's weightiest reply, the weightiest first
	weight float64
}

func sideOf(posts []thread.PostReading, stance string) side {
	var all []voice
	for _, post := range posts {
		if post.Parent != "" && post.Stance == stance {
			all = append(all, newVoice(post))
		}
	}
	slices.SortFunc(all, func(a, b voice) int { return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a.ID, b.ID)) })
	var s side
	var grounds, bare []float64 // the most that each person gave
	places := map[string]int{}
	for _, v := range all {
		place, seen := places[person(v.PostReading)]
		if !seen {
			place, places[person(v.PostReading)] = len(s.voices), len(s.voices)
			s.voices, grounds, bare = append(s.voices, v), append(grounds, 0), append(bare, 0)
		}
		grounds[place], bare[place] = max(grounds[place], v.grounds), max(bare[place], v.bare)
	}
	s.weight = sum(grounds) + math.Log1p(sum(bare))
	return s
}

// person takes each reply with no known author for another person's.
func person(post thread.PostReading) string {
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
