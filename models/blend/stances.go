package blend

import (
	"math"

	"hearsay/thread"
)

// usualShares, in the order of thread.Stances, are what a thread with few replies is drawn towards.
var usualShares = []float64{0.08, 0.08, 0.08, 0.76}

// stancesByPost keeps an example's stances under the ids of their posts, so that they outlast a cut.
func stancesByPost(example Example) map[string][]float64 {
	stances := make(map[string][]float64, len(example.Stances))
	for i, row := range example.Stances {
		if len(row) == len(usualShares) {
			stances[example.Thread.Posts[i].ID] = row
		}
	}
	return stances
}

// stanceShares returns the logarithm of each stance's smoothed share of the replies.
func stanceShares(t thread.Thread, stances map[string][]float64) []float64 {
	const smoothing, least = 5.0, 0.01
	shares, replies := make([]float64, len(usualShares)), 0.0
	for _, post := range t.Posts[1:] {
		if row := stances[post.ID]; row != nil && !post.Blank() && !post.StandIn {
			replies++
			for class, p := range row {
				shares[class] += p
			}
		}
	}
	for class, sum := range shares {
		shares[class] = math.Log(least + (sum+smoothing*usualShares[class])/(replies+smoothing))
	}
	return shares
}
