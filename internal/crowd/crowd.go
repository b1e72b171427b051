// Package crowd says what a thread's replies establish. It reads their stances, bases
// and authors, and never the topic, so a verdict can be made again after a correction.
package crowd

import (
	"math"

	"hearsay/submission"
	"hearsay/thread"
)

// A side settles the matter when its weight passes the other's this many times, and by this much more.
const (
	outweigh = 1.2
	margin   = 0.6
	// alone is the most that a side of one person weighs, so that no one settles a matter by themselves.
	alone = 0.55
	// steepness turns that lead into log-odds.
	steepness = 2.0
)

// Judge fills in a reading's verdict, reasons and summary from its posts. A reading that is Declined gets no verdict.
func Judge(r *thread.Reading) {
	support, deny := sideOf(r.Posts, thread.Support), sideOf(r.Posts, thread.Deny)
	p := probabilities(support.weight, deny.weight)
	verdict := submission.VerdictOf(thread.Veracities, p)
	r.Veracity, r.Leaning, r.Confidence = verdict.Reads(), verdict.Label, verdict.Confidence
	r.Summary, r.Reasons = summary(r.Veracity, support, deny), reasons(r.Veracity, support, deny)
	if r.Declined != "" {
		p = []float64{0, 0, 1}
		r.Veracity, r.Confidence, r.Summary, r.Reasons = thread.Unverified, 0, "No verdict: "+r.Declined+".", nil
	}
	r.Probabilities = map[string]float64{thread.True: p[0], thread.False: p[1], thread.Unverified: p[2]}
}

// probabilities are in the order of thread.Veracities.
// Each side's odds rise with its own weight and fall with the other's.
func probabilities(support, deny float64) []float64 {
	odds := func(own, other float64) float64 {
		const mostLogOdds = 3 // no crowd makes a claim certain
		lead := (own - outweigh*other - margin) / math.Sqrt(own+other+1)
		return math.Exp(mostLogOdds * math.Tanh(steepness*lead/mostLogOdds))
	}
	forTrue, forFalse := odds(support, deny), odds(deny, support)
	sum := forTrue + forFalse + 1
	return []float64{forTrue / sum, forFalse / sum, 1 / sum}
}
