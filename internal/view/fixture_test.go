package view

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hearsay/evidence"
	"hearsay/thread"
)

const (
	caveat = "This verdict is a reading of the crowd, not a fact check. The figure here is invented: macro-F1 0.12."
	// hostile is what no output may act on.
	hostile = "=1+1 </p><script>document.title='run'</script><img src=x>\x1b[2J\u009b31m\a\u202e\xff"
)

func post(id, parent, stance string, sure float64, minutes int, text string) thread.PostReading {
	odds := map[string]float64{}
	for _, s := range thread.Stances {
		odds[s] = (1 - sure) / 3
	}
	odds[stance] = sure
	when := time.Date(2021, 3, 4, 8, minutes, 0, 0, time.UTC)
	return thread.PostReading{ID: id, Parent: parent, Author: "user_" + id, Time: when, Text: text, Stance: stance,
		Probabilities: odds}
}

func bridge() thread.Reading {
	return thread.Reading{
		ID: "bridge", Platform: "mastodon", Event: "old-bridge",
		Veracity: thread.False, Leaning: thread.False, Confidence: 0.71, Caveat: caveat,
		Reasons: []thread.Reason{
			{Signal: "Others agree with the denials", Towards: thread.False, Weight: 0.9},
			{Post: "e", Towards: thread.False, Weight: 0.6},
			{Signal: "The source names an official body", Towards: thread.True, Weight: 0.25},
		},
		Posts: []thread.PostReading{
			post("a", "", thread.Support, 0.93, 0,
				"The old bridge has been closed after engineers found a crack in the middle pier, the council says"),
			post("b", "a", thread.Query, 0.92, 2, "Where did you hear that?"),
			post("c", "b", thread.Support, 0.52, 4, "My neighbour works there and saw the barriers go up"),
			post("d", "c", thread.Deny, 0.81, 25, "Those barriers are for the marathon.\nThey go up every spring."),
			post("e", "a", thread.Deny, 0.84, 28, "Not true, I drove over it ten minutes ago"),
			post("f", "e", thread.Comment, 0.9, 100, "橋は大丈夫そうですね 🌉"),
			post("g", "a", thread.Comment, 0.97, 600, "Good thing I cycle"),
		},
	}
}

// dam is an invented thread with the crowd's verdict on a debunk, and every kind of evidence.
func dam() thread.Reading {
	r := thread.Reading{
		ID: "dam", Caveat: caveat, Language: "English", Model: "shipped", Warnings: []string{"An invented warning."},
		Coverage: &thread.Coverage{Read: 20, Total: 1655}, Note: "Ring the water board first.",
		Posts: []thread.PostReading{post("0", "", thread.Support, 0.9, 0, "No, the dam has not burst")},
	}
	add := func(stance, basis, text string) {
		p := post(fmt.Sprint(len(r.Posts)), "0", stance, 0.9, len(r.Posts), text)
		p.Basis, p.URL = basis, "https://social.example/p/"+p.ID
		if stance == thread.Deny {
			p.AccountCreated = p.Time.Add(-day)
		}
		r.Posts = append(r.Posts, p)
	}
	add(thread.Deny, thread.BasisNone, "Shut up, you idiot")
	add(thread.Support, thread.BasisWitness, "Walked across it at noon, dry as a bone")
	add(thread.Support, thread.BasisWitness, "My shift in the turbine hall just ended and all is normal")
	add(thread.Support, thread.BasisWitness, "Our farm lies right below, no water here")
	add(thread.Support, thread.BasisSource, "The board says so too: https://water.gov.uk/dam")
	add(thread.Support, thread.BasisSource, "That video is from 2019, see https://www.snopes.com/dam")
	add(thread.Query, "", "When was it last inspected?")
	add(thread.Comment, "", "Stay safe, all")
	for i := range 12 {
		add(thread.Deny, thread.BasisReason, fmt.Sprintf("@user%d They are hiding it, the whole valley is under water", i))
	}
	evidence.Update(&r)
	return r
}

// debate has a user's own stances, and so no verdict.
func debate() thread.Reading {
	r := flat("debate", "agree", "strongly disagree", "source")
	r.Veracity, r.Classes, r.Posts[0].Stance = "", []string{"agree", "strongly disagree", "source"}, "agree"
	for i := range r.Posts {
		r.Posts[i].Probabilities = map[string]float64{"agree": 0.2, "strongly disagree": 0.2, "source": 0.2}
		r.Posts[i].Probabilities[r.Posts[i].Stance] = 0.6
	}
	evidence.Update(&r)
	return r
}

// flat returns a thread whose replies all answer the source.
func flat(id string, stances ...string) thread.Reading {
	r := thread.Reading{ID: id, Veracity: thread.Unverified, Leaning: thread.True, Confidence: 0.499, Caveat: caveat}
	r.Posts = append(r.Posts, post(id, "", thread.Support, 0.9, 0, "Claim of "+id))
	for i, stance := range stances {
		r.Posts = append(r.Posts, post(fmt.Sprint(id, i), id, stance, 0.91, i, "A reply"))
	}
	return r
}

// chain returns a thread in which each reply answers the one before.
func chain(replies int) thread.Reading {
	r := flat("0")
	for i := 1; i <= replies; i++ {
		text := "続きの返信 " + strings.Repeat("長", 60)
		r.Posts = append(r.Posts, post(fmt.Sprint(i), fmt.Sprint(i-1), thread.Stances[i%4], 0.6, i, text))
	}
	return r
}

func poisoned() thread.Reading {
	r := flat(hostile, thread.Deny, thread.Query)
	r.Event, r.Platform, r.Caveat = hostile, hostile, hostile
	r.Reasons = []thread.Reason{{Signal: hostile, Towards: thread.True, Weight: 1}, {Post: hostile + "gone",
		Towards: thread.False, Weight: 1}}
	for i := range r.Posts {
		r.Posts[i].Text, r.Posts[i].Author, r.Posts[i].Basis = hostile, hostile, hostile
		r.Posts[i].URL, r.Posts[i].Links = "javascript:alert(1)", []string{"https://a.example/?" + hostile}
	}
	r.Language, r.Model, r.Note, r.Warnings = hostile, hostile, hostile, []string{hostile}
	return r
}

func render(t testing.TB, w Writer, readings ...thread.Reading) {
	t.Helper()
	for _, reading := range readings {
		if err := w.Write(reading); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
}

func expectInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.4000s", part, text)
		}
	}
}
