package evidence

import (
	"hearsay/internal/crowd"
	"hearsay/thread"
)

// calmReplies are added to every thread, so that one denial among two replies does not outrank forty among a hundred.
const calmReplies = 5

var doubtOf = map[string]float64{thread.Deny: 1, thread.Query: 0.5}

// Dispute ranks readings: it is the share of replies that deny, with questions counting half, and the copies
// that the reading's Evidence lists not at all. Where there is no claim, there is nothing to dispute.
func Dispute(r thread.Reading) float64 {
	if r.Claim != nil && !*r.Claim || r.Declined == crowd.NoClaim {
		return 0
	}
	doubts, replies := 0.0, 0
	for _, post := range r.Posts {
		if post.Parent != "" {
			doubts, replies = doubts+doubtOf[post.Stance], replies+1
		}
	}
	if r.Evidence != nil {
		for _, group := range r.Evidence.Copies {
			further := max(len(group.Posts)-1, 0)
			doubts, replies = doubts-float64(further)*doubtOf[group.Stance], replies-further
		}
	}
	return doubts / float64(replies+calmReplies)
}
