package corpus

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

var (
	idColumns       = []string{"thread_id", "id", "parent_id"}
	requiredColumns = []string{"thread_id", "id", "parent_id", "text"}

	nameBreaks = strings.NewReplacer(" ", "_", "-", "_")
	lineEnd    = regexp.MustCompile(`\r\n?|\n`)
	// A writer guards with an apostrophe what a spreadsheet would take for a
	// formula, and an id that it would round.
	guardedFormula = regexp.MustCompile(`^'+[=+\-@\t\r]`)
	guardedNumber  = regexp.MustCompile(`^'\d+$`)
	roundedID      = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	floatID        = regexp.MustCompile(`^\d{1,15}[.,]0$`)
)

// header is the row of a CSV that names its columns. A title may stand above it.
type header struct {
	line      int // from 1
	separator rune
	spaced    bool // a blank follows each separator
	columns   map[string]int
	width     int
	missing   []string
}

// findHeader returns the first of the top rows that lacks at most one column.
func findHeader(head []byte) (header, bool) {
	return findRow(head, func(h header) bool { return len(h.missing) <= 1 })
}

func findRow(head []byte, fits func(header) bool) (header, bool) {
	const topRows = 30
	lines := lineEnd.Split(string(head), topRows+1)
	for i, line := range lines[:min(len(lines), topRows)] {
		for _, separator := range ",;\t|" {
			if h := parseHeader(line, separator); fits(h) {
				h.line = i + 1
				return h, true
			}
		}
	}
	return header{}, false
}

func parseHeader(line string, separator rune) header {
	h := header{separator: separator, columns: map[string]int{}}
	h.spaced = separator != '\t' && strings.Contains(line, string(separator)+" ")
	cells, _ := h.rows(strings.NewReader(line)).Read() // a broken line is no header
	h.width = len(cells)
	for place, cell := range slices.Backward(cells) {
		h.columns[strings.ToLower(nameBreaks.Replace(strings.TrimSpace(cell)))] = place
	}
	for _, name := range requiredColumns {
		if _, found := h.columns[name]; !found {
			h.missing = append(h.missing, name)
		}
	}
	return h
}

func (h header) rows(content io.Reader) *csv.Reader {
	rows := csv.NewReader(content)
	rows.Comma, rows.TrimLeadingSpace, rows.FieldsPerRecord, rows.ReuseRecord = h.separator, h.spaced, -1, true
	return rows
}

// isCSV lets a table that lacks a column pass only where the user meant it to be
// read, so that the error can name the column.
func isCSV(f file, head []byte) bool {
	if !bytes.Contains(bytes.ToLower(head), []byte("id")) {
		return false
	}
	h, found := findHeader(head)
	return found && (len(h.missing) == 0 || f.named || strings.EqualFold(path.Ext(f.path), ".csv"))
}

func (r *reader) readCSV(f file, content *bufio.Reader) error {
	head, _ := content.Peek(headSize)
	h, found := findHeader(head)
	if !found {
		return errUnknownFormat
	}
	if len(h.missing) > 0 {
		return fmt.Errorf("line %d: the column %s is missing", h.line, h.missing[0])
	}
	return h.eachRow(content, func(cells []string) error { return r.readRow(f, h, cells) })
}

// eachRow hands read the rows below the header that are not empty.
func (h header) eachRow(content *bufio.Reader, read func(cells []string) error) error {
	guard := &recordGuard{source: withLineFeeds(content), limit: maxRowSize}
	rows := h.rows(guard)
	for {
		cells, err := rows.Read()
		guard.pending = 0
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isBroken && broken.Line <= h.line:
			continue
		case isBroken:
			return fmt.Errorf("line %d: broken CSV: %w; put the cell in quotes, and double the quotes inside it", broken.StartLine, broken.Err)
		case err != nil:
			return fmt.Errorf("line %d: %w", guard.newlines+1, err)
		}
		if line, _ := rows.FieldPos(0); line > h.line && !isEmptyRow(cells) {
			if err := read(cells); err != nil {
				return fmt.Errorf("line %d: %w", line, err)
			}
		}
	}
}

// withLineFeeds mends the bare CR with which Excel for the Mac ends its lines.
func withLineFeeds(content *bufio.Reader) io.Reader {
	head, _ := content.Peek(headSize)
	if line, _, _ := bytes.Cut(head, []byte("\n")); bytes.Contains(bytes.TrimRight(line, "\r"), []byte("\r")) {
		return transform.NewReader(content, runes.Map(crToLF))
	}
	return content
}

func crToLF(c rune) rune {
	if c == '\r' {
		return '\n'
	}
	return c
}

func isEmptyRow(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (r *reader) readRow(f file, h header, cells []string) error {
	switch {
	case slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }):
		return errNotUTF8
	case len(cells) > h.width && !isEmptyRow(cells[h.width:]):
		return fmt.Errorf("the row has %d cells and the header %d; put a text with %q in quotes", len(cells), h.width, h.separator)
	case slices.ContainsFunc(requiredColumns, func(name string) bool { return h.columns[name] >= len(cells) }):
		return fmt.Errorf("the row has only %d of the header's %d cells", len(cells), h.width)
	}
	cell := func(column string) scalar {
		if place, found := h.columns[column]; found && place < len(cells) {
			return unguard(cells[place])
		}
		return ""
	}
	var ids [3]scalar
	for i, column := range idColumns {
		id, err := cellID(column, cell(column))
		if err != nil {
			return err
		}
		ids[i] = scalar(id)
	}
	if ids[0] == "" {
		return errors.New("the row has no thread_id")
	}
	return r.addOwn(r.open(f.path, string(ids[0])), ownThread{
		Label: cell("label"), Event: cell("event"), Split: cell("split"), Platform: cell("platform"),
		Corpus: cell("corpus"), Claim: cell("claim"),
		Posts: list[ownPost]{{ID: ids[1], Parent: ids[2], Text: new(cell("text")), Time: cell("time"), Stance: cell("stance"), Author: cell("author"), Basis: cell("basis")}},
	})
}

// cellID undoes what a spreadsheet does to an id, where that can be undone.
func cellID(column string, cell scalar) (string, error) {
	id := cell.trimmed()
	switch {
	case roundedID.MatchString(id):
		return "", fmt.Errorf("the %s %s was rounded by a spreadsheet, and its digits are lost; import the column as text, or put an apostrophe before each id", column, id)
	case guardedNumber.MatchString(id):
		return id[1:], nil
	case floatID.MatchString(id): // pandas makes floats of a column with an empty cell
		return id[:len(id)-2], nil
	}
	return id, nil
}

func unguard(cell string) scalar {
	if guardedFormula.MatchString(cell) {
		return scalar(cell[1:])
	}
	return scalar(cell)
}
