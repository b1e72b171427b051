package desk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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
	// Reading has the user's stances and note, and the verdict and evidence that follow from them.
	Reading thread.Reading `json:"reading"`
}

// stored is a case as the tables have it: Reading is still the model's.
type stored struct {
	Case
	readingVersion, statusVersion, noteVersion int
	note                                       string
	reviews                                    map[string]review // by post
}

type review struct {
	post, stance string
	version      int
}

func (t *transaction) load(id int64) stored {
	var reading, remarks []byte
	found := rows(t, func(s *stored) []any {
		return []any{&s.ID, &s.Version, &s.Status, &s.readingVersion, &s.statusVersion, &s.noteVersion, &reading, &remarks}
	}, `SELECT id, version, status, reading_version, status_version, note_version, reading, remarks
		FROM cases JOIN readings ON case_id = id WHERE id = ?`, id)
	if len(found) == 0 {
		t.fail(ErrNotFound)
		return stored{}
	}
	s := found[0]
	if err := cmp.Or(json.Unmarshal(reading, &s.Reading), json.Unmarshal(remarks, &s.Remarks)); err != nil {
		t.fail(fmt.Errorf("case %d is damaged: %w", id, err))
	}
	s.note, s.reviews = cell[string](t, "SELECT note FROM notes WHERE case_id = ?", id), map[string]review{}
	fields := func(r *review) []any { return []any{&r.post, &r.stance, &r.version} }
	for _, r := range rows(t, fields, "SELECT post, stance, version FROM reviews WHERE case_id = ?", id) {
		s.reviews[r.post] = r
	}
	return s
}

// joined lays what the user said over what the model said.
func (s stored) joined() Case {
	c := s.Case
	c.Reading.Note, c.Reading.Posts = s.note, slices.Clone(c.Reading.Posts)
	for i, post := range c.Reading.Posts {
		if stance := s.reviews[post.ID].stance; stance != "" {
			c.Reading.Posts[i].SetStance(stance)
		}
	}
	evidence.Update(&c.Reading)
	return c
}

// Case opens a case.
func (d *Desk) Case(ctx context.Context, id int64) (Case, error) {
	var s stored
	if err := d.read(ctx, func(t *transaction) { s = t.load(id) }); err != nil {
		return Case{}, err
	}
	return s.joined(), nil
}

// change gives edit the case with its next version, and then brings the list up to date.
func (d *Desk) change(ctx context.Context, id int64, edit func(*transaction, *stored)) (c Case, err error) {
	err = d.write(ctx, func(t *transaction) {
		s := t.load(id)
		if s.Version++; t.err == nil {
			edit(t, &s)
			c = t.save(s)
		}
	})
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
func (d *Desk) SetStance(ctx context.Context, id int64, seen int, post, stance string) (Case, error) {
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(max(s.readingVersion, s.reviews[post].version), seen)
		if stance != "" {
			t.oneOf("stance", stance, s.Reading.StanceClasses())
		}
		if !slices.ContainsFunc(s.Reading.Posts, func(p thread.PostReading) bool { return p.ID == post }) {
			t.fail(fmt.Errorf("%w: the case has no post %.60q", ErrInvalid, post))
		}
		t.review(s, post, stance)
	})
}

func (t *transaction) review(s *stored, post, stance string) {
	s.reviews[post] = review{post, stance, s.Version}
	t.exec("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", s.ID, post, stance, s.Version)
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
func (d *Desk) SetNote(ctx context.Context, id int64, seen int, note string) (Case, error) {
	if utf8.RuneCountInString(note) > MaxNote {
		return Case{}, fmt.Errorf("%w: the note is longer than %d characters", ErrInvalid, MaxNote)
	}
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(s.noteVersion, seen)
		s.note, s.noteVersion = note, s.Version
		t.exec("INSERT OR REPLACE INTO notes VALUES (?, ?)", s.ID, note)
		t.indexWords(*s)
	})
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
