package evidence

import "hearsay/thread"

// On real threads, about three in four of the replies that the model is this sure of are what it takes them for.
const (
	sureOfDenial   = 0.8
	sureOfGrounds  = 0.6 // of a support that gives some
	sureOfAssent   = 0.9 // a bare support is often mere approval
	sureOfQuestion = 0.9
	sureOfWitness  = 0.75
)

// holds reports whether a reply's stance is sure enough to be shown as evidence. The verdict's own reasons always are.
func (t talk) holds(post thread.PostReading) bool {
	switch {
	case post.Review != "" || t.reasons[post.ID]:
		return true
	case post.Stance == thread.Deny:
		return post.Sure() >= sureOfDenial
	case post.Stance == thread.Query:
		return post.Sure() >= sureOfQuestion
	case post.Basis == thread.BasisNone:
		return post.Sure() >= sureOfAssent && !t.quotes(post.Text)
	}
	return post.Sure() >= sureOfGrounds
}

// firstHand leaves out the replies that only sound like a witness's.
func firstHand(post thread.PostReading) bool {
	p, known := post.BasisProbabilities[thread.BasisWitness]
	return post.Basis == thread.BasisWitness && (!known || p >= sureOfWitness)
}
