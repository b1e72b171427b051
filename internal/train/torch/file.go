//go:build libtorch

package torch

import (
	"io"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"hearsay/internal/infer/tensors"
)

var floatTypes = map[safetensors.DType]int32{
	safetensors.F32: float32Type, safetensors.F16: float16Type, safetensors.BF16: bfloat16Type,
}

// File is a tensors.File, or a backbone's weights.
type File interface {
	Find(name string, shape ...int) (tensors.Tensor, error)
	Evict()
}

// Load copies a tensor of the given shape out of a file, as fp32.
func (s *Scope) Load(f File, name string, shape ...int) Tensor {
	stored, err := f.Find(name, shape...)
	s.Check(err)
	defer f.Evict()
	return s.Single(s.copyIn(unsafe.Pointer(unsafe.SliceData(stored.Data)), Count(shape), shape, floatTypes[stored.Type]))
}

// OpenTable finds a frozen matrix in a file, and leaves it there. The table lives as long as the keeper.
func (s *Scope) OpenTable(keeper *Keeper, f File, name string, rows, width int) *tensors.Table {
	stored, err := f.Find(name, rows, width)
	s.Check(err)
	table, err := tensors.OpenTable(stored)
	s.Check(err)
	keeper.tables = append(keeper.tables, table)
	return table
}

// TableRows returns the rows at the given indexes.
func (s *Scope) TableRows(t *tensors.Table, indexes []int) Tensor {
	values := make([]float32, len(indexes)*t.Width)
	for i, index := range indexes {
		s.Check(t.Read(values[i*t.Width:][:t.Width], index))
	}
	return s.Floats(values, len(indexes), t.Width)
}

// Save writes tensors as a safetensors file, in fp32 or, with half set, in fp16.
func (s *Scope) Save(w io.Writer, named map[string]Tensor, notes map[string]string, half bool) {
	dtype := safetensors.F32
	if half {
		dtype = safetensors.F16
	}
	views := make(map[string]lazyView, len(named))
	for name, t := range named {
		views[name] = lazyView{s, t, dtype}
	}
	s.Check(safetensors.SerializeToWriter(views, notes, w))
}

// lazyView copies a tensor out only when its turn to be written comes.
type lazyView struct {
	scope  *Scope
	tensor Tensor
	dtype  safetensors.DType
}

func (v lazyView) DType() safetensors.DType { return v.dtype }
func (v lazyView) Shape() []uint64          { return convert[uint64](v.tensor.Shape()) }
func (v lazyView) DataLen() uint64          { return uint64(Count(v.tensor.Shape())) * v.dtype.Size() }

func (v lazyView) Data() []byte {
	data := make([]byte, v.DataLen())
	converted := v.scope.cast(v.tensor, floatTypes[v.dtype])
	v.scope.copyOut(converted, unsafe.Pointer(unsafe.SliceData(data)), Count(v.tensor.Shape()), int(v.dtype.Size()))
	return data
}
