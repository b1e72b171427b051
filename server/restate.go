package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"hearsay/evidence"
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

// withClaim puts the user's words in place of the source's. Beside them, those of a debunk would say the opposite.
func withClaim(t thread.Thread, claim string) thread.Thread {
	if claim != "" {
		t.Posts, t.Claim = slices.Clone(t.Posts), new(true)
		t.Posts[0].Text, t.Posts[0].StandIn = claim, false
	}
	return t
}

// restated gives the source its own words back, so that nobody is quoted with the user's.
func restated(reading thread.Reading, original thread.Thread, claim string) thread.Reading {
	if claim == "" || len(reading.Posts) == 0 {
		return reading
	}
	reading.Restated, reading.Posts[0].Text = claim, original.Source().Text
	reading.Evidence = evidence.Gather(reading)
	return reading
}

// threadOf returns the thread that a reading was made of, as far as the reading tells. It has at least one post.
func threadOf(r thread.Reading) thread.Thread {
	t := thread.Thread{ID: r.ID, Platform: r.Platform, Event: r.Event}
	if r.Coverage != nil {
		t.Missing = r.Coverage.Total - r.Coverage.Read
	}
	if source := r.Posts[0].Parent; source != "" {
		t.Posts = []thread.Post{{ID: source, StandIn: true}}
	}
	known := map[string]bool{}
	for _, post := range r.Posts {
		if len(t.Posts) > 0 && !known[post.Parent] {
			post.Parent = cmp.Or(r.Posts[0].Parent, r.Posts[0].ID)
		}
		known[post.ID] = true
		t.Posts = append(t.Posts, thread.Post{
			ID: post.ID, Parent: post.Parent, Text: post.Text, Time: post.Time, Author: post.Author,
			Meta: thread.Meta{URL: post.URL, Links: post.Links, Likes: post.Likes, AccountCreated: post.AccountCreated},
		})
	}
	return t
}
