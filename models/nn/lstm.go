//go:build libtorch

package nn

import (
	"math"
	"slices"

	"hearsay/internal/train/torch"
)

// BiLSTM reads sequences of any lengths in both directions, with no padding.
type BiLSTM struct{ forwards, backwards lstm }

// lstm has PyTorch's order of gates: input, forget, candidate, output.
type lstm struct {
	input     Dense
	recurrent torch.Tensor
}

// NewBiLSTM builds both directions, each with states of the given width.
func NewBiLSTM(b Builder, inputs, width int) BiLSTM {
	direction := func(b Builder) lstm {
		return lstm{
			input:     Dense{Weight: b.Uniform("input", width, 4*width, inputs), Bias: b.Uniform("bias", width, 4*width)},
			recurrent: b.Uniform("recurrent", width, 4*width, width),
		}
	}
	return BiLSTM{direction(b.Under("forwards")), direction(b.Under("backwards"))}
}

// States returns [tokens, 2×width], sequence after sequence. Each sequence
// lists rows of inputs, and none is empty.
func (l BiLSTM) States(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
	return l.read(s, inputs, sequences, func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor {
		return s.Rows(states, slices.Concat(places...))
	})
}

// Last returns [sequences, 2×width]: where each direction ends.
func (l BiLSTM) Last(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
	return l.read(s, inputs, sequences, func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor {
		ends := make([]int, len(places))
		for i, at := range places {
			ends[i] = slices.Max(at)
		}
		return s.Rows(states, ends)
	})
}

// Summed returns [sequences, 2×width]: the sum of each one's states, over the root of their number.
func (l BiLSTM) Summed(s *torch.Scope, inputs torch.Tensor, sequences [][]int) torch.Tensor {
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
func (l BiLSTM) read(
	s *torch.Scope, inputs torch.Tensor, sequences [][]int,
	pool func(s *torch.Scope, states torch.Tensor, places [][]int) torch.Tensor,
) torch.Tensor {
	direction := func(one lstm, reversed bool) torch.Tensor {
		return s.Within(func(s *torch.Scope) torch.Tensor {
			rows, active, places := byTime(sequences, reversed)
			return pool(s, s.LSTM(one.input.ApplyFast(s, inputs), one.recurrent, rows, active), places)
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
