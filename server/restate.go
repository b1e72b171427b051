package server

import (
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
