//go:build libtorch

package torch

import "github.com/sugarme/gotch/libtch"

// TouchedRows holds the rows of a table that a training step has looked up, so that the others cost nothing.
type TouchedRows struct {
	keeper  Keeper
	indexes [][]int
	rows    []Tensor
}

// NewTouchedRows returns an empty set, which lives as long as the table's keeper.
func NewTouchedRows(keeper *Keeper) *TouchedRows {
	touched := &TouchedRows{}
	keeper.inner = append(keeper.inner, &touched.keeper)
	return touched
}

// TouchRows is Rows whose gradient goes to touched, and not to the table.
func (s *Scope) TouchRows(table Tensor, indexes []int, touched *TouchedRows) Tensor {
	rows := s.Rows(s.Detach(table), indexes)
	if s.training {
		rows = s.Trainable(rows)
		touched.indexes, touched.rows = append(touched.indexes, indexes), append(touched.rows, touched.keeper.Keep(rows))
	}
	return rows
}

// Adagrad moves the rows that were looked up, and forgets them. squares is [rows, 1]: the sum over steps of each row's
// mean squared gradient. So a rare word takes large steps, as if weighed by its inverse frequency.
func (s *Scope) Adagrad(table, squares Tensor, touched *TouchedRows, rate float64) {
	const epsilon = 1e-20
	for i, rows := range touched.rows {
		gradient, indexes := s.Gradient(rows), touched.indexes[i]
		mean := s.Scale(s.Sum(s.Mul(gradient, gradient), 1), 1/float64(table.Size(1)))
		s.addRowsInPlace(squares, indexes, s.Reshape(mean, len(indexes), 1))
		size := s.unary(libtch.AtgSqrt, s.Add(s.Rows(squares, indexes), s.Floats([]float32{epsilon}, 1)))
		s.addRowsInPlace(s.Detach(table), indexes, s.Div(gradient, s.Scale(size, -1/rate)))
	}
	touched.keeper.Close()
	touched.indexes, touched.rows = nil, nil
}

func (s *Scope) addRowsInPlace(base Tensor, indexes []int, x Tensor) {
	index := s.Ints(indexes)
	s.call(func(out result) { libtch.AtgIndexAdd_(out, base.handle, 0, index.handle, x.handle) })
}
