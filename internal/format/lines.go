package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"hearsay/internal/textio"
)

// withLineFeeds mends the bare CR with which Excel for the Mac ends its lines.
func withLineFeeds(content *bufio.Reader) io.Reader {
	head, _ := content.Peek(HeadSize)
	if line, _, _ := bytes.Cut(head, []byte("\n")); bytes.Contains(bytes.TrimRight(line, "\r"), []byte("\r")) {
		return textio.LineFeeds(content)
	}
	return content
}

// EachCSVRow hands read each row below the header that is not empty, or else why it is broken.
func EachCSVRow(h textio.Header, content *bufio.Reader, read func(line int, cells []string, err error) error) error {
	rows := h.Rows(withLineFeeds(content), h.Line, MaxRowSize)
	for last := 0; ; {
		cells, line, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && (line == last || !errors.Is(err, textio.ErrBrokenRow) && !errors.Is(err, ErrLimit)):
			return err
		}
		if err := read(line, cells, err); err != nil {
			return err
		}
		last = line
	}
}

// One is 1 for true and 0 for false.
func One(fits bool) int {
	if fits {
		return 1
	}
	return 0
}

// EachLine hands read the lines that are not blank, trimmed.
func (in *Input) EachLine(p Piece, read func(line string) error) error {
	lines := bufio.NewScanner(withLineFeeds(p.Content))
	lines.Buffer(nil, MaxRowSize)
	for p.Line = 1; lines.Scan(); p.Line++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := in.Bad(p.Place, "line", read(string(line))); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", p.Line, textio.TooLarge(MaxRowSize))
	}
	return lines.Err()
}
