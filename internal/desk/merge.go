package desk

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearsay/thread"
)

// merger is a case's thread with a further copy joined to it. No post is ever left out, and none changes its id.
type merger struct {
	thread  thread.Thread
	history map[string]thread.History
	// The ids of the posts that the copy brought, changed, and is the first to lack.
	added, edited, lost []string
	outdated            bool // the copy is a saved case, and no later than this one
}

// reopen starts from what a case has.
func reopen(old thread.Reading) merger {
	m := merger{thread: ThreadOf(old), history: map[string]thread.History{}}
	for _, post := range old.Posts {
		m.history[post.ID] = post.History
	}
	return m
}

// historyOf is that of a post which is new to a case.
func historyOf(post thread.Post, now time.Time) thread.History {
	if post.History != nil {
		return *post.History
	}
	return thread.History{FirstSeen: now, LastSeen: now, MissingParent: post.MissingParent}
}

// outdated reports whether a thread is a saved case that has seen no later copy than the case itself has.
func outdated(sent thread.Thread, old thread.Reading) bool {
	var theirs time.Time
	for _, post := range sent.Posts {
		if post.History != nil && post.History.LastSeen.After(theirs) {
			theirs = post.History.LastSeen
		}
	}
	return sent.Status != "" && slices.ContainsFunc(old.Posts, func(post thread.PostReading) bool {
		return !post.History.LastSeen.Before(theirs)
	})
}

// merge joins a copy to a case's reading, which is empty for a new case. A saved case tells what its desk saw, and
// nothing of the thread as it is now.
func merge(old thread.Reading, sent thread.Thread, now time.Time) merger {
	m := merger{thread: sent, history: map[string]thread.History{}}
	if len(old.Posts) == 0 {
		for _, post := range sent.Posts {
			m.history[post.ID] = historyOf(post, now)
		}
		return m
	}
	m = reopen(old)
	m.outdated = outdated(sent, old)
	before := m.thread
	posts, present, ids := slices.Clone(before.Posts), map[string]bool{}, map[string]string{}
	newID := idsBeside(before.Posts)
	for i, place := range matchPosts(before.Posts, sent.Posts) {
		post := sent.Posts[i]
		if place < 0 {
			ids[post.ID] = newID(post.ID)
			post.ID, post.Parent = ids[post.ID], ids[post.Parent]
			m.history[post.ID] = historyOf(post, now)
			posts, m.added, present[post.ID] = append(posts, post), append(m.added, post.ID), true
			continue
		}
		was := posts[place]
		ids[post.ID] = was.ID
		if post.StandIn || post.Blank() && !was.Blank() {
			continue
		}
		parent := was.Parent
		if parent == posts[0].ID && post.Parent != "" { // it may have hung from the source for lack of its parent
			parent = ids[post.Parent]
		}
		post.ID, post.Parent = was.ID, parent
		posts[place], present[post.ID] = m.update(was, post, now), post.History == nil || !post.History.Absent
	}
	if !m.outdated {
		m.markAbsent(posts, present)
	}
	m.thread = sent
	m.thread.LeftOut.Orphans = m.adopt(posts)
	m.thread.ID, m.thread.Posts = before.ID, thread.Repair(posts[0].ID, posts, map[string]int{})
	m.thread.Platform, m.thread.Event = cmp.Or(before.Platform, sent.Platform), cmp.Or(sent.Event, before.Event)
	m.thread.Missing = max(len(before.Posts)+before.Missing, len(sent.Posts)+sent.Missing, len(posts)) - len(posts)
	m.thread.LeftOut.Skipped = max(sent.LeftOut.Skipped, min(before.LeftOut.Skipped, m.thread.Missing))
	return m
}

// idsBeside returns a function that gives a new post its own id, or a number where a post has that id already.
func idsBeside(posts []thread.Post) func(wanted string) string {
	taken, next, byLine := map[string]bool{}, len(posts), numbered(posts)
	for _, post := range posts {
		taken[post.ID] = true
	}
	return func(id string) string {
		for fresh := !byLine; !fresh || taken[id]; fresh = true {
			next++
			id = strconv.Itoa(next)
		}
		taken[id] = true
		return id
	}
}

// update returns the later form of a post, with what only the earlier one tells.
func (m *merger) update(was, post thread.Post, now time.Time) thread.Post {
	h, theirs := m.history[post.ID], historyOf(post, now)
	older := post.History != nil && theirs.LastSeen.Before(h.LastSeen)
	texts := slices.Concat(theirs.Earlier, h.Earlier)
	switch {
	case was.Blank() && !post.Blank():
		h.FirstSeen, m.added = theirs.FirstSeen, append(m.added, post.ID)
	case was.Blank() || sameWords(was.Text, post.Text):
	case older || m.outdated && slices.Contains(h.Earlier, post.Text):
		texts, post.Text = slices.Concat(theirs.Earlier, []string{post.Text}, h.Earlier), was.Text
	default:
		texts, m.edited = append(texts, was.Text), append(m.edited, post.ID)
	}
	if h.Earlier = distinct(texts, post.Text); !theirs.FirstSeen.IsZero() && theirs.FirstSeen.Before(h.FirstSeen) {
		h.FirstSeen = theirs.FirstSeen
	}
	if !m.outdated && !older {
		h.LastSeen, h.Absent = theirs.LastSeen, h.Absent && theirs.Absent
	}
	m.history[post.ID] = h
	post.Author, post.Time = cmp.Or(post.Author, was.Author), cmp.Or(post.Time, was.Time)
	meta := &post.Meta
	meta.URL, meta.Likes = cmp.Or(meta.URL, was.Meta.URL), cmp.Or(meta.Likes, was.Meta.Likes)
	meta.AccountCreated = cmp.Or(meta.AccountCreated, was.Meta.AccountCreated)
	if len(meta.Links) == 0 && was.Text == post.Text {
		meta.Links = was.Meta.Links
	}
	return post
}

func sameWords(a, b string) bool { return a == b || slices.Equal(strings.Fields(a), strings.Fields(b)) }

// distinct returns each of some texts once, but for the present one.
func distinct(texts []string, present string) (others []string) {
	seen := map[string]bool{present: true}
	for _, text := range texts {
		if !seen[text] {
			seen[text], others = true, append(others, text)
		}
	}
	return others
}

func (m *merger) markAbsent(posts []thread.Post, present map[string]bool) {
	for _, post := range posts {
		if h := m.history[post.ID]; !present[post.ID] && !h.Absent && !post.Blank() {
			h.Absent = true
			m.history[post.ID], m.lost = h, append(m.lost, post.ID)
		}
	}
}

// adopt hangs replies from the parents that only another copy had, and counts those that still lack theirs.
func (m *merger) adopt(posts []thread.Post) (orphans int) {
	byLine := numbered(posts)
	for i, post := range posts {
		h := m.history[post.ID]
		if h.MissingParent == "" {
			continue
		}
		if _, found := m.history[h.MissingParent]; found && !byLine {
			posts[i].Parent = h.MissingParent
		}
		if posts[i].Parent == posts[0].ID {
			orphans++
			continue
		}
		h.MissingParent = ""
		m.history[post.ID] = h
	}
	return orphans
}

// ThreadOf returns the thread that a reading was made of, as far as the reading tells. The reading must have a post.
func ThreadOf(r thread.Reading) thread.Thread {
	t := thread.Thread{ID: r.ID, Platform: r.Platform, Event: r.Event}
	if r.Coverage != nil {
		t.Missing = r.Coverage.Total - r.Coverage.Read
		t.LeftOut.Skipped, t.LeftOut.Orphans = r.Coverage.Skipped, r.Coverage.Orphans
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
