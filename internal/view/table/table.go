// Package table writes tables for the terminal, and as Markdown, LaTeX and CSV.
package table

import (
	"io"
	"regexp"
	"strings"

	"hearsay/internal/view/plain"
)

// figureCell matches what is set flush right: a number with its interval or unit, or a dash for none.
var figureCell = regexp.MustCompile(`^(\[?[-+]?[0-9][-+0-9.,%±–e \[\]()]*|[-–]?)$`)

// Write writes rows in aligned columns, numbers flush right. The header may be nil.
func Write(w io.Writer, header []string, rows [][]string) error {
	_, err := io.WriteString(w, Grid{header, rows}.String())
	return err
}

// Grid is a table's content, for the terminal or a page.
type Grid struct {
	Header []string
	Rows   [][]string
}

func (g Grid) String() string {
	var widths []int
	var words []bool
	var lines [][]string
	for r, row := range append([][]string{g.Header}, g.Rows...) {
		line := make([]string, len(row))
		for c, cell := range row {
			if c == len(widths) {
				widths, words = append(widths, 0), append(words, false)
			}
			line[c] = plain.Line(cell)
			widths[c] = max(widths[c], plain.Cells.StringWidth(line[c]))
			words[c] = words[c] || r > 0 && !figureCell.MatchString(cell)
		}
		if r > 0 || len(g.Header) > 0 {
			lines = append(lines, line)
		}
	}
	var out strings.Builder
	for _, line := range lines {
		for c, cell := range line {
			if words[c] {
				line[c] = plain.Cells.FillRight(cell, widths[c])
			} else {
				line[c] = plain.Cells.FillLeft(cell, widths[c])
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
	return out.String()
}

// Sheet gathers paragraphs and tables, to be written with a blank line between them.
type Sheet []string

// Text adds a paragraph, unless it has no lines.
func (s *Sheet) Text(lines ...string) {
	var block strings.Builder
	for _, line := range lines {
		block.WriteString(plain.Line(line) + "\n")
	}
	if block.Len() > 0 {
		*s = append(*s, block.String())
	}
}

// Table adds a table, unless it has no rows.
func (s *Sheet) Table(g Grid) {
	if len(g.Rows) > 0 {
		*s = append(*s, g.String())
	}
}

// Write writes all that was added.
func (s *Sheet) Write(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(*s, "\n"))
	return err
}
