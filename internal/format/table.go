package format

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hearsay/internal/textio"
)

// cellKind is what a file makes of its cells.
type cellKind int

const (
	TextCells   cellKind = iota // every row is as wide as the header
	SheetCells                  // a date is a count of days
	RecordCells                 // a value has its own type, and was never guarded for a spreadsheet
)

// Table is the rows of a CSV, a sheet, a Parquet file or flat records. It keeps
// only the columns that the vocabulary knows.
type Table struct {
	vocabulary Vocabulary
	Kind       cellKind
	Epoch      time.Time // of a sheet's days

	Written []string       // every column's name, for messages
	byName  map[string]int // into a row's cells, or -1
	ByKey   map[string]int
	Names   []string // of the kept columns
	Kept    []int    // their places in the file's rows

	// Load reads the rows, once a format has taken the table by its columns.
	Load func() error
	Rows []Row
}

type Row struct {
	Line  int
	Cells []string
	Err   error // why it could not be read
}

func NewTable(names Vocabulary, kind cellKind, header []string) *Table {
	t := &Table{vocabulary: names, Kind: kind}
	for place, name := range header {
		if t.AddColumn(name) == len(t.Kept) {
			t.Kept = append(t.Kept, place)
		}
	}
	return t
}

// AddColumn returns where rows keep the column, or -1. Of columns with one name the first counts.
func (t *Table) AddColumn(name string) int {
	if index, seen := t.byName[name]; seen {
		return index
	}
	if t.byName == nil {
		t.byName, t.ByKey = map[string]int{}, map[string]int{}
	}
	key := ColumnKey(name)
	index, seen := t.ByKey[key]
	switch {
	case seen:
	case t.vocabulary[key]:
		index, t.ByKey[key] = len(t.Names), len(t.Names)
		t.Names = append(t.Names, strings.TrimSpace(name))
	default:
		index = -1
	}
	if len(t.Written) < MaxColumns {
		t.byName[name], t.Written = index, append(t.Written, strings.TrimSpace(name))
	}
	return index
}

// Add keeps a row of the file, unless it is empty.
func (t *Table) Add(line int, cells []string) {
	if textio.IsEmpty(cells) {
		return
	}
	r := Row{Line: line, Cells: make([]string, 0, len(t.Kept))}
	for _, place := range t.Kept {
		if place >= len(cells) {
			break
		}
		if !utf8.ValidString(cells[place]) {
			r.Err = ErrNotUTF8
		}
		r.Cells = append(r.Cells, strings.Clone(cells[place])) // or it would hold its whole line in memory
	}
	t.Rows = append(t.Rows, r)
}

func (t *Table) Set(r *Row, name, value string) {
	if index := t.AddColumn(name); index >= 0 && value != "" {
		r.Cells = append(r.Cells, make([]string, max(index+1-len(r.Cells), 0))...)
		r.Cells[index] = value
	}
}

func (t *Table) Has(keys ...string) bool {
	return t != nil && slices.ContainsFunc(keys, func(key string) bool {
		_, found := t.ByKey[key]
		return found
	})
}

// A writer guards with an apostrophe what a spreadsheet would take for a formula.
var guardedFormula = regexp.MustCompile(`^'+[=+\-@\t\r]`)

func (t *Table) At(r Row, index int) Scalar {
	if index >= len(r.Cells) {
		return ""
	}
	if t.Kind == RecordCells {
		return Scalar(r.Cells[index])
	}
	return Unguard(r.Cells[index])
}

func Unguard(cell string) Scalar {
	if strings.HasPrefix(cell, "'") && guardedFormula.MatchString(cell) {
		return Scalar(cell[1:])
	}
	return Scalar(cell)
}

func (t *Table) Cell(r Row, key string) Scalar {
	if index, found := t.ByKey[key]; found {
		return t.At(r, index)
	}
	return ""
}

func (t *Table) LoadRows() error {
	load := t.Load
	if t.Load = nil; load == nil {
		return nil
	}
	return load()
}

// EachRow hands read the rows of a table, and deals with the bad ones.
func (in *Input) EachRow(p Piece, read func(r Row) error) error {
	if err := p.Table.LoadRows(); err != nil {
		return err
	}
	for i, r := range p.Table.Rows {
		p.Table.Rows[i] = Row{}
		err := r.Err
		if err == nil {
			err = read(r)
		}
		if err := in.Bad(Place{p.File, r.Line}, "row", err); err != nil {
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

// CellID undoes what a spreadsheet does to an id, where that can be undone.
func CellID(column string, cell Scalar) (string, error) {
	id := cell.Trimmed()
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

// CheckTweetID refuses an id that would match no thread, and so label none in silence.
func CheckTweetID(id string) error {
	if !Digits.MatchString(id) {
		return fmt.Errorf("the id %.60q is no tweet's id, which has only digits; save the column as text", id)
	}
	return nil
}

// ColumnKey makes one name of conversation_id, conversationId and "Conversation ID".
// One leading underscore stays, since a database's _id is not the post's.
func ColumnKey(name string) string {
	name = strings.TrimSpace(name)
	key := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFC.String(name))
	switch {
	case key == "" || strings.HasSuffix(name, "[]"):
		return name
	case strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "__"):
		return "_" + key
	}
	return key
}

// Vocabulary holds the keys of the columns that may be read.
type Vocabulary map[string]bool

// Score is how much a row looks like a header. One known word may be a cell of any row, and so counts for nothing.
func (v Vocabulary) Score(cells []string) int {
	known := map[string]bool{}
	for _, cell := range cells {
		if len(cell) > 100 {
			continue
		}
		if key := ColumnKey(cell); v[key] {
			known[key] = true
		}
	}
	if len(known) < 2 {
		return 0
	}
	return len(known)
}

// UnknownColumns is the error of a table in which no column is known to hold the text.
type UnknownColumns struct{ Table *Table }

func (u *UnknownColumns) Unwrap() error { return ErrUnknownFormat }

func (u *UnknownColumns) Error() string {
	what := "columns"
	if u.Table.Kept == nil && u.Table.Kind == RecordCells && len(u.Table.Rows) > 0 {
		what = "keys"
	}
	return fmt.Sprintf(`%v: its %s are %s; say which holds the "text", and any others, `+
		"as in --columns text=NAME,id=NAME,parent=NAME,thread=NAME, or name them text, id, parent_id and thread_id",
		ErrUnknownFormat, what, Quoted(u.Table.Written))
}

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
