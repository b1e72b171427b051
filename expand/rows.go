package expand

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// layout says where the rows of a set hold what.
type layout struct {
	origin      string
	headed      bool
	text, label int // columns
	stances     map[string]string
	clean       func(text string) string // nil where the text needs none
}

// tables holds, for each set that is a table, the test of its first row. The
// row is trimmed and in lower case.
var tables = []func(first []string) (layout, bool){semEvalLayout, emergentLayout, sentiment140Layout}

// maxTitleLines is how far down a table may start.
const maxTitleLines = 10

// table is a layout as one file has it.
type table struct {
	layout
	separator rune
	start     int // the lines before its first row
	width     int
}

func findTable(head []byte) (table, bool) {
	lines := strings.SplitN(string(head), "\n", maxTitleLines+2)
	for start, line := range lines[:min(len(lines), maxTitleLines+1)] {
		for _, separator := range ",\t;" {
			if !strings.ContainsRune(line, separator) {
				continue
			}
			first, _, err := newRows(bufio.NewReader(strings.NewReader(strings.ToLower(line))), separator)()
			if err != nil {
				continue
			}
			for i := range first {
				first[i] = strings.TrimSpace(first[i])
			}
			for _, recognise := range tables {
				if found, ok := recognise(first); ok {
					return table{layout: found, separator: separator, start: start, width: len(first)}, true
				}
			}
		}
	}
	return table{}, false
}

func (c *collector) readTable(head []byte, text *textReader) error {
	t, found := findTable(head)
	if !found {
		c.skip(otherFile)
		return nil
	}
	above := t.start
	if t.headed {
		above++
	}
	for i := range above {
		line, err := c.buffer.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
		if i < t.start && strings.TrimSpace(line) != "" {
			c.skip(aboveTable)
		}
	}
	next := newRows(c.buffer, t.separator)
	for {
		text.startRecord()
		row, line, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.addRow(t, row)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", above+line, err)
		}
	}
}

func (c *collector) addRow(t table, row []string) error {
	filled := func(field string) bool { return strings.TrimSpace(field) != "" }
	if !slices.ContainsFunc(row, filled) {
		return nil
	}
	if len(row) <= max(t.text, t.label) || len(row) > t.width && slices.ContainsFunc(row[t.width:], filled) {
		return fmt.Errorf("the row has %d fields, and this %s table has %d", len(row), t.origin, t.width)
	}
	text := strings.Clone(row[t.text]) // or a kept text would hold its whole line in memory
	if t.clean != nil {
		text = t.clean(text)
	}
	return c.addStatement(t.origin, t.stances[strings.ToLower(strings.TrimSpace(row[t.label]))], text)
}

// rows returns a table's next row and the line on which it starts, or io.EOF.
type rows func() (row []string, line int, err error)

func newRows(content *bufio.Reader, separator rune) rows {
	if separator == '\t' {
		return tabRows(content)
	}
	records := csv.NewReader(content)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, true
	line := 0
	return func() ([]string, int, error) {
		row, err := records.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, broken.StartLine, broken.Err
		}
		if err != nil {
			return nil, line + 1, err
		}
		line, _ = records.FieldPos(0)
		return row, line, nil
	}
}

// tabRows is no CSV reader, because a quotation mark in SemEval's text files
// is part of the tweet even where it opens one.
func tabRows(content *bufio.Reader) rows {
	line := 0
	return func() ([]string, int, error) {
		line++
		text, err := content.ReadString('\n')
		if err != nil && (text == "" || !errors.Is(err, io.EOF)) {
			return nil, line, err
		}
		row := strings.Split(strings.TrimSuffix(text, "\n"), "\t")
		for i, field := range row {
			row[i] = unquote(field)
		}
		return row, line, nil
	}
}

// unquote undoes a spreadsheet's quoting, and leaves any other field as it is.
func unquote(field string) string {
	inner, opens := strings.CutPrefix(field, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return field
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}
