//go:build libtorch

package torch

import (
	"math"
	"slices"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

// Span is a run of tokens that attend to each other and to earlier spans of their row.
type Span struct {
	Length int
	Sees   []int
}

// Mask says which tokens attend to which, for rows laid end to end with no padding.
type Mask struct {
	heads  int
	causal bool
	// For the kernel; see hs_spans.
	spanStart, seenStart, seen, rowStart Tensor
	// For libtorch, which takes padded rows and a dense mask.
	dense            Tensor
	padded, unpadded []int
}

// Mask prepares the mask of a batch for all layers. In a causal span a token
// does not see those after it.
func (s *Scope) Mask(rows [][]Span, heads, headWidth int, causal bool) Mask {
	mask := Mask{heads: heads, causal: causal}
	if s.fits(headWidth) {
		mask.listSpans(s, rows)
	} else {
		mask.fillDense(s, rows, Window{})
	}
	return mask
}

// Window lets a token see only those whose position is within Reach of its own.
type Window struct {
	Positions []int // of each token; nil hides nothing
	Reach     int
}

// WindowMask is Mask with a window. The kernel knows none, so it serves only where nothing is out of reach.
func (s *Scope) WindowMask(rows [][]Span, heads, headWidth int, window Window) Mask {
	if !slices.ContainsFunc(window.Positions, func(position int) bool { return position > window.Reach }) {
		return s.Mask(rows, heads, headWidth, false)
	}
	mask := Mask{heads: heads}
	mask.fillDense(s, rows, window)
	return mask
}

// hide closes the keys that are too far from a token, in the row that starts at the token first.
func (w Window) hide(keys []float32, first, token int) {
	if w.Positions == nil {
		return
	}
	for key, position := range w.Positions[first : first+len(keys)] {
		if distance := position - w.Positions[first+token]; max(distance, -distance) > w.Reach {
			keys[key] = float32(math.Inf(-1))
		}
	}
}

func (m *Mask) listSpans(s *Scope, rows [][]Span) {
	spanStart, seenStart, rowStart := []int{0}, []int{0}, []int{0}
	var seen []int
	for r, row := range rows {
		for i, span := range row {
			for _, other := range span.Sees {
				seen = append(seen, rowStart[r]+other)
			}
			seen = append(seen, rowStart[r]+i)
			seenStart = append(seenStart, len(seen))
			spanStart = append(spanStart, spanStart[len(spanStart)-1]+span.Length)
		}
		rowStart = append(rowStart, rowStart[r]+len(row))
	}
	m.spanStart, m.seenStart, m.seen, m.rowStart = s.Ints(spanStart), s.Ints(seenStart), s.Ints(seen), s.Ints(rowStart)
}

func (m *Mask) fillDense(s *Scope, rows [][]Span, window Window) {
	starts, longest := make([][]int, len(rows)), 0
	for r, row := range rows {
		starts[r] = []int{0}
		for i, span := range row {
			starts[r] = append(starts[r], starts[r][i]+span.Length)
		}
		longest = max(longest, starts[r][len(row)])
	}
	cells := make([]float32, len(rows)*longest*longest)
	for i := range cells {
		if i/longest%longest != i%longest { // padding sees itself, so no softmax is empty
			cells[i] = float32(math.Inf(-1))
		}
	}
	m.padded = make([]int, len(rows)*longest)
	for r, row := range rows {
		first := len(m.unpadded)
		for i, span := range row {
			for token := starts[r][i]; token < starts[r][i+1]; token++ {
				at := r*longest + token
				m.padded[at] = len(m.unpadded)
				m.unpadded = append(m.unpadded, at)
				keys, end := cells[at*longest:], starts[r][i+1]
				if m.causal {
					end = token + 1
				}
				clear(keys[starts[r][i]:end])
				for _, other := range span.Sees {
					clear(keys[starts[r][other]:starts[r][other+1]])
				}
				window.hide(keys[:starts[r][len(row)]], first, token)
			}
		}
	}
	m.dense = s.Floats(cells, len(rows), 1, longest, longest)
}

// Attend takes queries, keys and values side by side, [tokens, 3×width], and
// returns [tokens, width].
func (s *Scope) Attend(qkv Tensor, m Mask) Tensor {
	if !m.dense.Defined() {
		return s.callNative(func(out *native.Tensor) error {
			return native.SpanAttention(
				out, qkv.raw(), m.spanStart.raw(), m.seenStart.raw(), m.seen.raw(), m.rowStart.raw(), m.heads, m.causal,
			)
		})
	}
	const defaultScale = 1
	width := qkv.Size(1) / 3
	heads := s.Reshape(s.Rows(qkv, m.padded), m.dense.Size(0), -1, 3*m.heads, width/m.heads)
	heads = s.Transpose(heads, 1, 2) // [rows, 3×heads, longest, head width]
	q, k, v := s.Narrow(heads, 1, 0, m.heads), s.Narrow(heads, 1, m.heads, m.heads), s.Narrow(heads, 1, 2*m.heads, m.heads)
	attended := s.call(func(out result) {
		libtch.AtgScaledDotProductAttention(out, q.handle, k.handle, v.handle, m.dense.handle, 0, 0, 0, defaultScale)
	})
	return s.Rows(s.Reshape(s.Transpose(attended, 1, 2), -1, width), m.unpadded)
}
