//go:build libtorch

package torch

import (
	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

// Affine returns x·weightᵀ + bias in the precision of its operands. The bias may be absent.
func (s *Scope) Affine(x, weight, bias Tensor) Tensor {
	return s.call(func(out result) { libtch.AtgLinear(out, x.handle, weight.handle, bias.handle) })
}

// Linear is Affine in the backend's precision, for the large products. x is a matrix.
func (s *Scope) Linear(x, weight, bias Tensor) Tensor {
	switch s.backend.Precision {
	case Int8:
		return s.callNative(
			func(out *native.Tensor) error { return native.Int8Linear(out, x.raw(), weight.raw(), bias.raw()) },
		)
	case BF16:
		return s.Single(s.Affine(s.cast(x, bfloat16Type), s.cast(weight, bfloat16Type), s.cast(bias, bfloat16Type)))
	default:
		return s.Affine(x, weight, bias)
	}
}

// Frozen is a linear layer that does not learn, stored ready for the backend's precision.
type Frozen struct {
	weight, transpose, bias Tensor
}

// Freeze prepares a layer once. With backward set, gradients can flow through it.
func (s *Scope) Freeze(keeper *Keeper, weight, bias Tensor, backward bool) Frozen {
	frozen := Frozen{bias: keeper.Keep(bias)}
	switch s.backend.Precision {
	case Int8:
		frozen.weight = keeper.Keep(s.pack(weight))
		if backward {
			frozen.transpose = keeper.Keep(s.pack(s.Transpose(weight, 0, 1)))
		}
	case BF16:
		frozen.weight = keeper.Keep(s.cast(weight, bfloat16Type))
	default:
		frozen.weight = keeper.Keep(weight)
	}
	return frozen
}

func (s *Scope) pack(weight Tensor) Tensor {
	return s.callNative(func(out *native.Tensor) error { return native.Pack(out, weight.raw()) })
}

// Adapted applies a frozen layer and adds its low-rank adapter, x·downᵀ·upᵀ, which may be absent.
func (s *Scope) Adapted(x Tensor, layer Frozen, down, up Tensor) Tensor {
	inBytes := s.backend.Precision == Int8
	switch {
	case down.Defined() && (!inBytes || !s.fits(down.Size(0), down.Size(1), up.Size(0))):
		adapted := s.Affine(s.Affine(x, down, Tensor{}), up, Tensor{})
		return s.Add(s.Adapted(x, layer, Tensor{}, Tensor{}), adapted)
	case inBytes:
		return s.callNative(func(out *native.Tensor) error {
			return native.FrozenLinear(
				out, x.raw(), layer.weight.raw(), layer.transpose.raw(), layer.bias.raw(), down.raw(), up.raw(),
			)
		})
	default:
		return s.Linear(x, layer.weight, layer.bias)
	}
}
