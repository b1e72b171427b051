package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"hearsay/internal/textio"
)

// excelFile is a workbook, each of whose visible sheets is a table.
type excelFile struct{ vocabulary vocabulary }

const oldOfficeMagic = "\xd0\xcf\x11\xe0"

// matches can trust the mark of a zip, since the walk has opened every other.
func (excelFile) matches(p piece) bool {
	return bytes.HasPrefix(p.head, []byte("PK\x03\x04")) || bytes.HasPrefix(p.head, []byte(oldOfficeMagic))
}

func (x excelFile) read(in *input, p piece) (err error) {
	if bytes.HasPrefix(p.head, []byte(oldOfficeMagic)) {
		return fmt.Errorf("%w: it is an old Office file, or has a password; save it as .xlsx or CSV", errUnknownFormat)
	}
	defer recoverDamage("workbook", &err)
	// With equal limits nothing is unpacked to disk.
	book, err := excelize.OpenReader(p.content,
		excelize.Options{UnzipSizeLimit: maxPackedTable, UnzipXMLSizeLimit: maxPackedTable})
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
		f := in.newFile(p.name)
		if f.path, f.named, f.unit = p.path, p.named, "row"; len(sheets) > 1 {
			f.name = fmt.Sprintf("%s, sheet %.40q", p.name, sheet)
		}
		if err := x.readSheet(in, f, book, sheet, &ours); errors.Is(err, errUnknownFormat) {
			unknown = append(unknown, err)
		} else if err != nil {
			return err
		}
	}
	if len(unknown) == len(sheets) {
		return cmp.Or(append(unknown, errUnknownFormat)...)
	}
	count(in.Skipped, "sheet with no posts", len(unknown))
	return nil
}

// readSheet passes over the sheets after one in our own format, unless they are too: predict quotes its posts there.
func (x excelFile) readSheet(in *input, f *file, book *excelize.File, sheet string, ours *bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnknownFormat, damaged("sheet", err)) // such as a chart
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
		return fmt.Errorf("%w: the sheet is empty", errUnknownFormat)
	}
	t := newTable(x.vocabulary, sheetCells, top[first])
	m := newMapping(t, nil)
	if *ours = *ours || m.own; *ours && !m.own && m.mayHold("text") {
		return errUnknownFormat
	}
	t.epoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil && *props.Date1904 {
		t.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	t.load = func() error {
		for i := first + 1; i < len(top); i++ {
			t.add(i+1, top[i])
		}
		for line := len(top) + 1; rows.Next(); line++ {
			cells, err := rows.Columns(raw)
			if len(cells) > maxColumns {
				return fmt.Errorf("row %d: %w: a sheet has more than %d columns", line, ErrLimit, maxColumns)
			}
			if err := cmp.Or(damaged("workbook", err), in.checkRows(len(t.rows)), in.ctx.Err()); err != nil {
				return err
			}
			t.add(line, cells)
		}
		return damaged("workbook", cmp.Or(rows.Error(), spellBooleans(t, book, sheet)))
	}
	return in.offer(piece{place: place{file: f}, table: t})
}

// headerOf returns the first of the rows with the most known names, or else the first of the fullest.
func (x excelFile) headerOf(top [][]string) int {
	first, best := -1, 0
	for i, cells := range top {
		filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
		if points := x.vocabulary.score(cells)*maxColumns + min(filled, 2); points > best {
			first, best = i, points
		}
	}
	return first
}

// spellBooleans undoes what Excel makes of a label typed as true or false, whose raw value is 1 or 0.
func spellBooleans(t *table, book *excelize.File, sheet string) error {
	words := map[string]string{"0": "false", "1": "true"}
	for _, key := range []string{"label", "veracity"} {
		first := slices.IndexFunc(t.rows, func(r row) bool { return words[string(t.cell(r, key))] != "" })
		if first < 0 {
			continue
		}
		rows, err := book.Rows(sheet)
		if err != nil {
			return err
		}
		for range t.rows[first].line {
			rows.Next()
		}
		shown, err := rows.Columns()
		index := t.byKey[key]
		if err := cmp.Or(err, rows.Close()); err != nil {
			return err
		}
		if place := t.kept[index]; place >= len(shown) || shown[place] != "TRUE" && shown[place] != "FALSE" {
			continue
		}
		for _, r := range t.rows {
			if word := words[string(t.at(r, index))]; word != "" {
				r.cells[index] = word
			}
		}
	}
	return nil
}

// damaged quotes a library's error, which may hold the file's own bytes.
func damaged(what string, err error) error {
	if err == nil || errors.Is(err, ErrLimit) {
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
