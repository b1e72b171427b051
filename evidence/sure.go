package evidence

import (
	"regexp"

	"hearsay/thread"
)

// Below these probabilities, most real replies are not what the model takes them for.
const (
	sureOfDenial   = 0.8
	sureOfGrounds  = 0.75 // of a support that gives some
	sureOfAssent   = 0.9  // a bare support is often mere approval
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
		return post.Sure() >= sureOfAssent && !t.retweets(post)
	}
	return post.Sure() >= sureOfGrounds && !byHand.MatchString(post.Text)
}

// byHand finds the marks of a retweet that was typed into a reply.
var byHand = regexp.MustCompile(`(\b[RM]T |["“])@\w`)

func (t talk) retweets(post thread.PostReading) bool {
	return byHand.MatchString(post.Text) || t.quotes(post.Text)
}

// firstHand leaves out the replies that only sound like a witness's.
func firstHand(post thread.PostReading) bool {
	p, known := post.BasisProbabilities[thread.BasisWitness]
	return post.Basis == thread.BasisWitness && (!known || p >= sureOfWitness)
}
