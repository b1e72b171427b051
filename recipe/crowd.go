package recipe

import (
	"context"

	"hearsay/internal/crowd"
	"hearsay/models"
	"hearsay/thread"
)

// fitCrowd has nothing to fit: the crowd's verdict is a rule, and a run measures it.
func fitCrowd(context.Context, *job, lesson, *manifest) error { return nil }

func openCrowd(context.Context, *models.Library, Place, manifest) (member, error) {
	return member{predict: wholeThread(func(in Input) []float64 {
		reading := thread.Reading{Posts: crowd.Posts(in.Thread, in.Stances, in.Bases), Declined: crowd.Decline(in.Thread, in.Claim)}
		crowd.Judge(&reading)
		p := reading.Probabilities
		return []float64{p[thread.True], p[thread.False], p[thread.Unverified]}
	})}, nil
}
