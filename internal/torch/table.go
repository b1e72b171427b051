//go:build libtorch

package torch

import (
	"fmt"
	"os"
	"unsafe"
)

// Table is a frozen matrix of which few rows are wanted at a time. They are read
// from its file, so that a quarter of a million token vectors take no memory.
type Table struct {
	file        *os.File
	stored      storedTensor
	rows, width int
	whole       Tensor // where no file has the rows one after another
}

// OpenTable finds a matrix in a file. The table lives as long as the keeper.
func (s *Scope) OpenTable(keeper *Keeper, f *File, name string, rows, width int) *Table {
	t := &Table{stored: s.find(f, name, []int{rows, width}), rows: rows, width: width}
	if t.stored.path == "" {
		s.Nested(func(s *Scope) { t.whole = keeper.Keep(s.Load(f, name, rows, width)) })
		return t
	}
	var err error
	t.file, err = os.Open(t.stored.path)
	s.Check(err)
	t.stored.data = nil // the mapping ends with f
	keeper.files = append(keeper.files, t.file)
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

// TableRows returns the rows at the given indexes, as fp32.
func (s *Scope) TableRows(t *Table, indexes []int) Tensor {
	if t.whole.Defined() {
		return s.Rows(t.whole, indexes)
	}
	size := t.width * int(t.stored.dtype.Size())
	data := make([]byte, len(indexes)*size)
	for i, index := range indexes {
		if index < 0 || index >= t.rows {
			s.Check(fmt.Errorf("%s: there is no row %d in a table of %d", t.stored.path, index, t.rows))
		}
		if _, err := t.file.ReadAt(data[i*size:(i+1)*size], t.stored.offset+int64(index*size)); err != nil {
			s.Check(fmt.Errorf("%s can no longer be read: %w", t.stored.path, err))
		}
	}
	shape := []int{len(indexes), t.width}
	return s.Single(s.copyIn(unsafe.Pointer(unsafe.SliceData(data)), Count(shape), shape, floatTypes[t.stored.dtype]))
}
