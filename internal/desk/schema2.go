package desk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/evidence"
	"hearsay/thread"
)

// schema2 lets a case grow, names who changed it, and sorts cases into stories. From here on, a case's key is the id
// of its thread.
const schema2 = `
ALTER TABLE cases ADD COLUMN source TEXT NOT NULL DEFAULT ''; -- a hash of the first post's words
ALTER TABLE cases ADD COLUMN claim_version INTEGER NOT NULL DEFAULT 0; -- when the stances' subject last changed
ALTER TABLE cases ADD COLUMN debunk BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE cases ADD COLUMN checked DATETIME; -- when the latest copy came
UPDATE cases SET claim_version = reading_version;

ALTER TABLE notes ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE reviews ADD COLUMN author TEXT NOT NULL DEFAULT '';

CREATE TABLE news (
	case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
	version INTEGER NOT NULL,
	time    DATETIME NOT NULL,
	text    TEXT NOT NULL,
	unread  BOOLEAN NOT NULL DEFAULT 1,
	PRIMARY KEY (case_id, version)
) WITHOUT ROWID;

CREATE TABLE watches (
	case_id  INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
	link     TEXT NOT NULL,
	minutes  INTEGER NOT NULL DEFAULT 0, -- between fetches; 0 where it is not watched
	due      INTEGER NOT NULL DEFAULT 0, -- in Unix time
	failures INTEGER NOT NULL DEFAULT 0, -- in a row
	failure  TEXT NOT NULL DEFAULT ''
);

CREATE TABLE claims (
	case_id       INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
	claim_version INTEGER NOT NULL, -- of the case, when this was made
	pages         TEXT NOT NULL,    -- that the first post links to, a line each
	embedding     BLOB NOT NULL
);

-- Cases with one pin are one story, and those with two never are.
CREATE TABLE pins (
	case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
	pin     INTEGER NOT NULL
);

DROP TABLE words;
CREATE VIRTUAL TABLE words USING fts5 (claim, text, tokenize = ascii);
INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
`

// convertTo2 turns stances towards the rumour. In version 1 they were towards the first post's own words, also where
// that was a debunk, unless the user had restated the claim as its opposite.
func convertTo2(t *transaction) {
	for _, id := range column[int64](t, "SELECT case_id FROM readings") {
		var old struct {
			thread.Reading
			Opposite bool `json:"opposite"`
		}
		if err := json.Unmarshal(cell[[]byte](t, "SELECT reading FROM readings WHERE case_id = ?", id), &old); err != nil {
			t.fail(fmt.Errorf("case %d is damaged: %w", id, err))
		}
		r := old.Reading
		if len(r.Posts) == 0 || r.Posts[0].Parent != "" || r.Classes != nil {
			continue
		}
		source := r.Posts[0]
		reviewed := cell[string](t, "SELECT stance FROM reviews WHERE case_id = ? AND post = ?", id, source.ID)
		switch {
		case old.Opposite && cmp.Or(reviewed, source.Stance) != thread.Deny: // the user said that it denies the claim
			t.exec(`INSERT OR REPLACE INTO reviews (case_id, post, stance, version)
				SELECT id, ?, 'deny', version FROM cases WHERE id = ?`, source.ID, id)
		case r.Restated == "" && cmp.Or(reviewed, source.Stance) == thread.Deny:
			turnToRumour(&r)
			t.exec(`UPDATE reviews SET stance = iif(stance = 'deny', 'support', 'deny')
				WHERE case_id = ? AND post != ? AND stance IN ('support', 'deny')`, id, source.ID)
		}
		r.Warnings = slices.DeleteFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "that box ticked") })
		t.exec("UPDATE readings SET reading = ? WHERE case_id = ?", encode(t, r), id)
	}
}

// turnToRumour swaps the sides of a reading of a debunk's words, in all but the debunk itself.
func turnToRumour(r *thread.Reading) {
	swapped := func(probabilities map[string]float64) map[string]float64 {
		other := make(map[string]float64, len(probabilities))
		for class, p := range probabilities {
			other[evidence.OtherSide(class)] = p
		}
		return other
	}
	r.Veracity, r.Leaning = evidence.OtherSide(r.Veracity), evidence.OtherSide(r.Leaning)
	r.Probabilities = swapped(r.Probabilities)
	for i, reason := range r.Reasons {
		r.Reasons[i].Towards = evidence.OtherSide(reason.Towards)
	}
	for i, post := range r.Posts[1:] {
		r.Posts[i+1].Stance, r.Posts[i+1].Probabilities = evidence.OtherSide(post.Stance), swapped(post.Probabilities)
	}
}
