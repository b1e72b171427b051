package desk

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/evidence"
	"hearsay/thread"
)

// Statuses are what a user may say of a case. A new case has the first.
var Statuses = []string{"open", "checking", "verified", "debunked", "inconclusive"}

// MaxNote is the most characters in a note.
const MaxNote = 20_000

// Case is a thread on the desk.
type Case struct {
	ID int64 `json:"id"`
	// Version rises with every change. A change names the version that its maker saw, and fails with ErrConflict
	// if what it touches has changed since.
	Version int    `json:"version"`
	Status  string `json:"status"`
	// Remarks say what reading the input repaired or skipped.
	Remarks []string `json:"remarks,omitempty"`
	// Checked is when the latest copy of the thread came, and News what the copies have changed, the latest first.
	Checked time.Time `json:"checked,omitzero"`
	News    []News    `json:"news,omitempty"`
	// Watch is set where the thread came from a link.
	Watch *Watch `json:"watch,omitempty"`
	// Reading has the user's stances and note, and the verdict and evidence that follow from them.
	Reading thread.Reading `json:"reading"`
}

// stored is a case as the tables have it: Reading is still the model's.
type stored struct {
	Case
	// The versions at which these last changed.
	readingVersion, claimVersion, statusVersion, noteVersion int

	updated time.Time
	note    note
	reviews map[string]review // by post
}

type note struct{ text, author string }

type review struct {
	post, stance, author string
	version              int
}

func (t *transaction) load(id int64) stored {
	var reading, remarks []byte
	var checked, updated sql.NullTime
	found := rows(t, func(s *stored) []any {
		return []any{
			&s.ID, &s.Version, &s.Status, &s.readingVersion, &s.claimVersion, &s.statusVersion, &s.noteVersion,
			&checked, &updated, &reading, &remarks,
		}
	}, `SELECT id, version, status, reading_version, claim_version, status_version, note_version,
		checked, updated, reading, remarks FROM cases JOIN readings ON case_id = id WHERE id = ?`, id)
	if len(found) == 0 {
		t.fail(ErrNotFound)
		return stored{}
	}
	s := found[0]
	if err := cmp.Or(json.Unmarshal(reading, &s.Reading), json.Unmarshal(remarks, &s.Remarks)); err != nil {
		t.fail(fmt.Errorf("case %d is damaged: %w", id, err))
	}
	s.Checked, s.updated, s.News, s.Watch = checked.Time, updated.Time, t.news(id), t.watch(id)
	s.note.text = cell[string](t, "SELECT note FROM notes WHERE case_id = ?", id)
	s.note.author = cell[string](t, "SELECT author FROM notes WHERE case_id = ?", id)
	s.reviews = map[string]review{}
	fields := func(r *review) []any { return []any{&r.post, &r.stance, &r.author, &r.version} }
	for _, r := range rows(t, fields, "SELECT post, stance, author, version FROM reviews WHERE case_id = ?", id) {
		s.reviews[r.post] = r
	}
	return s
}

// joined lays what the user said over what the model said.
func (s stored) joined() Case {
	c, classes := s.Case, s.Reading.StanceClasses()
	c.Reading.Note, c.Reading.NoteBy, c.Reading.Status = s.note.text, s.note.author, s.Status
	c.Reading.Posts = slices.Clone(c.Reading.Posts)
	for i, post := range c.Reading.Posts {
		c.Reading.Posts[i] = s.reviewed(post, classes)
	}
	evidence.Update(&c.Reading)
	return c
}

// reviewed gives a post the user's stance. One in the classes of an earlier model stays stored, and is not shown.
func (s stored) reviewed(post thread.PostReading, classes []string) thread.PostReading {
	if r := s.reviews[post.ID]; slices.Contains(classes, r.stance) {
		post.SetStance(r.stance)
		post.ReviewedBy = r.author
	}
	return post
}

// Case opens a case. Its posts may be shared, so do not change them.
func (d *Desk) Case(ctx context.Context, id int64) (Case, error) {
	var s stored
	last := d.last.Load()
	err := d.read(ctx, func(t *transaction) {
		if last == nil || last.ID != id || last.Version != cell[int](t, "SELECT version FROM cases WHERE id = ?", id) {
			s, last = t.load(id), nil
			return
		}
		s.Case = *last
		s.News, s.Watch = t.news(id), t.watch(id) // which change within a version
	})
	if err != nil || last != nil {
		return s.Case, err
	}
	return s.joined(), nil
}

// change gives edit the case with its next version, and then brings the list up to date.
func (d *Desk) change(ctx context.Context, id int64, edit func(*transaction, *stored)) (c Case, err error) {
	err = d.write(ctx, func(t *transaction) {
		s := t.load(id)
		if s.Version, s.updated = s.Version+1, t.now; t.err == nil {
			edit(t, &s)
			c = t.save(s)
		}
	})
	if err == nil {
		d.last.Store(new(c))
	}
	return c, err
}

func (t *transaction) unchanged(changed, seen int) {
	if changed > seen {
		t.fail(ErrConflict)
	}
}

func (t *transaction) oneOf(what, value string, choices []string) {
	if !slices.Contains(choices, value) {
		t.fail(fmt.Errorf("%w: the %s %.40q is not one of %s", ErrInvalid, what, value, strings.Join(choices, ", ")))
	}
}

// SetStance corrects or confirms a post's stance. The empty stance takes that back.
func (d *Desk) SetStance(ctx context.Context, id int64, seen int, post, stance, author string) (Case, error) {
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(max(s.claimVersion, s.reviews[post].version), seen)
		if stance != "" {
			t.oneOf("stance", stance, s.Reading.StanceClasses())
		}
		if !slices.ContainsFunc(s.Reading.Posts, func(p thread.PostReading) bool { return p.ID == post }) {
			t.fail(fmt.Errorf("%w: the case has no post %.60q", ErrInvalid, post))
		}
		t.review(s, review{post: post, stance: stance, author: author})
	})
}

func (t *transaction) review(s *stored, r review) {
	r.version = s.Version
	s.reviews[r.post] = r
	t.exec("INSERT OR REPLACE INTO reviews (case_id, post, stance, author, version) VALUES (?, ?, ?, ?, ?)",
		s.ID, r.post, r.stance, r.author, r.version)
}

// debunk reports whether the first post denies the rumour, by the user's word or else the model's.
func (s stored) debunk() bool {
	posts := s.Reading.Posts
	return s.Reading.Classes == nil && len(posts) > 0 && posts[0].Parent == "" &&
		cmp.Or(s.reviews[posts[0].ID].stance, posts[0].Stance) == thread.Deny
}

// SetStatus sets one of Statuses.
func (d *Desk) SetStatus(ctx context.Context, id int64, seen int, status string) (Case, error) {
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(s.statusVersion, seen)
		t.oneOf("status", status, Statuses)
		s.Status, s.statusVersion = status, s.Version
	})
}

// SetNote replaces the user's note.
func (d *Desk) SetNote(ctx context.Context, id int64, seen int, text, author string) (Case, error) {
	if utf8.RuneCountInString(text) > MaxNote {
		return Case{}, fmt.Errorf("%w: the note is longer than %d characters", ErrInvalid, MaxNote)
	}
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(s.noteVersion, seen)
		t.note(s, note{text, author})
		t.indexWords(*s)
	})
}

func (t *transaction) note(s *stored, n note) {
	s.note, s.noteVersion = n, s.Version
	t.exec("INSERT OR REPLACE INTO notes (case_id, note, author) VALUES (?, ?, ?)", s.ID, n.text, n.author)
}

// Delete removes a case for good, unless anything in it has changed since the version seen.
func (d *Desk) Delete(ctx context.Context, id int64, seen int) error {
	return d.write(ctx, func(t *transaction) {
		version := cell[int](t, "SELECT version FROM cases WHERE id = ?", id)
		if version == 0 {
			t.fail(ErrNotFound)
		}
		t.unchanged(version, seen)
		t.exec("DELETE FROM words WHERE rowid = ?", id)
		t.exec("DELETE FROM cases WHERE id = ?", id)
	})
}
