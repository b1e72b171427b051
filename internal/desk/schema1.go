package desk

// schema1 is the oldest schema that a desk can have.
const schema1 = `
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
`
