// Package crowd says what a thread's replies establish. It reads their stances, bases
// and authors, and never the topic, so a verdict can be made again after a correction.
package crowd

import (
	"cmp"
	"slices"

	"hearsay/submission"
	"hearsay/thread"
)

// Judge fills in a reading's verdict, reasons and summary from its posts. A reading that is Declined gets no verdict.
func Judge(r *thread.Reading) { Fitted.Judge(r) }

// Judge is the function Judge with other bars.
func (rule Rule) Judge(r *thread.Reading) {
	if !slices.Equal(r.StanceClasses(), thread.Stances) {
		r.Declined = cmp.Or(r.Declined, OwnStances)
	}
	support, deny := sidesOf(r.Posts)
	p := rule.Probabilities(Tally{support.Count, deny.Count})
	verdict := submission.VerdictOf(thread.Veracities, p)
	r.Veracity, r.Leaning, r.Confidence = verdict.Reads(), verdict.Label, verdict.Confidence
	r.Summary, r.Reasons = summary(r.Veracity, support, deny), reasons(r.Veracity, support, deny)
	if Debunks(r.Posts) {
		r.Summary = "The first post denies this rumour. " + r.Summary
	}
	if r.Declined != "" {
		p = []float64{0, 0, 1}
		r.Veracity, r.Confidence, r.Summary, r.Reasons = thread.Unverified, 0, "No verdict: "+r.Declined+".", nil
	}
	r.Probabilities = map[string]float64{thread.True: p[0], thread.False: p[1], thread.Unverified: p[2]}
}

// Debunks reports whether the first post denies the rumour that the thread is about.
func Debunks(posts []thread.PostReading) bool {
	return slices.ContainsFunc(posts, func(post thread.PostReading) bool {
		return post.Parent == "" && post.Stance == thread.Deny
	})
}

// TallyOf counts the two sides of a thread.
func TallyOf(posts []thread.PostReading) Tally {
	support, deny := sidesOf(posts)
	return Tally{support.Count, deny.Count}
}
