// Package corpus reads threads from the research corpora, from the platforms'
// exports and from links, and divides them into folds. Formats are told apart
// by content.
package corpus

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/archive"
	"hearsay/thread"
)

// The values of Thread.Corpus.
const (
	RumourEval = "rumoureval"
	PHEME      = "pheme"
	Twitter15  = "twitter15"
	Twitter16  = "twitter16"
)

// The values of Thread.Platform.
const (
	twitter  = "twitter"
	reddit   = "reddit"
	bluesky  = "bluesky"
	mastodon = "mastodon"
	youtube  = "youtube"
)

// ErrNoThreads is wrapped when nothing in the input is a thread, or when a file
// that was named by itself is in no known format.
var ErrNoThreads = errors.New("no threads")

// Corpus is what an input holds, with an account of what reading it took.
type Corpus struct {
	Threads  []thread.Thread
	Repairs  map[string]int // by reason
	Skipped  map[string]int // by reason
	Warnings []string
	// Notes say what was chosen on the user's behalf, such as which column is the text.
	Notes []string
}

// Read reads files, folders, archives, the addresses of Bluesky and Mastodon
// posts, and "-", which is standard input, as one input: a side file joins its
// corpus wherever it stands among the paths.
// Threads of exports come in the order of their first post, then those of the
// research corpora by corpus, split and id.
func Read(ctx context.Context, paths ...string) (*Corpus, error) {
	return Options{}.Read(ctx, paths...)
}

// Stream is Read that hands each thread to visit and keeps none. Where a record
// is a whole thread (our JSON Lines, Bluesky, Reddit listings), it holds only
// the latest few thousand posts. Other formats may scatter a thread over the
// input, so their threads come at the end; a large Reddit dump waits under $TMPDIR.
func Stream(ctx context.Context, paths []string, visit func(thread.Thread) error) (*Corpus, error) {
	return Options{}.Stream(ctx, paths, visit)
}

// Parse is Read for one upload, which may unpack to maxUnpacked bytes. The name
// is only a label: no file is opened and no address fetched.
func Parse(ctx context.Context, name string, content io.Reader, maxUnpacked int64) (*Corpus, error) {
	return Options{}.Parse(ctx, name, content, maxUnpacked)
}

func (in *input) readPaths(paths []string) (*Corpus, error) {
	workingFolder, err := os.Getwd()
	if err := cmp.Or(err, checkColumns(in.options.Columns)); err != nil {
		return nil, err
	}
	for i, path := range paths {
		switch {
		case slices.Contains(paths[:i], path):
		case isLink(path):
			err = fetcher{in: in}.read(path)
		case path == "-":
			const name = "standard input"
			err = archive.WalkReader(in.ctx, name, os.Stdin, archive.MaxSize, in.filesOf(name, ""))
		default:
			visit := in.filesOf(filepath.ToSlash(path), filepath.ToSlash(workingFolder))
			err = archive.Walk(in.ctx, path, visit)
		}
		if err != nil {
			return nil, err
		}
	}
	return in.finish(strings.Join(paths, ", "))
}
