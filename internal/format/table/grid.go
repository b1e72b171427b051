package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// grid makes a table of the rows of a CSV or a sheet. Titles and notes may stand above its header, or it may have none.
type grid struct {
	in         *format.Input
	file       *format.File
	vocabulary vocabulary
	separator  rune // of a CSV, whose rows must be as wide as its header
	top        []gridRow
	header     []string
	table      *format.Table
}

type gridRow struct {
	line  int
	cells []string
	err   error
}

func (g *grid) add(r gridRow) error {
	switch {
	case len(r.cells) > format.MaxColumns:
		return fmt.Errorf("row %d: %w: a table has more than %d columns", r.line, format.ErrLimit, format.MaxColumns)
	case r.err == nil && textio.IsEmpty(r.cells):
		return nil
	case g.table == nil:
		if g.top = append(g.top, r); len(g.top) < textio.TopRows {
			return nil
		}
		return g.start()
	case g.repeatsHeader(r.cells):
		g.in.Skipped["repeated header"]++
		return nil
	}
	t := g.table
	row := t.AddRow(r.line)
	if g.separator != 0 && len(r.cells) < len(t.Columns) {
		t.Shorten(row, len(r.cells))
	} else if g.separator != 0 && r.err == nil && !textio.IsEmpty(r.cells[len(t.Columns):]) {
		r.err = fmt.Errorf("the row has %d cells and the header %d; put a text with %q in quotes",
			len(r.cells), len(t.Columns), g.separator)
	}
	for i, cell := range r.cells {
		for g.separator == 0 && cell != "" && i >= len(t.Columns) && len(t.Columns) < format.MaxColumns {
			t.AddColumn("")
		}
		text, err := g.in.Text(g.file, cell)
		if r.err = cmp.Or(r.err, err); i < len(t.Columns) {
			t.Set(t.Columns[i], row, string(format.Unguard(text)))
		}
	}
	if r.err != nil {
		t.Fail(row, r.err)
	}
	return cmp.Or(g.in.CheckSize(t), g.in.Ctx.Err())
}

// start finds the header: the row with the most known names, or else the first that is about as full as any.
func (g *grid) start() error {
	filled := func(r gridRow) int {
		return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return strings.TrimSpace(cell) == "" }))
	}
	fullest := filled(slices.MaxFunc(g.top, func(a, b gridRow) int { return filled(a) - filled(b) }))
	first := slices.IndexFunc(g.top, func(r gridRow) bool { return 3*filled(r) >= 2*fullest })
	known := 0
	for i, r := range g.top {
		if score := g.vocabulary.score(r.cells); score > known && (i <= first || !isData(r.cells)) {
			first, known = i, score
		}
	}
	header := slices.Clone(g.top[first].cells)
	if known == 0 && isData(header) {
		if !g.file.Named {
			return format.ErrUnknownFormat
		}
		first, header = first-1, make([]string, len(header))
	}
	g.header = slices.Clone(header)
	for i := range header {
		header[i], _ = g.in.Text(g.file, header[i])
	}
	g.table = format.NewTable(header)
	for _, r := range g.top[first+1:] {
		if err := g.add(r); err != nil {
			return err
		}
	}
	return nil
}

// repeatsHeader knows where a file was appended to another. With one column, the row may be a post.
func (g *grid) repeatsHeader(cells []string) bool {
	return len(cells) > 1 && slices.EqualFunc(cells, g.header, func(cell, name string) bool {
		return strings.Trim(cell, "\ufeff\"") == name
	})
}

// isData reports whether a row has what no header has. pandas numbers the columns that have no name.
func isData(cells []string) bool {
	for i, cell := range cells {
		isSentence := countWordsIn(cell) >= 7 || countWordsIn(cell) >= 3 && strings.ContainsAny(cell[len(cell)-1:], ".!") ||
			len(cells) == 1 && countWordsIn(cell) >= 3
		if isSentence || isLink(cell) || format.IsDate(format.Scalar(cell)) ||
			isNumber(cell) && cell != strconv.Itoa(i) && (cell != strconv.Itoa(i-1) || cells[0] != "") {
			return true
		}
	}
	return false
}

// offer hands on the table, once all rows are added.
func (g *grid) offer() error {
	if g.table == nil && len(g.top) == 0 {
		return fmt.Errorf("%w: the table is empty", format.ErrUnknownFormat)
	} else if g.table == nil {
		if err := g.start(); err != nil {
			return err
		}
	}
	return g.in.Offer(format.Piece{Place: format.Place{File: g.file}, Table: g.table})
}
