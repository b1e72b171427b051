package evidence

import (
	"cmp"
	"slices"

	"hearsay/thread"
)

var otherSides = map[string]string{
	thread.Support: thread.Deny, thread.Deny: thread.Support, thread.True: thread.False, thread.False: thread.True,
}

// OtherSide swaps support with deny, and true with false. Any other class stays.
func OtherSide(class string) string { return cmp.Or(otherSides[class], class) }

// Oppose turns a reading into that of the opposite claim. One of a user's own classes has no sides, and stays.
func Oppose(r *thread.Reading) {
	if !slices.Equal(r.StanceClasses(), thread.Stances) {
		return
	}
	r.Opposite = !r.Opposite
	r.Veracity, r.Leaning, r.Probabilities = OtherSide(r.Veracity), OtherSide(r.Leaning), swapped(r.Probabilities)
	for i, reason := range r.Reasons {
		r.Reasons[i].Towards = OtherSide(reason.Towards)
	}
	for i, post := range r.Posts {
		r.Posts[i].Stance, r.Posts[i].Probabilities = OtherSide(post.Stance), swapped(post.Probabilities)
	}
	Update(r)
}

func swapped(probabilities map[string]float64) map[string]float64 {
	other := make(map[string]float64, len(probabilities))
	for class, p := range probabilities {
		other[OtherSide(class)] = p
	}
	return other
}
