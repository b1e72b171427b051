package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"hearsay/internal/format"
)

// excelFile is a workbook, each of whose visible sheets is a table.
type excelFile struct{ vocabulary vocabulary }

const skippedSheet = "sheet with no posts"

// OldOfficeMagic opens an .xls, and any workbook with a password.
const OldOfficeMagic = "\xd0\xcf\x11\xe0"

// Matches can trust the mark of a zip, since the walk has opened every other.
func (excelFile) Matches(p format.Piece) bool {
	return bytes.HasPrefix(p.Head, []byte("PK\x03\x04")) || bytes.HasPrefix(p.Head, []byte(OldOfficeMagic)) ||
		isPageAsSheet(p)
}

// isPageAsSheet knows the HTML or XML that many sites export under the name of a workbook.
func isPageAsSheet(p format.Piece) bool {
	return bytes.HasPrefix(p.Head, []byte("<")) && strings.HasSuffix(strings.ToLower(p.Path), ".xls")
}

func (x excelFile) Read(in *format.Input, p format.Piece) (err error) {
	const advice = "open it, and save it as .xlsx or CSV"
	if bytes.HasPrefix(p.Head, []byte(OldOfficeMagic)) || isPageAsSheet(p) {
		return fmt.Errorf("%w: it is an old Office file such as .xls, or has a password; %s", format.ErrUnknownFormat, advice)
	} else if bytes.Contains(p.Head, []byte("vnd.oasis.opendocument")) ||
		strings.HasSuffix(strings.ToLower(p.Path), ".ods") {
		return fmt.Errorf("%w: it is an OpenDocument file such as .ods; %s", format.ErrUnknownFormat, advice)
	}
	defer recoverDamage("workbook", &err)
	// With equal limits nothing is unpacked to disk.
	book, err := excelize.OpenReader(p.Content,
		excelize.Options{UnzipSizeLimit: format.MaxPackedTable, UnzipXMLSizeLimit: format.MaxPackedTable})
	if err != nil {
		return damaged("workbook", err)
	}
	defer book.Close()
	sheets := visibleSheets(book)
	var unknown []error
	for i, name := range sheets {
		f := in.NewFile(p.Name)
		if f.Path, f.Named, f.Unit = p.Path, p.Named, "row"; len(sheets) > 1 {
			f.Name = fmt.Sprintf("%s, sheet %.40q", p.Name, name.shown)
		}
		g := &grid{in: in, file: f, vocabulary: x.vocabulary}
		if err := readSheet(g, book, name.id); errors.Is(err, format.ErrUnknownFormat) {
			unknown = append(unknown, err)
		} else if err != nil {
			return err
		} else if i == 0 && g.table.Has("caveat") && g.table.Has("parentid") {
			return nil // in a workbook that predict wrote, the other sheets only quote the first
		}
	}
	if len(unknown) == len(sheets) {
		return cmp.Or(append(unknown, format.ErrUnknownFormat)...)
	}
	format.Count(in.Skipped, skippedSheet, len(unknown))
	return nil
}

type sheetName struct{ shown, id string }

// visibleSheets renames them, since other programs write names that Excel, and so the library, refuses.
func visibleSheets(book *excelize.File) (sheets []sheetName) {
	for i, shown := range book.GetSheetList() {
		id := "\u2063sheet " + strconv.Itoa(i)
		if err := book.SetSheetName(shown, id); err != nil {
			id = shown
		}
		if visible, err := book.GetSheetVisible(id); visible || err != nil {
			sheets = append(sheets, sheetName{shown, id})
		}
	}
	return sheets
}

func readSheet(g *grid, book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("%w: %w", format.ErrUnknownFormat, damaged("sheet", err)) // such as a chart
	}
	defer rows.Close()
	cells, err := newSheetCells(book, sheet)
	if err != nil {
		return damaged("workbook", err)
	}
	defer cells.shown.Close()
	for line := 1; rows.Next(); line++ {
		// Formatted values would round an id, and give a date in the order of some country.
		raw, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err == nil && len(raw) <= format.MaxColumns {
			raw, err = cells.spell(line, raw)
		}
		if err := cmp.Or(damaged("workbook", err), g.add(gridRow{line: line, cells: raw})); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return damaged("workbook", err)
	}
	return g.offer()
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
