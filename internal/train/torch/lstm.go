//go:build libtorch

package torch

import "hearsay/internal/train/torch/native"

// LSTM returns the state after each token, [tokens, width]. The tokens are rows of projected, which holds the
// inputs' part of the gates in PyTorch's order. They come step by step, active[step] at a time, from the longest
// sequence down.
func (s *Scope) LSTM(projected, recurrent Tensor, rows, active []int) Tensor {
	width := recurrent.Size(1)
	if s.fits(width) {
		start := make([]int, len(active)+1)
		for step, count := range active {
			start[step+1] = start[step] + count
		}
		return s.callNative(func(out *native.Tensor) error {
			return native.LSTM(out, projected.raw(), recurrent.raw(), s.Ints(rows).raw(), s.Ints(start).raw())
		})
	}
	hidden, cell := s.Zeros(active[0], width), s.Zeros(active[0], width)
	states := make([]Tensor, len(active))
	for step, input := range s.Split(s.Rows(projected, rows), 0, active...) {
		s.Nested(func(inner *Scope) { // or a viral thread's gates would fill the memory
			gates := inner.Add(input, inner.Affine(inner.Narrow(hidden, 0, 0, active[step]), recurrent, Tensor{}))
			nextHidden, nextCell := inner.lstmStep(gates, inner.Narrow(cell, 0, 0, active[step]), width)
			hidden, cell = s.Adopt(nextHidden), s.Adopt(nextCell)
		})
		states[step] = hidden
	}
	return s.Cat(0, states...)
}

func (s *Scope) lstmStep(joined, cell Tensor, width int) (nextHidden, nextCell Tensor) {
	gates := s.Split(joined, 1, width, width, width, width)
	cell = s.Add(s.Mul(s.Sigmoid(gates[1]), cell), s.Mul(s.Sigmoid(gates[0]), s.Tanh(gates[2])))
	return s.Mul(s.Sigmoid(gates[3]), s.Tanh(cell)), cell
}
