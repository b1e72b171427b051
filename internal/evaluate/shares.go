package evaluate

import (
	"cmp"
	"slices"

	"hearsay/thread"
)

// Share is how often an answer was right.
type Share struct {
	Accuracy float64 `json:"accuracy"`
	Right    int     `json:"right"`
	Count    int     `json:"count"`
}

func (s *Share) add(right bool) {
	if s.Count++; right {
		s.Right++
	}
	s.Accuracy = float64(s.Right) / float64(s.Count)
}

func (s Share) orNil() *Share {
	if s.Count == 0 {
		return nil
	}
	return &s
}

// Verdicts counts what readers were told.
type Verdicts struct {
	// Settled threads are labelled true or false. Each got the Right verdict, the Opposite one, or was Declined.
	Settled  int `json:"settled"`
	Right    int `json:"right"`
	Opposite int `json:"opposite"`
	Declined int `json:"declined"`
	// A thread that is unverified, or that makes no claim, is right where it is called neither true nor false.
	Unverified *Share `json:"unverified,omitempty"`
	NoClaim    *Share `json:"no_claim,omitempty"`
}

func countVerdicts(threads []thread.Thread, readings []thread.Reading) *Verdicts {
	var v Verdicts
	var unverified, noClaim Share
	for i, t := range threads {
		said := readings[i].Veracity
		switch declined := said == thread.Unverified; {
		case t.Claim != nil && !*t.Claim:
			noClaim.add(declined)
		case t.Label == thread.Unverified:
			unverified.add(declined)
		case t.Label != thread.True && t.Label != thread.False:
		case declined:
			v.Declined++
		case said == t.Label:
			v.Right++
		default:
			v.Opposite++
		}
	}
	v.Settled, v.Unverified, v.NoClaim = v.Right+v.Opposite+v.Declined, unverified.orNil(), noClaim.orNil()
	if v == (Verdicts{}) {
		return nil
	}
	return &v
}

func byTag(threads []thread.Thread, predicted map[string]string) map[string]Share {
	tags := map[string]Share{}
	for _, t := range threads {
		for _, post := range t.Posts {
			if post.Stance == "" || post.StandIn {
				continue
			}
			for _, tag := range slices.Compact(slices.Sorted(slices.Values(post.Tags))) {
				share := tags[tag]
				share.add(predicted[post.ID] == post.Stance)
				tags[tag] = share
			}
		}
	}
	return tags
}

func claims(threads []thread.Thread, readings []thread.Reading) *Share {
	var share Share
	for i, t := range threads {
		if t.Claim != nil && readings[i].Claim != nil {
			share.add(*t.Claim == *readings[i].Claim)
		}
	}
	return share.orNil()
}

// bases scores the likeliest basis of each reply that has one, whatever stance the model gave it.
func bases(threads []thread.Thread, readings []thread.Reading) *Share {
	var share Share
	for i, t := range threads {
		gold := map[string]string{}
		for _, post := range t.Posts {
			gold[post.ID] = post.Basis
		}
		for _, post := range readings[i].Posts {
			if p := post.BasisProbabilities; gold[post.ID] != "" && p != nil {
				likeliest := slices.MaxFunc(thread.Bases, func(a, b string) int { return cmp.Compare(p[a], p[b]) })
				share.add(likeliest == gold[post.ID])
			}
		}
	}
	return share.orNil()
}
