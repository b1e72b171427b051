package expand

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"hearsay/internal/textio"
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

// table is a layout as one file has it.
type table struct {
	layout
	width int
}

func layoutOf(cells []string) (layout, bool) {
	first := make([]string, len(cells))
	for i, cell := range cells {
		first[i] = strings.ToLower(strings.TrimSpace(cell))
	}
	for _, recognise := range tables {
		if found, ok := recognise(first); ok {
			return found, true
		}
	}
	return layout{}, false
}

func (c *collector) readTable(head []byte) error {
	h, found := textio.FindHeader(head, func(cells []string) int {
		if _, known := layoutOf(cells); known {
			return 1
		}
		return 0
	})
	if !found {
		c.skip(otherFile)
		return nil
	}
	t := table{width: len(h.Cells)}
	t.layout, _ = layoutOf(h.Cells)
	for _, line := range strings.SplitN(string(head), "\n", h.Line)[:h.Line-1] {
		if strings.TrimSpace(line) != "" {
			c.skip(aboveTable)
		}
	}
	if !t.headed {
		h.Line--
	}
	// A quotation mark in SemEval's text files is part of the tweet even where it opens one.
	h.OneLine, h.Spaced = h.Separator == '\t', h.Separator != '\t'
	for rows := h.Rows(c.buffer, h.Line, maxRecord); ; {
		row, line, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.addRow(t, row)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (c *collector) addRow(t table, row []string) error {
	if len(row) <= max(t.text, t.label) || len(row) > t.width && !textio.IsEmpty(row[t.width:]) {
		return fmt.Errorf("the row has %d fields, and this %s table has %d", len(row), t.origin, t.width)
	}
	text := strings.Clone(row[t.text]) // or a kept text would hold its whole line in memory
	if t.clean != nil {
		text = t.clean(text)
	}
	return c.addStatement(t.origin, t.stances[strings.ToLower(strings.TrimSpace(row[t.label]))], text)
}
