package corpus

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"hearsay/internal/archive"
	"hearsay/thread"
)

const (
	maxPosts         = 100_000   // in a thread
	maxPostLength    = 100_000   // characters
	maxRecordSize    = 64 << 20  // bytes in a JSON value or a server's answer
	maxRowSize       = 4 << 20   // bytes in a row of a table
	maxRecordObjects = 1_000_000 // in a JSON value, as each takes far more memory than its two bytes
	maxCascade       = 500_000   // nodes
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = archive.ErrLimit

var errTooManyPosts = fmt.Errorf("%w: a thread has more than %d posts", ErrLimit, maxPosts)

func tooLarge(limit int) error {
	return fmt.Errorf("%w: a record is larger than %d MiB", ErrLimit, limit>>20)
}

func checkLength(post thread.Post) error {
	if len(post.Text) > maxPostLength && utf8.RuneCountInString(post.Text) > maxPostLength {
		return fmt.Errorf("%w: post %.60q is longer than %d characters", ErrLimit, post.ID, maxPostLength)
	}
	return nil
}

// recordGuard stops a parser that would buffer one record without end. Its user
// zeroes pending after each record.
type recordGuard struct {
	source   io.Reader
	limit    int
	pending  int
	newlines int
}

func (g *recordGuard) Read(p []byte) (int, error) {
	if g.pending > g.limit {
		return 0, tooLarge(g.limit)
	}
	n, err := g.source.Read(p[:min(len(p), headSize)])
	g.pending += n
	g.newlines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}
