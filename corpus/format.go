package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

// A format reads one kind of file, record or table. Each input has its own
// value of it, which holds whatever the format must remember between files.
type format interface {
	matches(p piece) bool
	// read may still find that the piece is not its own, and returns errUnknownFormat then.
	read(in *input, p piece) error
}

// A finisher is a format that can make its threads only when all files are read.
type finisher interface{ finish(in *input) error }

// A labeller is a format that holds labels for the threads of other formats.
type labeller interface {
	label(t *thread.Thread)
	// account tells of the labels that found no post.
	account(in *input)
}

// newFormats is the table of formats. They are tried in this order.
func newFormats(o Options) []format {
	names := newVocabulary(o.Columns)
	return []format{
		// Research corpora and their side files.
		newFolders(), newReleases(), newKeys(), phemeScheme{}, veracityTable{}, &stanceTable{columns: o.Columns},
		// Platforms and collecting tools.
		newConvoKit(), newXArchive(), telegram{}, zeeschuimer{}, ownJSON{}, redditListings{}, redditDumps{},
		snscrape{}, xSite{}, tweets{}, newXAPI(), mastodonStatuses{}, blueskyThreads{}, newYouTube(),
		// Any table.
		envelopes{}, flatRecords{}, &tables{columns: o.Columns},
		// Files, which are taken apart into records and tables for the formats above.
		excelFile{names}, parquetFile{names}, jsonFile{names}, csvFile{names}, typedText{},
	}
}

var errUnknownFormat = errors.New("not in a known format")

// file says where content comes from.
type file struct {
	name  string // for messages
	path  string // with the folders above it, which name events and splits
	named bool   // by the user, and not merely found in a folder or an archive
	typed bool   // it may be plain text
	index int    // among the input's files
	unit  string // of a place in it, where that is not the line
}

func (f *file) base() string   { return path.Base(f.path) }
func (f *file) ending() string { return strings.ToLower(path.Ext(f.path)) }

// scope is that of ids which mean nothing outside the file.
func (f *file) scope() string { return fmt.Sprint("file ", f.index) }

// place is a file, with a line in it unless that is 0.
type place struct {
	*file
	line int
}

func (p place) String() string {
	switch {
	case p.line == 0:
		return p.name
	case p.unit != "":
		return fmt.Sprintf("%s: %s %d", p.name, p.unit, p.line)
	}
	return fmt.Sprintf("%s: line %d", p.name, p.line)
}

// piece is what a format is offered: a file, a record or a table.
type piece struct {
	place

	// A file has its first bytes, trimmed, and all of its content.
	head    []byte
	content *bufio.Reader

	// A record is one JSON value: a file, a line of one, or an element of its array.
	raw     jsontext.Value
	members []member
	batch   *batch
	depth   int // of the records around it

	table *table
}

func (p piece) isFile() bool { return p.content != nil }
