//go:build libtorch

package torch

import (
	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

// fits reports whether the kernels are in use and accept these widths.
func (s *Scope) fits(widths ...int) bool {
	for _, width := range widths {
		if width%native.Panel != 0 {
			return false
		}
	}
	return s.backend.Kernels
}

// GELU applies the exact activation, or GPT's approximation by tanh.
func (s *Scope) GELU(x Tensor, byTanh bool) Tensor {
	if s.fits(x.Size(-1)) {
		return s.callNative(func(out *native.Tensor) error { return native.GELU(out, x.raw(), byTanh) })
	}
	approximation := "none"
	if byTanh {
		approximation = "tanh"
	}
	return s.call(func(out result) { libtch.AtgGelu(out, x.handle, approximation) })
}

// DropoutAdd returns Dropout(x) + residual.
func (s *Scope) DropoutAdd(x, residual Tensor, share float64) Tensor {
	if s.training && share > 0 && s.fits(x.Size(-1)) {
		return s.callNative(func(out *native.Tensor) error { return native.DropoutAdd(out, x.raw(), residual.raw(), share) })
	}
	return s.Add(s.Dropout(x, share), residual)
}
