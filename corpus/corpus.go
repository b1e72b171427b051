// Package corpus reads threads from the research corpora, from the platforms'
// exports and from links. Formats are told apart by content.
package corpus

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/archive"
	"hearsay/internal/format"
	"hearsay/internal/format/link"
	"hearsay/internal/format/pasted"
	"hearsay/internal/format/platform"
	"hearsay/internal/format/research"
	"hearsay/internal/format/table"
	"hearsay/thread"
)

// The values of Thread.Corpus.
const (
	RumourEval = format.RumourEval
	PHEME      = format.PHEME
	Twitter15  = format.Twitter15
	Twitter16  = format.Twitter16
)

var (
	// ErrNoThreads is wrapped when nothing in the input is a thread, or when a file
	// that was named by itself is in no known format.
	ErrNoThreads = format.ErrNoThreads
	// ErrLimit is wrapped by the refusal of input that is past a limit.
	ErrLimit = format.ErrLimit
	// ErrUnknownLabel is wrapped when a post's stance or a thread's label is none of the classes.
	ErrUnknownLabel = format.ErrUnknownLabel
)

// Corpus is what an input holds: its Threads, the counts of Repairs and of what was Skipped, by reason,
// Warnings, and Notes on what was chosen on the user's behalf.
type Corpus = format.Corpus

// Table shows the header and the first rows of a table, and which column holds each field.
type Table = format.Preview

// ColumnsError is wrapped where only the user can tell a table's columns apart. It has the Table, a Question,
// and the Readings that are possible, each a value for Options.Columns.
type ColumnsError = format.ColumnsError

// IsPostLink reports whether an address has the form of a Bluesky or Mastodon post's.
func IsPostLink(address string) bool { return link.IsPostLink(address) }

// Read reads files, folders, archives, the addresses of Bluesky and Mastodon
// posts, and "-", which is standard input, as one input: a side file joins its
// corpus wherever it stands among the paths.
// Threads of exports come in the order of their first post, then those of the
// research corpora by corpus, split and id.
func Read(ctx context.Context, paths ...string) (*Corpus, error) {
	return Options{}.Read(ctx, paths...)
}

// Stream is Read that hands each thread to visit and keeps none. Threads come when the whole
// input is read, since one may go on at any line. Those of a large input wait under $TMPDIR.
func Stream(ctx context.Context, paths []string, visit func(thread.Thread) error) (*Corpus, error) {
	return Options{}.Stream(ctx, paths, visit)
}

// Parse is Read for one upload, which may unpack to maxUnpacked bytes. The name
// is only a label: no file is opened and no address fetched.
func Parse(ctx context.Context, name string, content io.Reader, maxUnpacked int64) (*Corpus, error) {
	return Options{}.Parse(ctx, name, content, maxUnpacked)
}

// Row is one of any table: it has a Place, a Header, and Get for its cells.
type Row = table.Row

// EachRow hands visit the rows of the tables at a path, whatever they hold: CSV, Excel, Parquet or JSON records.
func EachRow(ctx context.Context, path string, visit func(Row) error) error {
	return walk(format.NewInput(ctx, format.Options{}, table.RowFormats(visit)), []string{path})
}

func readPaths(in *format.Input, paths []string) (*Corpus, error) {
	if err := walk(in, paths); err != nil {
		return nil, err
	}
	return in.Finish(strings.Join(paths, ", "))
}

func walk(in *format.Input, paths []string) error {
	workingFolder, err := os.Getwd()
	if err := cmp.Or(err, table.CheckColumns(in.Options.Columns)); err != nil {
		return err
	}
	for i, path := range paths {
		switch {
		case slices.Contains(paths[:i], path):
		case format.IsLink(path):
			err = link.Read(in, nil, path)
		case path == "-":
			const name = "standard input"
			err = archive.WalkReader(in.Ctx, name, os.Stdin, archive.MaxSize, in.FilesOf(name, ""))
		default:
			visit := in.FilesOf(filepath.ToSlash(path), filepath.ToSlash(workingFolder))
			err = archive.Walk(in.Ctx, path, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newInput has the table of formats. They are tried in this order.
func (o Options) newInput(ctx context.Context) *format.Input {
	chats := []format.Format{pasted.WhatsApp{}, pasted.Discord{}}
	formats := slices.Concat(research.Formats(), platform.Formats(), chats, table.Formats(o.Columns))
	return format.NewInput(ctx, format.Options(o), append(formats, pasted.TypedText{}))
}
