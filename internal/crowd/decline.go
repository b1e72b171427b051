package crowd

import (
	"slices"

	"hearsay/thread"
)

// The reasons for which a thread gets no verdict.
const (
	NoSource   = "the post that the replies answer is not in the input"
	NoReplies  = "the thread has no replies"
	NoClaim    = "the first post makes no claim that could be checked"
	OwnStances = "the model's stances are not support and deny, which a verdict rests on"
)

// Decline returns why a thread can have no verdict, or nothing. The claim is the
// probability that its source makes one, and nil where that is not known.
func Decline(t thread.Thread, claim *float64) string {
	switch {
	case t.Source().StandIn || t.Source().Blank():
		return NoSource
	case !slices.ContainsFunc(t.Posts[1:], func(post thread.Post) bool { return !post.Blank() }):
		return NoReplies
	case claim != nil && !IsClaim(*claim):
		return NoClaim
	}
	return ""
}

// IsClaim decides by the model's probability that a source makes a claim.
func IsClaim(p float64) bool { return p >= 0.5 }
