package desk

import (
	"context"
	"errors"
	"fmt"
)

// applicationID marks the file as a desk; it spells "Hsay".
const applicationID = 0x48736179

// migrations lead from one version of the schema to the next, and the file's user_version counts those that it has
// had. Add to the end, and change none: testdata/version-1.sqlite must still open.
var migrations = []string{`
CREATE TABLE cases (
	id       INTEGER PRIMARY KEY AUTOINCREMENT, -- a deleted case's address is never another's
	key      TEXT NOT NULL,
	status   TEXT NOT NULL,
	version  INTEGER NOT NULL DEFAULT 0,
	-- The versions at which these last changed.
	reading_version INTEGER NOT NULL DEFAULT 0,
	status_version  INTEGER NOT NULL DEFAULT 0,
	note_version    INTEGER NOT NULL DEFAULT 0,
	-- What the list shows, so that it opens no reading.
	claim    TEXT NOT NULL DEFAULT '',
	platform TEXT NOT NULL DEFAULT '',
	veracity TEXT NOT NULL DEFAULT '',
	replies  INTEGER NOT NULL DEFAULT 0,
	denials  INTEGER NOT NULL DEFAULT 0,
	reviewed INTEGER NOT NULL DEFAULT 0,
	dispute  REAL NOT NULL DEFAULT 0,
	updated  DATETIME
);
CREATE INDEX cases_by_key ON cases (key);
CREATE INDEX cases_by_dispute ON cases (dispute, id);

CREATE TABLE readings (
	case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
	reading BLOB NOT NULL, -- the model's, as JSON
	remarks BLOB NOT NULL  -- on the input, as JSON
);
CREATE TABLE notes (
	case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
	note    TEXT NOT NULL
);
CREATE TABLE reviews (
	case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
	post    TEXT NOT NULL,
	stance  TEXT NOT NULL, -- empty once it is taken back
	version INTEGER NOT NULL,
	PRIMARY KEY (case_id, post)
) WITHOUT ROWID;

-- The rest is made from the tables above.
CREATE TABLE doubts (
	case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
	post    TEXT NOT NULL,
	sure    REAL NOT NULL,
	PRIMARY KEY (case_id, post)
) WITHOUT ROWID;
CREATE INDEX doubts_by_sureness ON doubts (sure);

CREATE TABLE links (
	case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
	page    TEXT NOT NULL,
	PRIMARY KEY (case_id, page)
) WITHOUT ROWID;
CREATE INDEX links_by_page ON links (page);

CREATE VIRTUAL TABLE words USING fts5 (gist, text, tokenize = ascii); -- its rowid is the case's id
INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
`}

// migrate brings the file up to date, wholly or not at all. One that is up to date is only read.
func (d *Desk) migrate(ctx context.Context, steps []string) error {
	var pending []string
	if err := d.read(ctx, func(t *transaction) { pending = t.pending(steps) }); err != nil || len(pending) == 0 {
		return err
	}
	return d.write(ctx, func(t *transaction) {
		for _, step := range t.pending(steps) {
			t.exec(step)
		}
		t.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
	})
}

func (t *transaction) pending(steps []string) []string {
	version := cell[int](t, "PRAGMA user_version")
	empty := version == 0 && cell[int](t, "SELECT count(*) FROM sqlite_schema") == 0
	switch {
	case !empty && cell[int](t, "PRAGMA application_id") != applicationID:
		t.fail(errors.New("this database is no desk"))
	case version > len(steps):
		t.fail(fmt.Errorf("a newer Hearsay wrote this desk: it has version %d, and this one reads up to %d",
			version, len(steps)))
	default:
		return steps[version:]
	}
	return nil
}
