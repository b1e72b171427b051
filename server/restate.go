package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"hearsay/evidence"
	"hearsay/internal/desk"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

const maxClaim = 1000 // characters

func cleanClaim(claim string) (string, error) {
	claim = strings.Join(strings.Fields(strings.ToValidUTF8(claim, "\uFFFD")), " ")
	if utf8.RuneCountInString(claim) > maxClaim {
		return "", refuse(http.StatusBadRequest, "the claim is longer than %d characters", maxClaim)
	}
	return claim, nil
}

const deniedClaim = "The restated claim reads as the denial of a rumour, so stances and verdict may be about that " +
	"rumour. Restate the rumour itself."

// readRestated reads the replies under the user's words, in place of the source's. A source that the model takes for a
// debunk stays: stances are then towards the rumour already, and a "that's right" answers the debunk.
func (s *service) readRestated(ctx context.Context, t thread.Thread, tell func(float64)) (thread.Reading, error) {
	claim := t.Restated
	t.Posts, t.Claim, t.Restated = slices.Clone(t.Posts), new(true), ""
	t.Posts[0].StandIn = false
	alone, err := s.inTurn(ctx, thread.Thread{ID: t.ID, Posts: t.Posts[:1]}, func(float64) {})
	if err != nil || len(alone.Posts) == 0 {
		return alone, err
	}
	source := alone.Posts[0]
	if source.Stance != thread.Deny {
		t.Posts[0].Text = claim
	}
	reading, err := s.inTurn(ctx, t, tell)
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

// restate gives threads the claim of the input, if it has one. The page asks before one claim goes to several threads,
// since it may be left over from another.
func (in input) restate(threads []thread.Thread) error {
	if in.Claim == "" || len(threads) > 1 && in.many == "none" {
		return nil
	}
	if len(threads) > 1 && in.many == "ask" {
		return refuse(http.StatusBadRequest, "one claim was given for %d threads", len(threads)).
			advise("This has %d threads. Are they all about your claim, %s?", len(threads), plain.Quoted(in.Claim)).
			asking(askClaim)
	}
	for i := range threads {
		threads[i].Restated = in.Claim
	}
	return nil
}

// restore gives a reading the note and the corrections of the saved file that its thread came from.
func restore(reading *thread.Reading, saved thread.Thread) {
	stances, classes := map[string]string{}, reading.StanceClasses()
	for _, post := range saved.Posts {
		if post.Review != "" && slices.Contains(classes, post.Stance) {
			stances[post.ID] = post.Stance
		}
	}
	for i, post := range reading.Posts {
		if stances[post.ID] != "" {
			reading.Posts[i].SetStance(stances[post.ID])
		}
	}
	if reading.Note = saved.Note; len(stances) > 0 {
		evidence.Update(reading)
	}
}

// savedThread is the thread of a reading, with the user's note and corrections.
func savedThread(reading thread.Reading) thread.Thread {
	t := desk.ThreadOf(reading)
	t.Note = reading.Note
	posts := t.Posts[len(t.Posts)-len(reading.Posts):] // after a stand-in
	for i, post := range reading.Posts {
		if post.Review != "" {
			posts[i].Stance, posts[i].Review = post.Stance, post.Review
		}
	}
	return t
}
