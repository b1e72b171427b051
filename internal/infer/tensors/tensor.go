package tensors

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// Tensor holds floats row by row, as a file stores them.
type Tensor struct {
	Type  safetensors.DType
	Data  []byte // not always aligned
	shape []int
	// Where the data lies on disk; the path is empty if it is in memory alone.
	path   string
	offset int64
}

// Floats returns a copy of all numbers.
func (t Tensor) Floats() []float32 {
	values := make([]float32, len(t.Data)/int(t.Type.Size()))
	t.Read(values, 0)
	return values
}

// Read fills values with the numbers from first on.
func (t Tensor) Read(values []float32, first int) {
	data := t.Data[first*int(t.Type.Size()):][:len(values)*int(t.Type.Size())]
	switch t.Type {
	case safetensors.F16:
		for i := range values {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case safetensors.BF16:
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	default:
		copy(Bytes(values), data)
	}
}

// Bytes returns the memory of values.
func Bytes(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

// Table is a matrix of which few rows are wanted at a time. They are read from
// its file, so that a quarter of a million token vectors take no memory.
type Table struct {
	Rows, Width int
	stored      Tensor
	file        *os.File // nil where no file has the rows one after another
}

// OpenTable opens a matrix until Close. It outlives the File that the matrix came from.
func OpenTable(matrix Tensor) (*Table, error) {
	t := &Table{Rows: matrix.shape[0], Width: matrix.shape[1], stored: matrix}
	if matrix.path == "" {
		t.stored.Data = slices.Clone(matrix.Data)
		return t, nil
	}
	var err error
	t.stored.Data = nil
	if t.file, err = os.Open(matrix.path); err != nil {
		return nil, err
	}
	return t, nil
}

// Read fills values with whole rows, from the given one on.
func (t *Table) Read(values []float32, row int) error {
	if row < 0 || row+len(values)/t.Width > t.Rows {
		return fmt.Errorf("%s: there is no row %d in a table of %d", t.stored.path, row, t.Rows)
	}
	if t.file == nil {
		t.stored.Read(values, row*t.Width)
		return nil
	}
	// Narrow numbers are read into the end of values, and widened from the front.
	size := int(t.stored.Type.Size())
	read := Tensor{Type: t.stored.Type, Data: Bytes(values)[(4-size)*len(values):]}
	if _, err := t.file.ReadAt(read.Data, t.stored.offset+int64(row*t.Width*size)); err != nil {
		return fmt.Errorf("%s can no longer be read: %w", t.stored.path, err)
	}
	read.Read(values, 0)
	return nil
}

// Path names the table's file, if it has one.
func (t *Table) Path() string { return t.stored.path }

// Close closes the table's file.
func (t *Table) Close() error {
	if t.file == nil {
		return nil
	}
	return t.file.Close()
}
