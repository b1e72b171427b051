package format

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/thread"
)

// Account keeps what reading repaired, skipped and must warn of.
type Account struct {
	Corpus
	SkipBad bool
	said    map[string]bool

	links      map[*File]*linkCount
	sourceless int // threads
	renamed    int
	renaming   string // the first

	// The stances and the labels that a saved reading has, and no person gave.
	guessedStances, GuessedLabels int
}

// linkCount is how well the replies of one file found their parents.
type linkCount struct {
	replies, lost int
	cause         string
}

func newAccount(skipBad bool) Account {
	return Account{
		Corpus:  Corpus{Repairs: map[string]int{}, Skipped: map[string]int{}},
		SkipBad: skipBad, said: map[string]bool{}, links: map[*File]*linkCount{},
	}
}

// Warn says each warning once.
func (a *Account) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !a.said[warning] {
		a.Warnings, a.said[warning] = append(a.Warnings, warning), true
	}
}

// placedError is an error that names its place.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

// Bad deals with the error, if any, of one record, row, thread or file. It is
// counted where bad ones are skipped, and is returned with its place otherwise.
func (a *Account) Bad(at Place, what string, err error) error {
	if _, placed := errors.AsType[placedError](err); placed || err == nil {
		return err
	}
	if !a.SkipBad {
		hint := "; --skip-bad leaves the " + what + " out and goes on"
		if what == "file" && at.Named {
			hint = ""
		}
		return placedError{fmt.Errorf("%s: %w%s", at, err, hint)}
	}
	switch {
	case errors.Is(err, ErrLimit):
		a.Skipped[what+" past a limit"]++
	case errors.Is(err, errBrokenJSON):
		a.Skipped[what+" of broken JSON"]++
	case errors.Is(err, ErrNotUTF8):
		a.Skipped[what+" that is not UTF-8"]++
	default:
		a.Skipped["bad "+what]++
	}
	a.Warn("skipped %s: %v", at, err)
	switch what {
	case "row", "record":
		at.lost++
	case restOfFile:
		at.Doubt("The file is broken partway, and what follows was left out.")
	}
	return nil
}

const restOfFile = "rest of the file"

// BadRow is Bad for a row whose thread is known, unless d is nil.
func (a *Account) BadRow(d *Pooled, at Place, err error) error {
	if failure := a.Bad(at, "row", err); failure != nil || err == nil || d == nil {
		return failure
	}
	at.lost--
	d.LeftOut.Skipped++
	return nil
}

// takeLosses gives a thread what is known only of its files.
func (d *Pooled) takeLosses() {
	unplaced := 0
	for _, f := range d.files {
		d.LeftOut.Warnings = Distinct(append(d.LeftOut.Warnings, f.doubts...))
		if !d.Whole && f.threads == 1 {
			d.LeftOut.Skipped += f.lost
		} else if !d.Whole {
			unplaced += f.lost
		}
	}
	if unplaced > 0 {
		d.LeftOut.Warnings = append(d.LeftOut.Warnings,
			fmt.Sprintf("Rows of the input that could not be read (%d) may belong to this thread.", unplaced))
	}
}

// countLinks looks at a thread before its repair.
func (a *Account) countLinks(d *Pooled) {
	links := cmp.Or(a.links[d.At.File], &linkCount{})
	a.links[d.At.File] = links
	for _, post := range d.Posts {
		if post.ID == d.SourceID || post.Parent == "" {
			continue
		}
		links.replies++
		// Nothing but the parent's own id says that a guessed source is one.
		if !d.Has(post.Parent) && (post.Parent != d.SourceID || d.guessed && len(d.Posts) == 1) {
			d.LeftOut.Orphans += One(post.Parent != d.SourceID)
			if links.lost++; links.cause == "" {
				links.cause = likelyCause(post.Parent, d.Posts)
			}
		}
	}
}

func likelyCause(parent string, posts []thread.Post) string {
	for _, post := range posts {
		long, short := strings.ToLower(parent), strings.ToLower(post.ID)
		if len(long) < len(short) {
			long, short = short, long
		}
		rest := strings.TrimSuffix(long, short)
		switch {
		case strings.EqualFold(strings.TrimPrefix(post.Author, "@"), strings.TrimPrefix(parent, "@")):
			return fmt.Sprintf("a parent such as %.60q is an author's name, not a post's id; choose another column", parent)
		case rest == "" || rest != long && strings.ContainsAny(rest[len(rest)-1:], "_-:/#0"):
			return fmt.Sprintf("parents and ids are written differently, such as %.60q and %.60q", parent, post.ID)
		}
	}
	if len(parent) > 15 && Digits.MatchString(parent) && strings.HasSuffix(parent, "000") {
		return fmt.Sprintf("a spreadsheet has rounded them, such as %.60q; import the column as text", parent)
	}
	return fmt.Sprintf("posts such as %.60q were deleted or not collected, or the parents are not ids of posts", parent)
}

func (a *Account) warnOfTrees() {
	const many = 0.2
	for _, f := range slices.SortedFunc(maps.Keys(a.links), func(a, b *File) int { return a.index - b.index }) {
		links := a.links[f]
		if share := float64(links.lost) / float64(links.replies); links.lost > 1 && share >= many {
			a.Warn("%s: the parents of %d of %d replies (%.0f%%) are not found, so the tree is flatter than it was; likely %s",
				f.Name, links.lost, links.replies, 100*share, links.cause)
		}
	}
	if a.sourceless > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf(
			"threads without their source: %d; add the file of posts, or give predict the text with --claim", a.sourceless))
	}
	if a.renamed > 0 {
		a.Warn("threads that share an id are kept apart under new ids (%d): %s", a.renamed, a.renaming)
	}
}

// Count leaves no reason in the table that has nothing to show.
func Count(counts map[string]int, reason string, n int) {
	if n > 0 {
		counts[reason] += n
	}
}

func describeSkipped(skipped map[string]int) string {
	if len(skipped) == 0 {
		return ""
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		parts = append(parts, fmt.Sprintf("%s: %d", reason, skipped[reason]))
	}
	return " (skipped " + strings.Join(parts, "; ") + ")"
}

// Reasons in Corpus.Skipped that several readers give.
const (
	SkippedAdvert  = "advertisement or suggested post"
	SkippedRetweet = "retweet"
	SkippedNotice  = "service message"
	SkippedStance  = "stance of a post that is not in the input"
)

// Placed marks an error that names its place, and that no option skips.
func Placed(err error) error { return placedError{err} }
