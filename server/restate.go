package server

import (
	"cmp"
	"net/http"
	"regexp"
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

// restatement is the claim in the user's words, if there are any.
type restatement struct {
	words    string
	opposite bool // of the source
}

func restatementOf(r thread.Reading) restatement { return restatement{r.Restated, r.Opposite} }

func (c restatement) opposes(t thread.Thread) bool {
	return c.words != "" && c.opposite && !t.Source().Blank()
}

// before returns what the model reads: the user's words in place of the source's, unless they are their opposite.
func (c restatement) before(t thread.Thread) thread.Thread {
	if c.words != "" {
		t.Posts, t.Claim = slices.Clone(t.Posts), new(true)
	}
	if c.words != "" && !c.opposes(t) {
		t.Posts[0].Text, t.Posts[0].StandIn = c.words, false
	}
	return t
}

var negation = regexp.MustCompile(`(?i)\b(no|not|never|false|fake|hoax|untrue)\b|n['’]t\b`)

// after gives the source its own words back, so that nobody is quoted with the user's.
func (c restatement) after(reading thread.Reading, original thread.Thread) thread.Reading {
	if c.words == "" || len(reading.Posts) == 0 {
		return reading
	}
	source := original.Source()
	reading.Restated, reading.Posts[0].Text = c.words, source.Text
	switch {
	case c.opposes(original):
		evidence.Oppose(&reading)
	case !source.Blank() && negation.MatchString(source.Text) != negation.MatchString(c.words):
		reading.Warnings = append(reading.Warnings, "If the restated claim says the opposite of the first post, "+
			"restate it with that box ticked. Otherwise replies that agree with the first post may count as supports.")
	}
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
