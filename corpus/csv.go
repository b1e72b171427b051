package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/textio"
)

// csvFile is a table as text, with any separator. A title may stand above it.
type csvFile struct{ vocabulary vocabulary }

var tableName = regexp.MustCompile(`(?i)\.(csv|tsv|tab|xlsx|parquet|json|jsonl|ndjson)(\.(gz|zst|bz2|xz))?$`)

func (c csvFile) matches(p piece) bool {
	_, found := c.header(p)
	return found
}

func (c csvFile) header(p piece) (textio.Header, bool) {
	if len(p.head) == 0 || jsonName.MatchString(p.path) && !p.named ||
		p.named && opensMarkup.Match(p.head) {
		return textio.Header{}, false
	}
	head, _ := p.content.Peek(headSize)
	isTable := tableName.MatchString(p.path)
	if h, found := textio.FindHeader(head, c.vocabulary.score); found {
		alike, unlike := h.Compare(head)
		return h, !p.typed || alike > unlike || c.vocabulary.score(h.Cells) == len(h.Cells) && !h.Spaced
	}
	if !isTable && !p.named || bytes.IndexByte(p.head, 0) >= 0 {
		return textio.Header{}, false
	}
	h, alike, unlike := textio.GuessHeader(head)
	if h.Separator == textio.NoSeparator {
		return h, isTable
	}
	return h, isTable || unlike == 0 && looksLikeNames(h, alike)
}

// looksLikeNames tells a header from a sentence with a comma in it.
func looksLikeNames(h textio.Header, rows int) bool {
	isSentence := func(cell string) bool {
		return len(strings.Fields(cell)) > 3 || strings.HasSuffix(cell, ".") && len(cell) > 4 ||
			strings.ContainsAny(cell, "!?")
	}
	return !slices.ContainsFunc(h.Cells, isSentence) &&
		(h.Separator == '\t' || h.Separator == '|' || !h.Spaced && rows > 1)
}

var markdownRule = regexp.MustCompile(`^[ :-]*$`)

func (c csvFile) read(in *input, p piece) error {
	h, _ := c.header(p)
	t := newTable(c.vocabulary, textCells, h.Cells)
	t.load = func() error {
		return eachCSVRow(h, p.content, func(line int, cells []string, err error) error {
			if h.Separator == '|' && h.Spaced { // as Markdown pads its tables
				for i, cell := range cells {
					cells[i] = strings.TrimSpace(cell)
				}
				if err == nil && markdownRule.MatchString(strings.Join(cells, "")) {
					return nil
				}
			}
			if err == nil && len(cells) > len(h.Cells) && !textio.IsEmpty(cells[len(h.Cells):]) {
				err = fmt.Errorf("the row has %d cells and the header %d; put a text with %q in quotes",
					len(cells), len(h.Cells), h.Separator)
			}
			switch {
			case err == nil:
				t.add(line, cells)
			case !in.skipBad:
				return in.bad(place{p.file, line}, "row", err)
			default:
				t.rows = append(t.rows, row{line: line, err: err})
			}
			return in.checkRows(len(t.rows))
		})
	}
	return in.offer(piece{place: p.place, table: t})
}

// eachCSVRow hands read each row below the header that is not empty, or else why it is broken.
func eachCSVRow(h textio.Header, content *bufio.Reader, read func(line int, cells []string, err error) error) error {
	rows := h.Rows(withLineFeeds(content), h.Line, maxRowSize)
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

// withLineFeeds mends the bare CR with which Excel for the Mac ends its lines.
func withLineFeeds(content *bufio.Reader) io.Reader {
	head, _ := content.Peek(headSize)
	if line, _, _ := bytes.Cut(head, []byte("\n")); bytes.Contains(bytes.TrimRight(line, "\r"), []byte("\r")) {
		return textio.LineFeeds(content)
	}
	return content
}

// one is the score of a row that either fits as a header or does not.
func one(fits bool) int {
	if fits {
		return 1
	}
	return 0
}
