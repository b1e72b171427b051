package format

import (
	"errors"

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
	Twitter  = "twitter"
	Reddit   = "reddit"
	Bluesky  = "bluesky"
	Mastodon = "mastodon"
	YouTube  = "youtube"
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
	// Tables shows the first few tables, with the columns that were read.
	Tables []Preview
}

// Options are those of package corpus, which explains them.
type Options struct {
	Columns         map[string]string
	Claim           string
	SkipBad         bool
	Text            bool
	Stances, Labels []string
	Keep            []string
	Separate        bool
}
