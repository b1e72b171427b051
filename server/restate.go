package server

import (
	"net/http"
	"strings"
	"unicode/utf8"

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
