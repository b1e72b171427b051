package format

import (
	"fmt"
	"strings"
)

// Preview shows a table, and how it is read, to someone who may choose otherwise.
type Preview struct {
	File   string     `json:"file"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"` // the first few, with long cells cut
	// Columns names the column of each field that has one, as Options.Columns does.
	Columns map[string]string `json:"columns"`
}

// NewPreview shows the first rows of a table.
func NewPreview(f *File, t *Table, columns map[string]string) Preview {
	const shown = 8
	p := Preview{File: f.Name, Header: t.Names(), Columns: columns}
	for row := range min(t.Len(), shown) {
		cells := t.Row(row)
		for i, cell := range cells {
			cells[i] = fmt.Sprintf("%.300s", cell)
		}
		p.Rows = append(p.Rows, cells)
	}
	return p
}

// ColumnsError is the error of a table whose columns only the user can tell apart.
type ColumnsError struct {
	// Table has the best guess.
	Table Preview
	// Question is a whole sentence, and names no flag.
	Question string
	// Readings are values of Options.Columns that work. There are none where no column holds text.
	Readings []map[string]string
	// Message is for the command line.
	Message string
}

func (e *ColumnsError) Error() string { return e.Message }

// Unwrap makes a table with no text a file in no known format.
func (e *ColumnsError) Unwrap() error {
	if len(e.Readings) == 0 {
		return ErrUnknownFormat
	}
	return nil
}

// Quoted lists names for a message.
func Quoted(names []string) string {
	const shown = 40
	var all []string
	for _, name := range names[:min(len(names), shown)] {
		all = append(all, fmt.Sprintf("%.40q", name))
	}
	if len(names) > shown {
		all = append(all, "and more")
	}
	return strings.Join(all, ", ")
}
