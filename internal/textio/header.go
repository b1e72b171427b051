package textio

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

const (
	separators = ",;\t|"
	// TopRows is how far down a table may start, below titles and notes.
	TopRows = 30
	// NoSeparator is that of a table with one column.
	NoSeparator = '\x1f'
)

// Dialect is how a file writes its cells.
type Dialect struct {
	Separator rune
	Spaced    bool // a blank follows each separator
	// OneLine says that no cell spans lines, so that a quotation mark may open one as part of its text.
	OneLine bool
}

// Header is a table's first row.
type Header struct {
	Dialect
	Line  int // from 1
	Cells []string
}

func topLines(head []byte) []string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(head))
	lines := strings.SplitN(text, "\n", TopRows+1)
	return lines[:min(len(lines), TopRows)]
}

func headerOf(line string, number int, separator rune) Header {
	d := Dialect{Separator: separator, Spaced: separator != '\t' && strings.Contains(line, string(separator)+" ")}
	return Header{Dialect: d, Line: number, Cells: d.split(line)}
}

// FindHeader returns the first of the top rows with the highest score above 0, under any separator.
func FindHeader(head []byte, score func(cells []string) int) (Header, bool) {
	var found Header
	best := 0
	for i, line := range topLines(head) {
		for _, separator := range separators {
			if !strings.ContainsRune(line, separator) {
				continue
			}
			h := headerOf(line, i+1, separator)
			if points := score(h.Cells); points > best {
				found, best = h, points
			}
		}
	}
	return found, best > 0
}

// GuessHeader finds a header by shape alone: the first of the top rows that is as
// wide as most below it. Where there is none, the first row heads one column.
// It also returns how many of the rows below agree with it in width, and how many do not.
func GuessHeader(head []byte) (found Header, alike, unlike int) {
	lines := topLines(head)
	for _, separator := range separators {
		for i, line := range lines {
			h := headerOf(line, i+1, separator)
			if filled(h.Cells) < 2 {
				continue
			}
			same, other := h.Compare(head)
			if same > 2*other && same > alike {
				found, alike, unlike = h, same, other
			}
			if same > 2*other || i > 5 {
				break
			}
		}
	}
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if alike == 0 && first >= 0 {
		found = headerOf(lines[first], first+1, NoSeparator)
	}
	return found, alike, unlike
}

// Compare counts the top rows below the header that are as wide as it, and those that are not.
func (h Header) Compare(head []byte) (alike, unlike int) {
	rows := h.Rows(LineFeeds(strings.NewReader(string(head))), h.Line, len(head))
	for alike+unlike < TopRows {
		cells, _, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF):
			return alike, unlike
		case len(cells) == len(h.Cells):
			alike++
		default:
			unlike++
		}
	}
	return alike, unlike
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// IsEmpty reports whether no cell of a row holds more than space.
func IsEmpty(cells []string) bool { return filled(cells) == 0 }

// split reads one line, whose quotation marks need not be CSV's.
func (d Dialect) split(line string) []string {
	if d.OneLine || !strings.Contains(line, `"`) {
		cells := strings.Split(line, string(d.Separator))
		for i, cell := range cells {
			if d.Spaced {
				cell = strings.TrimLeft(cell, " ")
			}
			cells[i] = unquote(cell)
		}
		return cells
	}
	records := d.records(strings.NewReader(line))
	records.LazyQuotes = true
	cells, _ := records.Read() // with lazy quotes, one line cannot be broken
	return cells
}

func (d Dialect) records(content io.Reader) *csv.Reader {
	records := csv.NewReader(content)
	records.Comma, records.TrimLeadingSpace, records.FieldsPerRecord = d.Separator, d.Spaced, -1
	return records
}

// unquote undoes a spreadsheet's quoting, and leaves any other cell as it is.
func unquote(cell string) string {
	inner, opens := strings.CutPrefix(cell, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return cell
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}
