package table

import (
	"slices"

	"hearsay/internal/format"
)

// Row is one of any table, whatever it holds.
type Row struct {
	// Place names the file and the line.
	Place  string
	Header []string
	table  *format.Table
	row    int
}

// Get returns the first filled cell among the columns with these names, in any spelling.
func (r Row) Get(names ...string) string {
	for _, name := range names {
		if cell := r.table.Cell(r.row, format.ColumnKey(name)); cell.Present() != "" {
			return cell.Trimmed()
		}
	}
	return ""
}

// RowFormats returns the readers that hand the rows of every table to visit, and look for no threads.
func RowFormats(visit func(Row) error) []format.Format {
	names := newVocabulary(nil)
	return []format.Format{flatRecords{}, rowVisitor(visit), excelFile{names}, parquetFile{}, jsonFile{names},
		csvFile{names}}
}

type rowVisitor func(Row) error

func (rowVisitor) Matches(p format.Piece) bool { return p.Table != nil }

func (visit rowVisitor) Read(in *format.Input, p format.Piece) error {
	// One record with a list of records, and no prose, is a wrapper.
	if m := newMapping(p.Table, p.File, nil); m.Records && m.Len() == 1 &&
		!slices.ContainsFunc(m.columns, (*column).isProse) {
		lists := ranked(m.free(func(c *column) bool { return c.kind == nested && c.all(holdsRecords) }),
			func(c *column) int { return int(c.length) })
		if len(lists) > 0 {
			p.Table = m.NewList()
			m.addList(p.Table, lists[0].Column, 0)
		}
	}
	header := p.Table.Names()
	for row := range p.Table.Len() {
		at := p.AtLine(p.Table.Line(row))
		if err := in.Bad(at, "row", p.Table.Bad[row]); err != nil {
			return err
		} else if err := visit(Row{at.String(), header, p.Table, row}); err != nil {
			return format.Placed(err)
		}
	}
	return nil
}
