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
	maxRecordSize    = 64 << 20  // bytes in a JSON value, a row or a server's answer
	maxRecordObjects = 1_000_000 // in a JSON value, as each takes far more memory than its two bytes
	maxCascade       = 500_000   // nodes
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = archive.ErrLimit

var (
	errTooManyPosts   = fmt.Errorf("%w: a thread has more than %d posts", ErrLimit, maxPosts)
	errRecordTooLarge = fmt.Errorf("%w: a record is larger than %d MiB", ErrLimit, maxRecordSize>>20)
)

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
	pending  int
	newlines int
}

func (g *recordGuard) Read(p []byte) (int, error) {
	if g.pending > maxRecordSize {
		return 0, errRecordTooLarge
	}
	n, err := g.source.Read(p[:min(len(p), headSize)])
	g.pending += n
	g.newlines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}
