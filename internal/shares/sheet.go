package shares

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"hearsay/internal/atomicfile"
	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/internal/view/plain"
)

// sheetColumns have the readers' names, so that a filled-in sample is also data to train on.
var sheetColumns = []string{"thread_id", "id", "source_text", "in_answer_to", "text", "stance"}

// Row is a reply to label, with what a person needs to judge it and with no guess.
type Row struct {
	Thread, ID            string
	Source, Answers, Text string // Answers is the reply above it, if there is one
	Stance                string
}

// Sheet is a sample to label.
type Sheet []Row

// WriteCSV writes the sheet, guarded for a spreadsheet.
func (s Sheet) WriteCSV(w io.Writer) error {
	records := [][]string{sheetColumns}
	for _, r := range s {
		records = append(records, []string{
			plain.IDCell(r.Thread), plain.IDCell(r.ID),
			plain.Cell(r.Source), plain.Cell(r.Answers), plain.Cell(r.Text), plain.Cell(r.Stance),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}

// SheetFile is a sample on disk, which is labelled in place. Columns that a person has added stay.
type SheetFile struct {
	Rows Sheet

	path      string
	marked    bool // by a byte-order mark, without which Excel misreads it
	separator rune
	records   [][]string // the header, and then one for each row
	stance    int
}

// OpenSheet reads what Sheet.WriteCSV wrote, also after a spreadsheet has saved it.
func OpenSheet(path string) (*SheetFile, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, err := textio.DecodeBytes(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !utf8.Valid(content) {
		return nil, fmt.Errorf("%s is not in UTF-8; save it as \"CSV UTF-8\"", path)
	}
	header, found := textio.FindHeader(content, func(cells []string) int {
		if slices.Contains(placesOf(cells), -1) {
			return 0
		}
		return 1
	})
	if !found || header.Line > 1 {
		return nil, fmt.Errorf("%s is no CSV from `pipeline shares --sample`: its first row must have the columns %s",
			path, strings.Join(sheetColumns, ", "))
	}
	at, reader := placesOf(header.Cells), csv.NewReader(bytes.NewReader(content))
	f := &SheetFile{path: path, marked: !bytes.Equal(raw, content), separator: header.Separator, stance: at[5]}
	reader.Comma, reader.FieldsPerRecord = header.Separator, -1
	if f.records, err = reader.ReadAll(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.records = slices.DeleteFunc(f.records, textio.IsEmpty)
	for i, record := range f.records[1:] {
		record = append(record, make([]string, max(len(header.Cells)-len(record), 0))...)
		cell := func(column int) string { return string(format.Unguard(record[at[column]])) }
		row := Row{Source: cell(2), Answers: cell(3), Text: cell(4), Stance: strings.ToLower(strings.TrimSpace(cell(5)))}
		if row.Thread, row.ID, err = idsOf(cell(0), cell(1)); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, i+2, err)
		}
		f.records[i+1], f.Rows = record, append(f.Rows, row)
	}
	return f, nil
}

func placesOf(header []string) (places []int) {
	for _, name := range sheetColumns {
		places = append(places, slices.IndexFunc(header, func(cell string) bool {
			return format.ColumnKey(cell) == format.ColumnKey(name)
		}))
	}
	return places
}

// ErrNoRow is the error for a post that the sample lacks.
var ErrNoRow = errors.New("the sample has no such reply")

// Label stores the stance of a reply. The empty stance takes it back.
func (f *SheetFile) Label(threadID, id, stance string) error {
	row := slices.IndexFunc(f.Rows, func(r Row) bool { return r.Thread == threadID && r.ID == id })
	if row < 0 {
		return ErrNoRow
	}
	f.Rows[row].Stance, f.records[row+1][f.stance] = stance, plain.Cell(stance)
	return atomicfile.Write(f.path, func(w io.Writer) error {
		if f.marked {
			if _, err := io.WriteString(w, "\ufeff"); err != nil {
				return err
			}
		}
		out := csv.NewWriter(w)
		out.Comma = f.separator
		return out.WriteAll(f.records)
	})
}
