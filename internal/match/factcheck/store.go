package factcheck

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"hearsay/internal/match"
	"hearsay/internal/progress"
	"hearsay/internal/sqlite"
	"hearsay/thread"
)

const (
	fileName      = "fact-checks.sqlite"
	schemaVersion = 1
	schema        = `
CREATE TABLE IF NOT EXISTS checks (
	key       TEXT NOT NULL UNIQUE,
	file      TEXT NOT NULL, -- the name of the one that it last came in
	id        TEXT NOT NULL,
	claim     TEXT NOT NULL,
	title     TEXT NOT NULL,
	rating    TEXT NOT NULL,
	publisher TEXT NOT NULL,
	date      TEXT NOT NULL,
	url       TEXT NOT NULL,
	embedding BLOB NOT NULL
);
PRAGMA user_version = 1;`
	// batchSize is how many checks are embedded and stored together, and so the most work that a kill can undo.
	batchSize = 256
)

func storePath(dir string) string { return filepath.Join(dir, fileName) }

// entry is a stored check.
type entry struct {
	thread.Check
	key, file string
	embedding []byte
}

func (e *entry) text() string { return strings.TrimSpace(e.Claim + " " + e.Title) }

// load returns a store's entries, in the order in which they first came.
func load(ctx context.Context, db *sql.DB) (entries []*entry, err error) {
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil || version == 0 {
		return nil, err
	}
	if version > schemaVersion {
		return nil, fmt.Errorf("a newer Hearsay wrote it: it has version %d, and this one reads up to %d",
			version, schemaVersion)
	}
	rows, err := db.QueryContext(ctx,
		"SELECT key, file, id, claim, title, rating, publisher, date, url, embedding FROM checks ORDER BY rowid")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		e := &entry{}
		err := rows.Scan(&e.key, &e.file, &e.ID, &e.Claim, &e.Title, &e.Rating, &e.Publisher, &e.Date, &e.URL, &e.embedding)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

// Added counts what an import did.
type Added struct {
	New, Updated, Unchanged int
	Repeated                int // within the files, where the first counts
	Embedded                int
	Total                   int // in the store
}

// Add stores the checks of some files in a folder, and embeds only the texts that it does not have.
func Add(ctx context.Context, dir string, files []*File, log progress.Log) (added Added, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return added, err
	}
	db, err := sqlite.Open(storePath(dir), "busy_timeout(60000)")
	if err != nil {
		return added, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	stored, err := load(ctx, db)
	if err == nil {
		_, err = db.ExecContext(ctx, schema)
	}
	if err != nil {
		return added, fmt.Errorf("%s: %w", storePath(dir), err)
	}
	changed := added.compare(stored, files)
	meter, done := log.Meter("adding fact-checks"), 0
	defer meter.Clear()
	for batch := range slices.Chunk(changed, batchSize) {
		if err := embed(ctx, batch, log); err != nil {
			return added, err
		}
		if err := save(ctx, db, batch); err != nil {
			return added, fmt.Errorf("%s: %w", storePath(dir), err)
		}
		done += len(batch)
		meter.Show(done, len(changed), "")
	}
	return added, nil
}

// compare returns the entries to store, and counts them. Those whose text is stored already have their embedding.
func (a *Added) compare(stored []*entry, files []*File) (changed []*entry) {
	known, met := make(map[string]*entry, len(stored)), map[string]bool{}
	for _, e := range stored {
		known[e.key] = e
	}
	for _, f := range files {
		for _, c := range f.Checks {
			e := newEntry(c, filepath.Base(f.Path))
			// Two tables may both number their rows from 1.
			if old := known[e.key]; old != nil && (met[e.key] || old.file != e.file) && !reworded(old.Claim, e.Claim) {
				e.key += "\n" + e.Claim
			}
			old := known[e.key]
			if old != nil && old.text() == e.text() {
				e.embedding = old.embedding
			}
			switch current := match.Current(e.embedding); {
			case met[e.key]:
				a.Repeated++
			case old != nil && old.Check == e.Check && current:
				a.Unchanged++
			default:
				if a.count(old == nil); !current {
					a.Embedded++
				}
				changed, known[e.key] = append(changed, e), e
			}
			met[e.key] = true
		}
	}
	a.Total = len(known)
	return changed
}

func (a *Added) count(isNew bool) {
	if isNew {
		a.New++
	} else {
		a.Updated++
	}
}

// newEntry knows a check by its id, or else by its claim and its page, since one page may check several claims.
func newEntry(c thread.Check, file string) *entry {
	e := &entry{Check: c, file: file, key: "id " + c.ID}
	if c.ID == "" {
		e.key = "claim " + cmp.Or(pageOf(c), c.Publisher) + "\n" + c.Claim
		e.ID = cmp.Or(c.URL, fmt.Sprintf("%.6x", sha256.Sum256([]byte(e.key))))
	}
	return e
}

func reworded(old, claim string) bool {
	const mostCompared = 300
	if old == claim {
		return true
	}
	a, b := []rune(fmt.Sprintf("%.*s", mostCompared, old)), []rune(fmt.Sprintf("%.*s", mostCompared, claim))
	return 2*levenshtein.ComputeDistance(string(a), string(b)) <= max(len(a), len(b))
}

// embed gives an embedding to the entries that have none of this release.
func embed(ctx context.Context, entries []*entry, log progress.Log) error {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return match.Current(e.embedding) })
	if len(entries) == 0 {
		return nil
	}
	embedder, err := match.Open(ctx, log.Out)
	if err != nil {
		return err
	}
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = e.text()
	}
	claims, err := embedder.Claims(ctx, match.FactCheck, texts...)
	for i, claim := range claims {
		entries[i].embedding = claim.Bytes()
	}
	return err
}

func save(ctx context.Context, db *sql.DB, entries []*entry) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	for _, e := range entries {
		if _, err := tx.ExecContext(ctx, `INSERT INTO checks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
			ON CONFLICT (key) DO UPDATE SET (file, id, claim, title, rating, publisher, date, url, embedding) =
			(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)`,
			e.key, e.file, e.ID, e.Claim, e.Title, e.Rating, e.Publisher, e.Date, e.URL, e.embedding); err != nil {
			return err
		}
	}
	return tx.Commit()
}
