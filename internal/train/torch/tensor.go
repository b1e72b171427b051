//go:build libtorch

package torch

import (
	"fmt"
	"unsafe"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

// libtorch's numbers for element types.
const (
	int64Type    int32 = 4
	float16Type  int32 = 5
	float32Type  int32 = 6
	float64Type  int32 = 7
	bfloat16Type int32 = 15
)

// Tensor is a handle to C memory, valid for as long as its owner lives. The
// zero value stands for a tensor that is absent.
type Tensor struct{ handle libtch.Ctensor }

// Defined reports whether t is present.
func (t Tensor) Defined() bool { return t.handle != nil }

// Shape returns the size of each dimension.
func (t Tensor) Shape() []int {
	sizes := make([]int64, libtch.AtDim(t.handle)+1)
	libtch.AtShape(t.handle, unsafe.Pointer(&sizes[0]))
	return convert[int](sizes[:len(sizes)-1])
}

// Size returns the size of one dimension; -1 is the last.
func (t Tensor) Size(dim int) int {
	shape := t.Shape()
	return shape[(dim+len(shape))%len(shape)]
}

func (t Tensor) raw() native.Tensor { return native.Tensor(t.handle) }

func convert[To, From int | int64 | uint64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

// Count returns how many numbers a tensor of this shape holds.
func Count(shape []int) int {
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count
}

func (s *Scope) copyIn(data unsafe.Pointer, count int, shape []int, scalarType int32) Tensor {
	if Count(shape) != count {
		s.Check(fmt.Errorf("%d numbers do not fill the shape %v", count, shape))
	}
	t := s.callNative(
		func(out *native.Tensor) error { return native.CopyIn(out, data, convert[int64](shape), scalarType) },
	)
	if !s.backend.CUDA {
		return t
	}
	return s.call(func(out *libtch.Ctensor) { libtch.AtgTo(out, t.handle, s.backend.device()) })
}

// Floats copies values into a tensor of the given shape.
func (s *Scope) Floats(values []float32, shape ...int) Tensor {
	return s.copyIn(unsafe.Pointer(unsafe.SliceData(values)), len(values), shape, float32Type)
}

// Ints copies values into a vector of indexes.
func (s *Scope) Ints(values []int) Tensor {
	return s.copyIn(unsafe.Pointer(unsafe.SliceData(convert[int64](values))), len(values), []int{len(values)}, int64Type)
}

// Zeros makes a tensor of zeros.
func (s *Scope) Zeros(shape ...int) Tensor {
	return s.call(func(out *libtch.Ctensor) {
		libtch.AtgZeros(out, convert[int64](shape), len(shape), float32Type, s.backend.device())
	})
}

// Values copies a tensor out, row by row.
func (s *Scope) Values(t Tensor) []float32 {
	values := make([]float32, Count(t.Shape()))
	s.copyOut(s.cast(t, float32Type), unsafe.Pointer(unsafe.SliceData(values)), len(values), 4)
	return values
}

func (s *Scope) copyOut(t Tensor, to unsafe.Pointer, count, size int) {
	libtch.AtCopyData(t.handle, to, uint(count), uint(size))
	s.checkTorch()
}

func (s *Scope) cast(t Tensor, scalarType int32) Tensor {
	if !t.Defined() {
		return t
	}
	return s.call(func(out *libtch.Ctensor) { libtch.AtgTotype(out, t.handle, scalarType) })
}

// Double converts to 64-bit floats.
func (s *Scope) Double(t Tensor) Tensor { return s.cast(t, float64Type) }

// Single converts to 32-bit floats.
func (s *Scope) Single(t Tensor) Tensor { return s.cast(t, float32Type) }

// Assign overwrites a weight, in a scope that records no gradients.
func (s *Scope) Assign(weight, value Tensor) {
	libtch.AtCopy_(weight.handle, value.handle)
	s.checkTorch()
}

// Trainable returns t's values as a weight that gathers gradients.
func (s *Scope) Trainable(t Tensor) Tensor {
	leaf := s.Detach(s.Contiguous(t))
	return s.call(func(out *libtch.Ctensor) { libtch.AtgSetRequiresGrad(out, leaf.handle, 1) })
}

// Backward adds the gradient of loss to every weight that it depends on.
func (s *Scope) Backward(loss Tensor) {
	libtch.AtBackward(loss.handle, 0, 0)
	s.checkTorch()
}

// Gradient returns what Backward has gathered for a weight.
func (s *Scope) Gradient(weight Tensor) Tensor { return s.unary(libtch.AtgGrad, weight) }
