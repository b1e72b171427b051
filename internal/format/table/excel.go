package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// excelFile is a workbook, each of whose visible sheets is a table.
type excelFile struct{ vocabulary format.Vocabulary }

const OldOfficeMagic = "\xd0\xcf\x11\xe0"

// Matches can trust the mark of a zip, since the walk has opened every other.
func (excelFile) Matches(p format.Piece) bool {
	return bytes.HasPrefix(p.Head, []byte("PK\x03\x04")) || bytes.HasPrefix(p.Head, []byte(OldOfficeMagic))
}

func (x excelFile) Read(in *format.Input, p format.Piece) (err error) {
	if bytes.HasPrefix(p.Head, []byte(OldOfficeMagic)) {
		return fmt.Errorf("%w: it is an old Office file, or has a password; save it as .xlsx or CSV", format.ErrUnknownFormat)
	}
	defer recoverDamage("workbook", &err)
	// With equal limits nothing is unpacked to disk.
	book, err := excelize.OpenReader(p.Content,
		excelize.Options{UnzipSizeLimit: format.MaxPackedTable, UnzipXMLSizeLimit: format.MaxPackedTable})
	if err != nil {
		return damaged("workbook", err)
	}
	defer book.Close()
	sheets := slices.DeleteFunc(book.GetSheetList(), func(sheet string) bool {
		visible, _ := book.GetSheetVisible(sheet)
		return !visible
	})
	if slices.Equal(sheets, []string{"Posts", "Threads", "Evidence", "Links"}) {
		sheets = sheets[:1] // in a workbook that predict wrote, the others only quote it
	}
	var unknown []error
	var ours bool
	for _, sheet := range sheets {
		f := in.NewFile(p.Name)
		if f.Path, f.Named, f.Unit = p.Path, p.Named, "row"; len(sheets) > 1 {
			f.Name = fmt.Sprintf("%s, sheet %.40q", p.Name, sheet)
		}
		if err := x.readSheet(in, f, book, sheet, &ours); errors.Is(err, format.ErrUnknownFormat) {
			unknown = append(unknown, err)
		} else if err != nil {
			return err
		}
	}
	if len(unknown) == len(sheets) {
		return cmp.Or(append(unknown, format.ErrUnknownFormat)...)
	}
	format.Count(in.Skipped, "sheet with no posts", len(unknown))
	return nil
}

// readSheet passes over the sheets after one in our own format, unless they are too: predict quotes its posts there.
func (x excelFile) readSheet(in *format.Input, f *format.File, book *excelize.File, sheet string, ours *bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("%w: %w", format.ErrUnknownFormat, damaged("sheet", err)) // such as a chart
	}
	defer rows.Close()
	// Formatted values would round an id, and give a date in the order of some country.
	raw := excelize.Options{RawCellValue: true}
	var top [][]string
	for len(top) < textio.TopRows && rows.Next() {
		cells, err := rows.Columns(raw)
		if err != nil {
			return damaged("workbook", err)
		}
		top = append(top, cells)
	}
	first := x.headerOf(top)
	if first < 0 {
		return fmt.Errorf("%w: the sheet is empty", format.ErrUnknownFormat)
	}
	t := format.NewTable(x.vocabulary, format.SheetCells, top[first])
	m := newMapping(t, nil)
	if *ours = *ours || m.own; *ours && !m.own && m.mayHold("text") {
		return format.ErrUnknownFormat
	}
	t.Epoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil && *props.Date1904 {
		t.Epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	t.Load = func() error {
		for i := first + 1; i < len(top); i++ {
			t.Add(i+1, top[i])
		}
		for line := len(top) + 1; rows.Next(); line++ {
			cells, err := rows.Columns(raw)
			if len(cells) > format.MaxColumns {
				return fmt.Errorf("row %d: %w: a sheet has more than %d columns", line, format.ErrLimit, format.MaxColumns)
			}
			if err := cmp.Or(damaged("workbook", err), in.CheckRows(len(t.Rows)), in.Ctx.Err()); err != nil {
				return err
			}
			t.Add(line, cells)
		}
		return damaged("workbook", cmp.Or(rows.Error(), spellBooleans(t, book, sheet)))
	}
	return in.Offer(format.Piece{Place: format.Place{File: f}, Table: t})
}

// headerOf returns the first of the rows with the most known names, or else the first of the fullest.
func (x excelFile) headerOf(top [][]string) int {
	first, best := -1, 0
	for i, cells := range top {
		filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
		if points := x.vocabulary.Score(cells)*format.MaxColumns + min(filled, 2); points > best {
			first, best = i, points
		}
	}
	return first
}

// spellBooleans undoes what Excel makes of a label typed as true or false, whose raw value is 1 or 0.
func spellBooleans(t *format.Table, book *excelize.File, sheet string) error {
	words := map[string]string{"0": "false", "1": "true"}
	for _, key := range []string{"label", "veracity"} {
		first := slices.IndexFunc(t.Rows, func(r format.Row) bool { return words[string(t.Cell(r, key))] != "" })
		if first < 0 {
			continue
		}
		rows, err := book.Rows(sheet)
		if err != nil {
			return err
		}
		for range t.Rows[first].Line {
			rows.Next()
		}
		shown, err := rows.Columns()
		index := t.ByKey[key]
		if err := cmp.Or(err, rows.Close()); err != nil {
			return err
		}
		if place := t.Kept[index]; place >= len(shown) || shown[place] != "TRUE" && shown[place] != "FALSE" {
			continue
		}
		for _, r := range t.Rows {
			if word := words[string(t.At(r, index))]; word != "" {
				r.Cells[index] = word
			}
		}
	}
	return nil
}

// damaged quotes a library's error, which may hold the file's own bytes.
func damaged(what string, err error) error {
	if err == nil || errors.Is(err, format.ErrLimit) {
		return err
	}
	return fmt.Errorf("the %s is damaged: %.200q", what, err.Error())
}

// recoverDamage makes an error of a library's panic over a file that contradicts itself.
func recoverDamage(what string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(what, fmt.Errorf("%v", cause))
	}
}
