package desk

import (
	"cmp"
	"context"
	"time"

	"hearsay/evidence"
	"hearsay/thread"
)

// PageSize is how many cases a page of the list has.
const PageSize = 50

// Summary is a case as the list shows it.
type Summary struct {
	ID       int64  `json:"id"`
	Status   string `json:"status"`
	Claim    string `json:"claim"` // its start
	Platform string `json:"platform,omitempty"`
	Veracity string `json:"veracity,omitempty"` // empty where there is no verdict
	// Debunk says that the first post denies the rumour that the verdict is about.
	Debunk   bool      `json:"debunk,omitempty"`
	Replies  int       `json:"replies"`
	Denials  int       `json:"denials"`
	Reviewed int       `json:"reviewed"` // stances that the user corrected or confirmed
	Updated  time.Time `json:"updated"`
	News     string    `json:"news,omitempty"` // the latest that is unread
	// Match is the reply that a search found, where the claim does not have the words.
	Match string `json:"match,omitempty"`
}

const selectSummary = `SELECT id, status, claim, platform, veracity, debunk, replies, denials, reviewed, updated,
	coalesce((SELECT text FROM news WHERE case_id = id AND unread ORDER BY version DESC), '') FROM cases `

func (t *transaction) summaries(clauses string, arguments ...any) []Summary {
	return rows(t, func(s *Summary) []any {
		return []any{
			&s.ID, &s.Status, &s.Claim, &s.Platform, &s.Veracity, &s.Debunk, &s.Replies, &s.Denials, &s.Reviewed,
			&s.Updated, &s.News,
		}
	}, selectSummary+clauses, arguments...)
}

// Summary is the case's line in the list, less the time.
func (c Case) Summary() Summary {
	const mostShown = 300
	s := Summary{ID: c.ID, Status: c.Status, Claim: claim(c.Reading), Platform: c.Reading.Platform}
	if shown := start(s.Claim, mostShown); shown != s.Claim {
		s.Claim = shown + "…"
	}
	if c.Reading.Declined == "" {
		s.Veracity = c.Reading.Veracity
	}
	for _, post := range c.Reading.Posts {
		if post.Review != "" {
			s.Reviewed++
		}
		if post.Parent != "" {
			s.Replies++
		} else {
			s.Debunk = post.Stance == thread.Deny && c.Reading.Classes == nil
		}
		if post.Parent != "" && post.Stance == thread.Deny {
			s.Denials++
		}
	}
	return s
}

// claim is the words that a thread's stances speak of; empty where the source is absent.
func claim(r thread.Reading) string {
	if len(r.Posts) > 0 && r.Posts[0].Parent == "" {
		return cmp.Or(r.Restated, r.Posts[0].Text)
	}
	return r.Restated
}

// save writes a case's row and its place in the queue.
func (t *transaction) save(s stored) Case {
	if t.err != nil {
		return Case{}
	}
	c := s.joined()
	line := c.Summary()
	t.exec(`UPDATE cases SET status = ?, version = ?, reading_version = ?, claim_version = ?, status_version = ?,
		note_version = ?, claim = ?, platform = ?, veracity = ?, debunk = ?, replies = ?, denials = ?, reviewed = ?,
		dispute = ?, checked = ?, updated = ? WHERE id = ?`,
		s.Status, s.Version, s.readingVersion, s.claimVersion, s.statusVersion,
		s.noteVersion, line.Claim, line.Platform, line.Veracity, line.Debunk, line.Replies, line.Denials, line.Reviewed,
		evidence.Dispute(c.Reading), timestamp(s.Checked), timestamp(s.updated), s.ID)
	t.indexDoubts(c)
	return c
}

// Query chooses cases. The zero value gives the first page of all.
type Query struct {
	// Words must all be in a case's posts, authors, links or note, whole or as the start of a word.
	Words  string
	Status string
	News   bool // only those with unread news
	Page   int  // from 0
}

// List is a page of cases, the most disputed first. A search puts those first whose claim has the words.
type List struct {
	Cases []Summary `json:"cases"`
	Total int       `json:"total"` // on all pages
	// WithNews counts the cases of the whole desk that have unread news.
	WithNews int `json:"with_news,omitempty"`
}

// List returns the cases that match.
func (d *Desk) List(ctx context.Context, q Query) (list List, err error) {
	const withNews = "id IN (SELECT case_id FROM news WHERE unread)"
	where, order, match := "WHERE (?1 = '' OR status = ?1) AND ?2 = ''", "dispute DESC, id DESC", searchFor(q.Words)
	if match != "" {
		where = "WHERE (?1 = '' OR status = ?1) AND id IN (SELECT rowid FROM words WHERE text MATCH ?2)"
		order = "id IN (SELECT rowid FROM words WHERE words.claim MATCH ?2) DESC, " + order
	}
	if q.News {
		where += " AND " + withNews
	}
	err = d.read(ctx, func(t *transaction) {
		if q.Status != "" {
			t.oneOf("status", q.Status, Statuses)
		}
		list.Total = cell[int](t, "SELECT count(*) FROM cases "+where, q.Status, match)
		list.WithNews = cell[int](t, "SELECT count(*) FROM cases WHERE "+withNews)
		list.Cases = append([]Summary{}, t.summaries(where+" ORDER BY "+order+" LIMIT ?3 OFFSET ?4",
			q.Status, match, PageSize, min(q.Page, list.Total)*PageSize)...)
		for i, c := range list.Cases {
			if wanted := phrases(q.Words); found(c.Claim, wanted) < len(wanted) {
				list.Cases[i].Match = bestMatch(t.load(c.ID).Reading.Posts, wanted)
			}
		}
	})
	return list, err
}
