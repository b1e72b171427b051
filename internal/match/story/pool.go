// Package story reads the threads on one rumour as one.
package story

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"hearsay/evidence"
	"hearsay/internal/copies"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

const mostPosters = 5

// Pool makes a story of the readings of its threads, and names it in each of them.
func Pool(readings []thread.Reading) thread.Story {
	readings = slices.Clone(readings)
	start := func(r thread.Reading) thread.PostReading { return thread.PostReading{ID: r.ID, Time: r.Source().Time} }
	slices.SortStableFunc(readings, func(a, b thread.Reading) int { return copies.Earlier(start(a), start(b)) })
	s := thread.Story{Readings: readings, Pooled: readings[0], Posters: posters(readings)}
	if len(readings) > 1 {
		s.Pooled = pooled(readings)
	}
	s.StoryVerdict = thread.StoryVerdict{
		Claim: s.Pooled.Subject(), Veracity: s.Pooled.Veracity, Declined: s.Pooled.Declined, Summary: s.Pooled.Summary,
		Threads: len(readings),
	}
	for _, r := range readings {
		if crowd.Debunks(r.Posts) {
			s.Debunks++
		}
		for _, post := range r.Posts {
			switch {
			case post.Stance == thread.Deny && crowd.Quotable(post):
				s.Correction = earlier(s.Correction, r, post)
			case post.Parent == "":
				s.Earliest = earlier(s.Earliest, r, post)
			}
			if post.Parent != "" {
				s.Replies++
			}
		}
	}
	for i := range readings {
		readings[i].StoryVerdict = new(s.StoryVerdict)
	}
	Name(&s, fmt.Sprintf("s%.6x", sha256.Sum256([]byte(readings[0].ID+"\n"+readings[0].Subject()))))
	return s
}

// Name gives a story another id than that which Pool makes of its earliest thread.
func Name(s *thread.Story, id string) {
	s.ID = id
	for i := range s.Readings {
		s.Readings[i].Story = id
	}
}

func earlier(m *thread.Mention, r thread.Reading, post thread.PostReading) *thread.Mention {
	if post.Time.IsZero() || m != nil && !post.Time.Before(m.Time) {
		return m
	}
	address, _ := evidence.Address(post.URL)
	return &thread.Mention{
		Thread: r.ID, Post: post.ID, Author: post.Author, Time: post.Time, Text: post.Text, URL: address,
	}
}

// pooled sets all replies under the first post that states the rumour. A first post that denies or questions the
// rumour is a voice like any reply. One that spreads it is none: it is the rumour, and no evidence for it.
func pooled(readings []thread.Reading) thread.Reading {
	lead := leadOf(readings)
	first := readings[lead]
	p := thread.Reading{
		Restated: first.Restated, Claim: first.Claim, Classes: first.Classes, Caveat: first.Caveat,
		Declined: first.Declined, Model: first.Model,
	}
	root := first.Source()
	root.ID = thread.PooledID(lead, root.ID)
	p.Posts = []thread.PostReading{root}
	unread, answered := 0, 0
	for place, r := range readings {
		if !counts(r) {
			unread++
			continue
		}
		if len(r.Posts) > 1 {
			answered++
		}
		echoes := crowd.Echoes(r.Posts)
		for _, post := range r.Posts {
			isSource := post.Parent == ""
			if echoes[post.ID] || isSource && (place == lead || post.Stance != thread.Deny && post.Stance != thread.Query) {
				continue
			}
			if post.Parent = thread.PooledID(place, post.Parent); isSource || post.Depth == 1 {
				post.Parent = root.ID
			}
			post.ID = thread.PooledID(place, post.ID)
			p.Posts = append(p.Posts, post)
		}
		if r.Declined != crowd.NoClaim && (r.Declined == "" || len(p.Posts) > 1) {
			p.Declined, p.Claim = "", nil
		}
	}
	if unread > 0 && unread < len(readings) {
		p.Warnings = []string{fmt.Sprintf("The verdict leaves out %d of the %d threads, which could not be judged.",
			unread, len(readings))}
	}
	crowd.Fitted.ForStory(answered).Judge(&p)
	p.Evidence = evidence.Gather(p)
	p.Summary = strings.Replace(p.Summary, "a thread of this size", "a story of this size", 1)
	p.SetMatches(matchesOf(readings, lead))
	return p
}

// counts reports whether a thread's stances can be relied on. One that only seems to make no claim was grouped with
// those that do.
func counts(r thread.Reading) bool {
	return slices.Contains([]string{"", crowd.NoReplies, crowd.NoClaim}, r.Declined)
}

// leadOf returns the earliest of the threads that state the rumour best.
func leadOf(readings []thread.Reading) (lead int) {
	flaws := func(r thread.Reading) (n int) {
		source := r.Source()
		for _, flawed := range []bool{ // the gravest first
			r.Subject() == "", r.Restated == "" && source.Stance == thread.Deny, r.Claim != nil && !*r.Claim,
			r.Restated == "", copies.Short(r.Subject()), source.Stance == thread.Query,
		} {
			if n *= 2; flawed {
				n++
			}
		}
		return n
	}
	for place, r := range readings {
		if flaws(r) < flaws(readings[lead]) {
			lead = place
		}
	}
	return lead
}

// matchesOf joins the threads' fact-checks, with those first that a claim's own words found.
func matchesOf(readings []thread.Reading, lead int) thread.Matches {
	m := readings[lead].Matches
	var checks []thread.Check
	for _, r := range readings {
		checks = append(checks, r.FactChecks...)
	}
	slices.SortStableFunc(checks, func(a, b thread.Check) int { return cmp.Compare(b.Score, a.Score) })
	if len(checks) > 0 {
		m.FactChecks, m.Searches = nil, nil
	}
	listed := func(c thread.Check) bool {
		return slices.ContainsFunc(m.FactChecks, func(o thread.Check) bool { return o.ID == c.ID && o.Claim == c.Claim })
	}
	for _, c := range checks {
		if !listed(c) {
			m.FactChecks = append(m.FactChecks, c)
		}
	}
	m.LikeClaims = slices.DeleteFunc(slices.Clone(m.LikeClaims), listed)
	return m
}

// posters are the accounts that spread the rumour most.
func posters(readings []thread.Reading) (found []thread.Poster) {
	places := map[string]int{}
	for _, r := range readings {
		for _, post := range r.Posts {
			began := post.Parent == "" && post.Stance != thread.Deny
			person := crowd.Person(post)
			if !began && post.Stance != thread.Support || person != crowd.Person(thread.PostReading{Author: post.Author}) {
				continue // a post with no author is a person of its own
			}
			if _, met := places[person]; !met {
				places[person], found = len(found), append(found, thread.Poster{Author: post.Author})
			}
			if began {
				found[places[person]].Threads++
			} else {
				found[places[person]].Supports++
			}
		}
	}
	found = slices.DeleteFunc(found, func(p thread.Poster) bool { return p.Threads == 0 && p.Supports < 2 })
	slices.SortStableFunc(found, func(a, b thread.Poster) int {
		return cmp.Or(b.Threads-a.Threads, b.Supports-a.Supports)
	})
	return found[:min(len(found), mostPosters)]
}
