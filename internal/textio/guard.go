package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = errors.New("past a limit")

// TooLarge is the refusal of a record of more than limit bytes.
func TooLarge(limit int) error {
	return fmt.Errorf("%w: a record is larger than %d MiB", ErrLimit, limit>>20)
}

// Guard stops a parser that would buffer one record without end, and counts its lines.
type Guard struct {
	source                   io.Reader
	again                    []byte // read before the source
	limit, pending, newlines int
}

// NewGuard lets a record have limit bytes.
func NewGuard(source io.Reader, limit int) *Guard { return &Guard{source: source, limit: limit} }

// StartRecord gives the next record the whole of the limit.
func (g *Guard) StartRecord() { g.pending = 0 }

func (g *Guard) Read(p []byte) (n int, err error) {
	if g.pending > g.limit {
		return 0, TooLarge(g.limit)
	}
	if p = p[:min(len(p), 32<<10)]; len(g.again) > 0 {
		n = copy(p, g.again)
		g.again = g.again[n:]
	} else {
		n, err = g.source.Read(p)
	}
	g.pending += n
	g.newlines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// LineBefore returns the line on which the last bytes that were read begin.
func (g *Guard) LineBefore(last ...[]byte) int {
	line := g.newlines + 1
	for _, part := range last {
		line -= bytes.Count(part, []byte("\n"))
	}
	return line
}

// SkipPast takes back the last bytes that were read, and drops everything up to
// the first mark, of which it drops one byte. A new parser can go on from there.
func (g *Guard) SkipPast(last []byte, mark string) error {
	chunk := make([]byte, 4<<10)
	for {
		g.pending = 0
		if at := bytes.Index(last, []byte(mark)); at >= 0 {
			g.newlines -= bytes.Count(last[at+1:], []byte("\n"))
			g.again = slices.Concat(last[at+1:], g.again)
			return nil
		}
		n, err := g.Read(chunk)
		if n == 0 && errors.Is(err, io.EOF) {
			return nil
		} else if n == 0 && err != nil {
			return err
		}
		last = slices.Concat(last[max(len(last)-len(mark)+1, 0):], chunk[:n])
	}
}
