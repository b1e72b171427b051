// Package sqlite opens the files in which desks and fact-checks are kept.
package sqlite

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Open returns one connection with these pragmas. A transaction that may write takes its lock at the start.
func Open(path string, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// On Windows too, the path of a URL starts with a slash: file:///C:/desk.
	address := url.URL{Scheme: "file", RawQuery: url.Values{"_pragma": pragmas, "_txlock": {"immediate"}}.Encode()}
	address.Path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}
