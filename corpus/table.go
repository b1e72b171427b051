package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearsay/internal/textio"
)

// cellKind is what a file makes of its cells.
type cellKind int

const (
	textCells   cellKind = iota // every row is as wide as the header
	sheetCells                  // a date is a count of days
	recordCells                 // a value has its own type, and was never guarded for a spreadsheet
)

// table is the rows of a CSV, a sheet, a Parquet file or flat records. It keeps
// only the columns that the vocabulary knows.
type table struct {
	vocabulary vocabulary
	kind       cellKind
	epoch      time.Time // of a sheet's days

	written []string       // every column's name, for messages
	byName  map[string]int // into a row's cells, or -1
	byKey   map[string]int
	names   []string // of the kept columns
	kept    []int    // their places in the file's rows

	// load reads the rows, once a format has taken the table by its columns.
	load func() error
	rows []row
}

type row struct {
	line  int
	cells []string
	err   error // why it could not be read
}

func newTable(names vocabulary, kind cellKind, header []string) *table {
	t := &table{vocabulary: names, kind: kind}
	for place, name := range header {
		if t.addColumn(name) == len(t.kept) {
			t.kept = append(t.kept, place)
		}
	}
	return t
}

// addColumn returns where rows keep the column, or -1. Of columns with one name the first counts.
func (t *table) addColumn(name string) int {
	if index, seen := t.byName[name]; seen {
		return index
	}
	if t.byName == nil {
		t.byName, t.byKey = map[string]int{}, map[string]int{}
	}
	key := columnKey(name)
	index, seen := t.byKey[key]
	switch {
	case seen:
	case t.vocabulary[key]:
		index, t.byKey[key] = len(t.names), len(t.names)
		t.names = append(t.names, strings.TrimSpace(name))
	default:
		index = -1
	}
	if len(t.written) < maxColumns {
		t.byName[name], t.written = index, append(t.written, strings.TrimSpace(name))
	}
	return index
}

// add keeps a row of the file, unless it is empty.
func (t *table) add(line int, cells []string) {
	if textio.IsEmpty(cells) {
		return
	}
	r := row{line: line, cells: make([]string, 0, len(t.kept))}
	for _, place := range t.kept {
		if place >= len(cells) {
			break
		}
		if !utf8.ValidString(cells[place]) {
			r.err = errNotUTF8
		}
		r.cells = append(r.cells, strings.Clone(cells[place])) // or it would hold its whole line in memory
	}
	t.rows = append(t.rows, r)
}

func (t *table) set(r *row, name, value string) {
	if index := t.addColumn(name); index >= 0 && value != "" {
		r.cells = append(r.cells, make([]string, max(index+1-len(r.cells), 0))...)
		r.cells[index] = value
	}
}

func (t *table) has(keys ...string) bool {
	return t != nil && slices.ContainsFunc(keys, func(key string) bool {
		_, found := t.byKey[key]
		return found
	})
}

// A writer guards with an apostrophe what a spreadsheet would take for a formula.
var guardedFormula = regexp.MustCompile(`^'+[=+\-@\t\r]`)

func (t *table) at(r row, index int) scalar {
	if index >= len(r.cells) {
		return ""
	}
	if t.kind == recordCells {
		return scalar(r.cells[index])
	}
	return unguard(r.cells[index])
}

func unguard(cell string) scalar {
	if strings.HasPrefix(cell, "'") && guardedFormula.MatchString(cell) {
		return scalar(cell[1:])
	}
	return scalar(cell)
}

func (t *table) cell(r row, key string) scalar {
	if index, found := t.byKey[key]; found {
		return t.at(r, index)
	}
	return ""
}

func (t *table) loadRows() error {
	load := t.load
	if t.load = nil; load == nil {
		return nil
	}
	return load()
}

// eachRow hands read the rows of a table, and deals with the bad ones.
func (in *input) eachRow(p piece, read func(r row) error) error {
	if err := p.table.loadRows(); err != nil {
		return err
	}
	for i, r := range p.table.rows {
		p.table.rows[i] = row{}
		err := r.err
		if err == nil {
			err = read(r)
		}
		if err := in.bad(place{p.file, r.line}, "row", err); err != nil {
			return err
		}
	}
	return nil
}

var (
	guardedNumber = regexp.MustCompile(`^'\d+$`)
	roundedID     = regexp.MustCompile(`^(\d([.,]\d+)?[Ee]\+\d+|\d{16,}[.,]0)$`)
	floatID       = regexp.MustCompile(`^\d{1,15}[.,]0$`)
)

// cellID undoes what a spreadsheet does to an id, where that can be undone.
func cellID(column string, cell scalar) (string, error) {
	id := cell.trimmed()
	switch {
	case !strings.ContainsAny(id, "'.,+"):
	case roundedID.MatchString(id):
		return "", fmt.Errorf("the %s %.40s was rounded by a spreadsheet, and its digits are lost; "+
			"import the column as text, or put an apostrophe before each id", column, id)
	case guardedNumber.MatchString(id):
		return id[1:], nil
	case floatID.MatchString(id): // pandas makes floats of a column with an empty cell
		return id[:len(id)-2], nil
	}
	return id, nil
}

// checkTweetID refuses an id that would match no thread, and so label none in silence.
func checkTweetID(id string) error {
	if !digits.MatchString(id) {
		return fmt.Errorf("the id %.60q is no tweet's id, which has only digits; save the column as text", id)
	}
	return nil
}
