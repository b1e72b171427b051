//go:build libtorch

package torch

import (
	"math"
	"testing"
)

func TestAdagradMovesOnlyTheRowsMet(t *testing.T) {
	const rows, width, rate = 5, 4, 0.3
	var keeper Keeper
	defer keeper.Close()
	var table, squares Tensor
	want, sums, touched := noise(1, rows*width), make([]float64, rows), NewTouchedRows(&keeper)
	must(t, Backend{}.Run(func(s *Scope) {
		table, squares = keeper.Keep(s.Trainable(s.Floats(want, rows, width))), keeper.Keep(s.Zeros(rows, 1))
	}))
	for step, indexes := range [][]int{{3, 0}, {1, 3, 2}, {3}} {
		gradient := noise(uint64(step+2), len(indexes)*width)
		for i, row := range indexes {
			own := gradient[i*width : (i+1)*width]
			for _, g := range own {
				sums[row] += float64(g*g) / width
			}
			for j, g := range own {
				want[row*width+j] -= rate * g / float32(math.Sqrt(sums[row]))
			}
		}
		must(t, Backend{}.Train(1, func(s *Scope) {
			looked := s.Within(func(s *Scope) Tensor { return s.Reshape(s.TouchRows(table, indexes, touched), -1) })
			s.Backward(s.Sum(s.Mul(looked, s.Floats(gradient, len(gradient))), 0))
			s.Adagrad(table, squares, touched, rate)
			if off := relativeError(s.Values(table), want); !(off < 1e-6) {
				t.Errorf("step %d: off by %g", step, off)
			}
		}))
	}
}
