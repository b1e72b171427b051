// Package format is what all readers share: the pieces that they are offered (files, JSON records and tables),
// the pool that gathers their posts into threads, and the account of what was left out.
package format

import (
	"bufio"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

// A Format reads one kind of file, record or table. Each input has its own
// value of it, which holds whatever the format must remember between files.
type Format interface {
	Matches(p Piece) bool
	// Read may still find that the piece is not its own, and returns ErrUnknownFormat then.
	Read(in *Input, p Piece) error
}

// A finisher is a format that can make its threads only when all files are read.
type finisher interface{ Finish(in *Input) error }

// A labeller is a format that holds labels for the threads of other formats.
type labeller interface {
	Label(t *thread.Thread)
	// Account tells of the labels that found no post.
	Account(in *Input)
}

// ErrUnknownFormat passes a piece on to the next format.
var ErrUnknownFormat = errors.New("not in a known format")

// File says where content comes from.
type File struct {
	Name  string // for messages
	Path  string // with the folders above it, which name events and splits
	Named bool   // by the user, and not merely found in a folder or an archive
	Typed bool   // it may be plain text
	index int    // among the input's files
	Unit  string // of a place in it, where that is not the line

	// What is known of the whole file, and so reaches each of its threads.
	threads int      // that have a post from it
	lost    int      // its skipped rows and records whose thread is not known
	doubts  []string // see Doubt
	western bool     // see Input.Text
}

// Base is the name without its folders.
func (f *File) Base() string   { return path.Base(f.Path) }
func (f *File) ending() string { return strings.ToLower(path.Ext(f.Path)) }

// Scope is that of ids which mean nothing outside the file.
func (f *File) Scope() string { return fmt.Sprint("file ", f.index) }

// Doubt gives each thread of the file a warning, which is a whole sentence and names no path or flag.
func (f *File) Doubt(sentence string) {
	if !slices.Contains(f.doubts, sentence) {
		f.doubts = append(f.doubts, sentence)
	}
}

// AtLine returns a place in the file.
func (f *File) AtLine(line int) Place { return Place{f, line} }

// Place is a file, with a line in it unless that is 0.
type Place struct {
	*File
	Line int
}

func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Name
	case p.Unit != "":
		return fmt.Sprintf("%s: %s %d", p.Name, p.Unit, p.Line)
	}
	return fmt.Sprintf("%s: line %d", p.Name, p.Line)
}

// Piece is what a format is offered: a file, a record or a table.
type Piece struct {
	Place

	// A file has its first bytes, trimmed, and all of its content.
	Head    []byte
	Content *bufio.Reader

	// A record is one JSON value: a file, a line of one, or an element of its array.
	Raw     jsontext.Value
	Members []Member
	Batch   *Batch
	Depth   int // of the records around it

	Table *Table
}

// IsFile is false for a record or a table.
func (p Piece) IsFile() bool { return p.Content != nil }
