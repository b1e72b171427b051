//go:build libtorch

package torch

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

type result = *libtch.Ctensor

func (s *Scope) unary(op func(result, libtch.Ctensor), x Tensor) Tensor {
	return s.call(func(out result) { op(out, x.handle) })
}

func (s *Scope) binary(op func(result, libtch.Ctensor, libtch.Ctensor), a, b Tensor) Tensor {
	return s.call(func(out result) { op(out, a.handle, b.handle) })
}

func handles(tensors []Tensor) []libtch.Ctensor {
	all := make([]libtch.Ctensor, len(tensors))
	for i, t := range tensors {
		all[i] = t.handle
	}
	return all
}

// Add returns a + b, broadcast.
func (s *Scope) Add(a, b Tensor) Tensor { return s.binary(libtch.AtgAdd, a, b) }

// Sub returns a - b, broadcast.
func (s *Scope) Sub(a, b Tensor) Tensor { return s.binary(libtch.AtgSub, a, b) }

// Mul returns a × b element by element, broadcast.
func (s *Scope) Mul(a, b Tensor) Tensor { return s.binary(libtch.AtgMul, a, b) }

// Div returns a / b element by element, broadcast.
func (s *Scope) Div(a, b Tensor) Tensor { return s.binary(libtch.AtgDiv, a, b) }

// Maximum returns the larger of a and b element by element.
func (s *Scope) Maximum(a, b Tensor) Tensor { return s.binary(libtch.AtgMaximum, a, b) }

// MatMul returns the matrix product, batched over leading dimensions.
func (s *Scope) MatMul(a, b Tensor) Tensor { return s.binary(libtch.AtgMatmul, a, b) }

// Scale returns x × factor.
func (s *Scope) Scale(x Tensor, factor float64) Tensor {
	scalar := libtch.AtsFloat(factor)
	defer libtch.AtsFree(scalar)
	return s.call(func(out result) { libtch.AtgMulScalar(out, x.handle, scalar) })
}

// Abs returns |x|.
func (s *Scope) Abs(x Tensor) Tensor { return s.unary(libtch.AtgAbs, x) }

// Exp returns eˣ.
func (s *Scope) Exp(x Tensor) Tensor { return s.unary(libtch.AtgExp, x) }

// ReLU returns max(x, 0).
func (s *Scope) ReLU(x Tensor) Tensor { return s.unary(libtch.AtgRelu, x) }

// Sigmoid returns 1 / (1 + e⁻ˣ).
func (s *Scope) Sigmoid(x Tensor) Tensor { return s.unary(libtch.AtgSigmoid, x) }

// Tanh returns the hyperbolic tangent.
func (s *Scope) Tanh(x Tensor) Tensor { return s.unary(libtch.AtgTanh, x) }

// Detach returns x with no gradient flowing back through it.
func (s *Scope) Detach(x Tensor) Tensor { return s.unary(libtch.AtgDetach, x) }

// Contiguous returns x with its rows one after another, as the kernels need it.
func (s *Scope) Contiguous(x Tensor) Tensor { return s.unary(libtch.AtgContiguous, x) }

// Reshape changes the shape; one size may be -1.
func (s *Scope) Reshape(x Tensor, shape ...int) Tensor {
	return s.call(func(out result) { libtch.AtgReshape(out, x.handle, convert[int64](shape), len(shape)) })
}

// Transpose swaps two dimensions.
func (s *Scope) Transpose(x Tensor, first, second int) Tensor {
	return s.call(func(out result) { libtch.AtgTranspose(out, x.handle, int64(first), int64(second)) })
}

// Narrow returns length entries of a dimension, from start on.
func (s *Scope) Narrow(x Tensor, dim, start, length int) Tensor {
	return s.call(func(out result) { libtch.AtgNarrow(out, x.handle, int64(dim), int64(start), int64(length)) })
}

// Split cuts a dimension into parts of the given sizes.
func (s *Scope) Split(x Tensor, dim int, sizes ...int) []Tensor {
	first := libtch.AtgSplitWithSizes(x.handle, convert[int64](sizes), len(sizes), int64(dim))
	s.checkTorch()
	defer native.Free(unsafe.Pointer(first))
	parts := make([]Tensor, len(sizes))
	for i, handle := range unsafe.Slice(first, len(sizes)) {
		parts[i] = s.own(handle)
	}
	return parts
}

// Cat joins tensors along a dimension.
func (s *Scope) Cat(dim int, parts ...Tensor) Tensor {
	return s.call(func(out result) { libtch.AtgCat(out, handles(parts), len(parts), int64(dim)) })
}

// Rows returns the rows of x at the given indexes.
func (s *Scope) Rows(x Tensor, indexes []int) Tensor {
	index := s.Ints(indexes)
	return s.call(func(out result) { libtch.AtgIndexSelect(out, x.handle, 0, index.handle) })
}

// AddRows returns base with row i of x added to row indexes[i].
func (s *Scope) AddRows(base Tensor, indexes []int, x Tensor) Tensor {
	index := s.Ints(indexes)
	return s.call(func(out result) { libtch.AtgIndexAdd(out, base.handle, 0, index.handle, x.handle) })
}

// SumRows adds up the rows of x by group; groups[i] is row i's, below count.
func (s *Scope) SumRows(x Tensor, groups []int, count int) Tensor {
	zeros := s.cast(s.Zeros(append([]int{count}, x.Shape()[1:]...)...), libtch.AtScalarType(x.handle))
	return s.AddRows(zeros, groups, x)
}

// MeanRows averages the rows of a matrix by group. An empty group gives zeros.
func (s *Scope) MeanRows(x Tensor, groups []int, count int) Tensor {
	sizes := make([]float32, count)
	for _, group := range groups {
		sizes[group]++
	}
	for group := range sizes {
		sizes[group] = max(sizes[group], 1)
	}
	return s.Div(s.SumRows(x, groups, count), s.Floats(sizes, count, 1))
}

// Sum adds up a dimension and removes it.
func (s *Scope) Sum(x Tensor, dim int) Tensor {
	return s.call(func(out result) {
		libtch.AtgSumDimIntlist(out, x.handle, []int64{int64(dim)}, 1, 0, libtch.AtScalarType(x.handle))
	})
}

// Max takes the largest entry of a dimension and removes it.
func (s *Scope) Max(x Tensor, dim int) Tensor {
	return s.call(func(out result) { libtch.AtgAmax(out, x.handle, []int64{int64(dim)}, 1, 0) })
}

// CumSum returns the running sums down the rows.
func (s *Scope) CumSum(x Tensor) Tensor {
	return s.call(func(out result) { libtch.AtgCumsum(out, x.handle, 0, libtch.AtScalarType(x.handle)) })
}

// Softmax normalises the last dimension.
func (s *Scope) Softmax(x Tensor) Tensor {
	return s.call(func(out result) { libtch.AtgSoftmax(out, x.handle, -1, float32Type) })
}

// CrossEntropy sums the loss over rows. The weights of the classes may be absent.
func (s *Scope) CrossEntropy(logits Tensor, classes []int, weights Tensor) Tensor {
	return s.SoftCrossEntropy(logits, s.Ints(classes), weights)
}

// SoftCrossEntropy is CrossEntropy against a row of probabilities for each row of logits.
func (s *Scope) SoftCrossEntropy(logits, targets, weights Tensor) Tensor {
	const sum, ignoreNone = 2, -100
	return s.call(func(out result) {
		libtch.AtgCrossEntropyLoss(out, logits.handle, targets.handle, weights.handle, sum, ignoreNone, 0)
	})
}

// LayerNorm normalises the last dimension.
func (s *Scope) LayerNorm(x, weight, bias Tensor, epsilon float64) Tensor {
	width := []int64{int64(x.Size(-1))}
	return s.call(
		func(out result) { libtch.AtgLayerNorm(out, x.handle, width, 1, weight.handle, bias.handle, epsilon, 0) },
	)
}

// Dropout zeroes a share of x while training.
func (s *Scope) Dropout(x Tensor, share float64) Tensor {
	if !s.training || share == 0 {
		return x
	}
	return s.callNative(func(out *native.Tensor) error { return native.Dropout(out, x.raw(), share) })
}
