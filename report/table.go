package report

import (
	"io"
	"regexp"
	"strings"
)

// figureCell matches what is set flush right: a number with its interval or unit, or a dash for none.
var figureCell = regexp.MustCompile(`^(\[?[-+]?[0-9][-+0-9.,%±–e \[\]()]*|[-–]?)$`)

// Table writes rows in aligned columns, numbers flush right. The header may be nil.
func Table(w io.Writer, header []string, rows [][]string) error {
	_, err := io.WriteString(w, grid{header, rows}.String())
	return err
}

// grid is a table's content, for the terminal or a page.
type grid struct {
	Header []string
	Rows   [][]string
}

func (g grid) String() string {
	var widths []int
	var words []bool
	var lines [][]string
	for r, row := range append([][]string{g.Header}, g.Rows...) {
		line := make([]string, len(row))
		for c, cell := range row {
			if c == len(widths) {
				widths, words = append(widths, 0), append(words, false)
			}
			line[c] = Plain(cell)
			widths[c] = max(widths[c], cells.StringWidth(line[c]))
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
				line[c] = cells.FillRight(cell, widths[c])
			} else {
				line[c] = cells.FillLeft(cell, widths[c])
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
	return out.String()
}

// sheet gathers paragraphs and tables, to be written with a blank line between them.
type sheet []string

func (s *sheet) text(lines ...string) {
	var block strings.Builder
	for _, line := range lines {
		block.WriteString(Plain(line) + "\n")
	}
	if block.Len() > 0 {
		*s = append(*s, block.String())
	}
}

func (s *sheet) table(g grid) {
	if len(g.Rows) > 0 {
		*s = append(*s, g.String())
	}
}

func (s *sheet) write(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(*s, "\n"))
	return err
}
