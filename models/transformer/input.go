//go:build libtorch

package transformer

import (
	"slices"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
)

// input is rows laid end to end, with no padding.
type input struct {
	tokens, positions []int
	previous          []int // the token read before each one, or -1
	spans             [][]torch.Span
	targets           []chain.Target
	isSource          []float32
	corpora           []int // of each target, counted from 1; 0 is the run's own. Nil where all are
	pooled, pools     []int // token pooled[i] counts towards target pools[i]
}

// newInput pools a target's tokens, or for a causal model the last, which has seen them all.
func newInput(rows []chain.Row, causal bool) input {
	var in input
	for _, row := range rows {
		starts, spans := make([]int, len(row.Segments)), make([]torch.Span, len(row.Segments))
		for i, segment := range row.Segments {
			starts[i], spans[i] = len(in.tokens), torch.Span{Length: len(segment.Tokens), Sees: segment.Sees}
			previous := -1
			if len(segment.Sees) > 0 {
				above := segment.Sees[len(segment.Sees)-1]
				previous = starts[above] + spans[above].Length - 1
			}
			for offset := range segment.Tokens {
				in.positions, in.previous = append(in.positions, segment.Position+offset), append(in.previous, previous)
				previous = starts[i] + offset
			}
			in.tokens = append(in.tokens, segment.Tokens...)
		}
		in.spans = append(in.spans, spans)
		for _, target := range row.Targets {
			if causal {
				target.From = target.To - 1
			}
			in.addTarget(target, starts[target.Segment])
		}
	}
	return in
}

func (in *input) addTarget(target chain.Target, segmentStart int) {
	for token := target.From; token < target.To; token++ {
		in.pooled, in.pools = append(in.pooled, segmentStart+token), append(in.pools, len(in.targets))
	}
	in.targets, in.isSource = append(in.targets, target), append(in.isSource, 0)
	if target.Source {
		in.isSource[len(in.isSource)-1] = 1
	}
}

// positionRows returns each token's row of the position table.
func (in input) positionRows(c backbone.Config) []int {
	rows := slices.Clone(in.positions)
	for i, position := range rows {
		rows[i] = c.PositionRow(position)
	}
	return rows
}

func (in input) mask(s *torch.Scope, c backbone.Config) torch.Mask {
	return s.Mask(in.spans, c.Heads, c.Width/c.Heads, c.Causal)
}
