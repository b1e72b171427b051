//go:build libtorch

package torch

import "github.com/sugarme/gotch/libtch"

// MetRows holds the rows of a table that a training step has looked up, so that the others cost nothing.
type MetRows struct {
	keeper  Keeper
	indexes [][]int
	rows    []Tensor
}

// NewMetRows returns an empty set, which lives as long as the table's keeper.
func NewMetRows(keeper *Keeper) *MetRows {
	met := &MetRows{}
	keeper.inner = append(keeper.inner, &met.keeper)
	return met
}

// MeetRows is Rows whose gradient goes to met, and not to the table.
func (s *Scope) MeetRows(table Tensor, indexes []int, met *MetRows) Tensor {
	rows := s.Rows(s.Detach(table), indexes)
	if s.training {
		rows = s.Trainable(rows)
		met.indexes, met.rows = append(met.indexes, indexes), append(met.rows, met.keeper.Keep(rows))
	}
	return rows
}

// Adagrad moves the rows that were met, and forgets them. squares is [rows, 1]: the sum over steps of each row's
// mean squared gradient. So a rare word takes large steps, as if weighed by its inverse frequency.
func (s *Scope) Adagrad(table, squares Tensor, met *MetRows, rate float64) {
	const epsilon = 1e-20
	for i, rows := range met.rows {
		gradient, indexes := s.Gradient(rows), met.indexes[i]
		mean := s.Scale(s.Sum(s.Mul(gradient, gradient), 1), 1/float64(table.Size(1)))
		s.addRowsInPlace(squares, indexes, s.Reshape(mean, len(indexes), 1))
		size := s.unary(libtch.AtgSqrt, s.Add(s.Rows(squares, indexes), s.Floats([]float32{epsilon}, 1)))
		s.addRowsInPlace(s.Detach(table), indexes, s.Div(gradient, s.Scale(size, -1/rate)))
	}
	met.keeper.Close()
	met.indexes, met.rows = nil, nil
}

func (s *Scope) addRowsInPlace(base Tensor, indexes []int, x Tensor) {
	index := s.Ints(indexes)
	s.call(func(out result) { libtch.AtgIndexAdd_(out, base.handle, 0, index.handle, x.handle) })
}
