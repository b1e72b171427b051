// Package restate reads a thread against a claim in the user's own words.
package restate

import (
	"context"
	"slices"

	"hearsay/evidence"
	"hearsay/thread"
)

// Predict reads a thread as it stands, and tells the share that is done.
type Predict func(ctx context.Context, t thread.Thread, tell func(done float64)) (thread.Reading, error)

const deniedClaim = "The restated claim reads as the denial of a rumour, so stances and verdict may be about that " +
	"rumour. Restate the rumour itself."

// Read reads the replies under Thread.Restated, in place of the source's words. A source that the model takes for a
// debunk stays: stances are then towards the rumour already, and a "that's right" answers the debunk.
func Read(ctx context.Context, predict Predict, t thread.Thread, tell func(done float64)) (thread.Reading, error) {
	claim := t.Restated
	if claim == "" {
		return predict(ctx, t, tell)
	}
	t.Posts, t.Claim, t.Restated = slices.Clone(t.Posts), new(true), ""
	t.Posts[0].StandIn = false
	alone, err := predict(ctx, thread.Thread{ID: t.ID, Posts: t.Posts[:1]}, func(float64) {})
	if err != nil || len(alone.Posts) == 0 {
		return alone, err
	}
	source := alone.Posts[0]
	if source.Stance != thread.Deny {
		t.Posts[0].Text = claim
	}
	reading, err := predict(ctx, t, tell)
	if err != nil || len(reading.Posts) == 0 {
		return reading, err
	}
	if source.Stance != thread.Deny && reading.Posts[0].Stance == thread.Deny {
		reading.Warnings = append(reading.Warnings, deniedClaim)
	}
	reading.Restated, reading.Posts[0] = claim, source // so that nobody is quoted with the user's words
	evidence.Update(&reading)
	return reading, nil
}
