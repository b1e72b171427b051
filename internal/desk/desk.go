// Package desk stores a user's cases and corrections in a folder, in SQLite. It keeps what the model said apart from
// what the user said, and joins the two when a case is opened, so that a correction can always be taken back.
package desk

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/sqlite"
)

const fileName = "desk.sqlite"

// The errors that are no fault of the store.
var (
	ErrNotFound = errors.New("there is no such case; it may have been deleted")
	ErrConflict = errors.New("this was changed elsewhere in the meantime")
	ErrInvalid  = errors.New("the desk cannot take this")
)

// Desk is an open store. It is safe for concurrent use, also by several processes.
type Desk struct {
	db  *sql.DB
	dir string
	// last is the case that was last changed, which its page asks for next. A long one is slow to join again.
	last        atomic.Pointer[Case]
	comparisons comparisons
}

// Exists reports whether a path is a desk's folder.
func Exists(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, fileName))
	return err == nil && info.Mode().IsRegular()
}

// Open opens the desk in a folder, and makes both where they are absent.
func Open(ctx context.Context, dir string) (*Desk, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the desk needs a folder: %w", err)
	}
	// With a rollback journal and secure_delete, the desk is one file, which holds nothing of a deleted case.
	path := filepath.Join(dir, fileName)
	db, err := sqlite.Open(path, "busy_timeout(10000)", "foreign_keys(on)", "secure_delete(on)", "synchronous(extra)")
	if err != nil {
		return nil, err
	}
	d := &Desk{db: db, dir: dir}
	if err := d.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return d, nil
}

// Close closes the file. Every change is on disk before the call that made it returns.
func (d *Desk) Close() error { return d.db.Close() }

// Backup calls send with a copy of the desk's file as it is at one moment. Changes wait only while the copy is made.
func (d *Desk) Backup(ctx context.Context, send func(file io.Reader, size int64)) error {
	folder, err := os.MkdirTemp(d.dir, "backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, fileName)
	if _, err := d.db.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		send(file, info.Size())
	}
	return err
}

// transaction keeps its first failure, after which its statements do nothing.
type transaction struct {
	tx  *sql.Tx
	now time.Time
	err error
}

func (d *Desk) read(ctx context.Context, work func(*transaction)) error {
	return d.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

func (d *Desk) write(ctx context.Context, work func(*transaction)) error {
	return d.transact(ctx, nil, work)
}

func (d *Desk) transact(ctx context.Context, options *sql.TxOptions, work func(*transaction)) error {
	tx, err := d.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	t := &transaction{tx: tx, now: time.Now().UTC().Truncate(time.Second)}
	if work(t); t.err != nil {
		return t.err
	}
	return tx.Commit()
}

func (t *transaction) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *transaction) exec(statement string, arguments ...any) {
	if t.err == nil {
		_, t.err = t.tx.Exec(statement, arguments...)
	}
}

// rows returns a value for each row of a query; fields says where in it the columns go.
func rows[T any](t *transaction, fields func(*T) []any, query string, arguments ...any) (values []T) {
	if t.err != nil {
		return nil
	}
	found, err := t.tx.Query(query, arguments...)
	if err != nil {
		t.fail(err)
		return nil
	}
	defer found.Close()
	for found.Next() {
		var value T
		t.fail(found.Scan(fields(&value)...))
		values = append(values, value)
	}
	t.fail(found.Err())
	return values
}

// column returns the values of a query with one column.
func column[T any](t *transaction, query string, arguments ...any) []T {
	return rows(t, func(value *T) []any { return []any{value} }, query, arguments...)
}

// cell returns the first value of such a query, or the zero value.
func cell[T any](t *transaction, query string, arguments ...any) (value T) {
	if values := column[T](t, query, arguments...); len(values) > 0 {
		return values[0]
	}
	return value
}

func encode[T any](t *transaction, value T) []byte {
	encoded, err := json.Marshal(value)
	t.fail(err)
	return encoded
}

// timestamp is a time as the tables keep it.
func timestamp(t time.Time) sql.NullString {
	return sql.NullString{String: t.Format(time.RFC3339), Valid: !t.IsZero()}
}
