//go:build libtorch

package models

import (
	"math"
	"slices"

	"hearsay/internal/torch"
)

// biLSTM reads sequences of any lengths in both directions, with no padding.
type biLSTM struct{ forwards, backwards lstm }

// lstm has PyTorch's order of gates: input, forget, candidate, output.
type lstm struct {
	input     dense
	recurrent torch.Tensor
}

func newBiLSTM(b builder, inputs, width int) biLSTM {
	direction := func(b builder) lstm {
		return lstm{
			input:     dense{b.uniform("input", width, 4*width, inputs), b.uniform("bias", width, 4*width)},
			recurrent: b.uniform("recurrent", width, 4*width, width),
		}
	}
	return biLSTM{direction(b.under("forwards")), direction(b.under("backwards"))}
}

// states returns [tokens, 2×width], sequence after sequence. Each sequence
// lists rows of inputs, and none is empty.
func (l biLSTM) states(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
	return l.read(s, inputs, sequences, func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor {
		return s.Rows(states, slices.Concat(places...))
	})
}

// last returns [sequences, 2×width]: where each direction ends.
func (l biLSTM) last(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
	return l.read(s, inputs, sequences, func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor {
		ends := make([]int, len(places))
		for i, at := range places {
			ends[i] = slices.Max(at)
		}
		return s.Rows(states, ends)
	})
}

// summed returns [sequences, 2×width]: the sum of each one's states, over the root of their number.
func (l biLSTM) summed(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
	return l.read(s, inputs, sequences, func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor {
		owners, scales := make([]int, states.Size(0)), make([]float32, len(places))
		for i, at := range places {
			scales[i] = float32(1 / math.Sqrt(float64(len(at))))
			for _, place := range at {
				owners[place] = i
			}
		}
		return s.Mul(s.SumRows(states, owners, len(places)), s.Floats(scales, len(scales), 1))
	})
}

// read joins what pool takes from each direction's states, which are in the order of byTime.
func (l biLSTM) read(
	s *torch.Scope, inputs torch.Tensor, sequences [][]int,
	pool func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor,
) torch.Tensor {
	direction := func(one lstm, reversed bool) torch.Tensor {
		return s.Within(func(s *torch.Scope) torch.Tensor {
			rows, active, places := byTime(sequences, reversed)
			return pool(s, s.LSTM(one.input.applyFast(s, inputs), one.recurrent, rows, active), places)
		})
	}
	return s.Cat(1, direction(l.forwards, false), direction(l.backwards, true))
}

// byTime orders tokens by time step, the longest sequence first. It returns
// their rows, how many each step has, and the place of each sequence's tokens.
func byTime(sequences [][]int, reversed bool) (rows, active []int, places [][]int) {
	order, places := make([]int, len(sequences)), make([][]int, len(sequences))
	for i, sequence := range sequences {
		order[i], places[i] = i, make([]int, len(sequence))
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(sequences[b]) - len(sequences[a]) })
	for step := range sequences[order[0]] {
		for len(sequences[order[len(order)-1]]) <= step {
			order = order[:len(order)-1]
		}
		active = append(active, len(order))
		for _, i := range order {
			token := step
			if reversed {
				token = len(sequences[i]) - 1 - step
			}
			places[i][token], rows = len(rows), append(rows, sequences[i][token])
		}
	}
	return rows, active, places
}
