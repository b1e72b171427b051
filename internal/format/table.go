package format

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Table is the rows of a CSV, a sheet, a Parquet file or JSON records. It is kept by columns, each in one string,
// and so takes little more memory than its text.
type Table struct {
	Columns []*Column
	byName  map[string]*Column
	lines   []int32
	// Bad says why a row could not be read.
	Bad map[int]error

	// Short has the number of cells of each row of a CSV that has fewer than its header.
	Short map[int]int

	Records bool // its columns are the keys of records
	size    *tableSize
}

// tableSize counts what a table and its lists take, since sparse cells take far more memory than their bytes.
type tableSize struct {
	rows, cells int
	err         error
}

// Column has a cell for each row of its table.
type Column struct {
	Name string
	Key  string // see ColumnKey
	text strings.Builder
	ends []uint32
}

// At is empty for a nil column.
func (c *Column) At(row int) Scalar {
	if c == nil || row >= len(c.ends) {
		return ""
	}
	start := uint32(0)
	if row > 0 {
		start = c.ends[row-1]
	}
	return Scalar(c.text.String()[start:c.ends[row]])
}

// NewTable names a column that has no name by its place, and numbers a name that repeats.
func NewTable(header []string) *Table {
	t := &Table{size: &tableSize{}}
	for _, name := range header {
		t.AddColumn(name)
	}
	return t
}

// AddColumn adds a column in any case, where Column may find one.
func (t *Table) AddColumn(name string) *Column {
	name = strings.TrimSpace(name)
	if name == "" {
		name = "column " + strconv.Itoa(len(t.Columns)+1)
	} else if t.byName[name] != nil {
		name += " " + strconv.Itoa(len(t.Columns)+1)
	}
	return t.Column(name)
}

// Column finds or adds the column with exactly this name. Past the limit it is nil, and CheckSize fails.
func (t *Table) Column(name string) *Column {
	if c := t.byName[name]; c != nil {
		return c
	}
	if len(t.Columns) == MaxColumns {
		t.size.err = fmt.Errorf("%w: a table has more than %d columns", ErrLimit, MaxColumns)
		return nil
	}
	if t.byName == nil {
		t.byName = map[string]*Column{}
	}
	c := &Column{Name: name, Key: ColumnKey(name)}
	t.Columns, t.byName[name] = append(t.Columns, c), c
	return c
}

// HasColumn reports whether a column has exactly this name.
func (t *Table) HasColumn(name string) bool { return t.byName[name] != nil }

// Drop takes columns out of the table. They keep their cells.
func (t *Table) Drop(columns ...*Column) {
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return slices.Contains(columns, c) })
	maps.DeleteFunc(t.byName, func(_ string, c *Column) bool { return slices.Contains(columns, c) })
}

// NewList returns a table for the records that lie in t's cells, which shares its limits.
func (t *Table) NewList() *Table { return &Table{Records: true, size: t.size} }

// Len counts the rows.
func (t *Table) Len() int { return len(t.lines) }

// Line is where a row stands in its file.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// AddRow returns the number of a new, empty row.
func (t *Table) AddRow(line int) int {
	t.lines = append(t.lines, int32(line))
	t.size.rows++
	return len(t.lines) - 1
}

// Set fills a cell. A column is filled from the top down, and a cell that is filled stays as it is.
func (t *Table) Set(c *Column, row int, value string) {
	if c == nil || value == "" || row < len(c.ends) {
		return
	}
	if c.text.Len()+len(value) > math.MaxInt32 {
		t.size.err = fmt.Errorf("%w: the column %.40q holds more than 2 GiB; split the file", ErrLimit, c.Name)
		return
	}
	t.size.cells += row + 1 - len(c.ends)
	for len(c.ends) < row {
		c.ends = append(c.ends, uint32(c.text.Len()))
	}
	c.text.WriteString(value)
	c.ends = append(c.ends, uint32(c.text.Len()))
}

// Fail marks a row as one that cannot be read.
func (t *Table) Fail(row int, err error) {
	if t.Bad == nil {
		t.Bad = map[int]error{}
	}
	t.Bad[row] = err
}

// Shorten marks a row as one that ends early.
func (t *Table) Shorten(row, cells int) {
	if t.Short == nil {
		t.Short = map[int]int{}
	}
	t.Short[row] = cells
}

// Find returns the first column with any of the keys, the first key first, or nil.
func (t *Table) Find(keys ...string) *Column {
	for i := 0; t != nil && i < len(keys); i++ {
		if at := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Key == keys[i] }); at >= 0 {
			return t.Columns[at]
		}
	}
	return nil
}

// Has reports whether there is a table, with any of the keys.
func (t *Table) Has(keys ...string) bool { return t.Find(keys...) != nil }

// Cell is empty where no column has the key.
func (t *Table) Cell(row int, key string) Scalar { return t.Find(key).At(row) }

// Names returns the header.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Row returns a row's cells.
func (t *Table) Row(row int) []string {
	cells := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i] = string(c.At(row))
	}
	return cells
}

// CheckSize keeps a table in proportion to the limit of an upload.
func (in *Input) CheckSize(t *Table) error {
	const cellsARow = 64
	switch rows := int(min(MaxRows, max(in.MaxUnpacked/128, 2*MaxPosts))); {
	case t.size.rows > rows:
		return fmt.Errorf("%w: a table has more than %d rows", ErrLimit, rows)
	case t.size.cells > cellsARow*rows:
		return fmt.Errorf("%w: a table has more than %d cells", ErrLimit, cellsARow*rows)
	case t.size.err != nil:
		return t.size.err
	}
	return nil
}

// EachRow hands read the rows of a table, and deals with the bad ones.
func (in *Input) EachRow(p Piece, read func(row int) error) error {
	for row := range p.Table.Len() {
		err := p.Table.Bad[row]
		if err == nil {
			err = read(row)
		}
		if err := in.Bad(p.AtLine(p.Table.Line(row)), "row", err); err != nil {
			return err
		}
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
	case key == "":
		return name
	case strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "__"):
		return "_" + key
	}
	return key
}
