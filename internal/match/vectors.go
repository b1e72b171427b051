package match

import (
	"math"

	"hearsay/internal/infer/kernel"
)

// dimensions is the length of a sentence vector.
const dimensions = 384

// Vector is a sentence vector of unit length, quantised to int8.
type Vector struct {
	Scale  float32
	Values [dimensions]int8
}

func quantise(numbers []float32) *Vector {
	var peak float32
	for _, x := range numbers {
		peak = max(peak, x, -x)
	}
	v, squares := &Vector{}, 0.0
	if peak == 0 {
		return v
	}
	for i, x := range numbers {
		rounded := math.Round(float64(x / peak * math.MaxInt8))
		v.Values[i], squares = int8(rounded), squares+rounded*rounded
	}
	v.Scale = float32(1 / math.Sqrt(squares))
	return v
}

// cosine is 0 where a vector is absent.
func cosine(a, b *Vector) float64 {
	if a == nil || b == nil {
		return 0
	}
	var sum int32
	for i := range dimensions {
		sum += int32(a.Values[i]) * int32(b.Values[i])
	}
	return float64(sum) * float64(a.Scale) * float64(b.Scale)
}

const (
	lanes  = kernel.Lanes
	groups = dimensions / kernel.Depth // of a panel
)

// panels are vectors as the encoder's matmul takes them, sixteen to a panel. It rounds them once more, so its
// cosines serve to find candidates, and cosine to score those.
type panels []kernel.Group

func newPanels(side kernel.Side, count int, vector func(i int) *Vector) panels {
	p := make(panels, (count+lanes-1)/lanes*groups)
	var scratch kernel.Scratch
	var numbers [dimensions * lanes]float32
	for first := 0; first < count; first += lanes {
		clear(numbers[:])
		for lane := range min(lanes, count-first) {
			if v := vector(first + lane); v != nil {
				for i, value := range &v.Values {
					numbers[i*lanes+lane] = float32(value) * v.Scale
				}
			}
		}
		for g := range groups {
			kernel.Best().Quantise(&p[first/lanes*groups+g], side, numbers[g*kernel.Depth*lanes:], lanes, &scratch)
		}
	}
	return p
}

// scan compares one panel of rows with the first count vectors of p. It gives visit the cosines of each of the
// first rows, in runs that fit the processor's cache.
func (p panels) scan(panel panels, rows, count int, visit func(row, first int, cosines []float32)) {
	const run = 48 * lanes
	out := kernel.Panels{Data: make([]float32, lanes*run), RowStride: run, PanelStride: lanes}
	for first := 0; first < count; first += run {
		size := min(run, count-first)
		columns := p[first/lanes*groups:][:(size+lanes-1)/lanes*groups]
		kernel.Best().MatMul(out, panel, columns, &[lanes]float32{}, false)
		for row := range rows {
			visit(row, first, out.Data[row*run:][:size])
		}
	}
}

// best keeps the places of the highest scores, the highest first. Of equal scores, the first offered stays ahead.
type best struct {
	most   int
	least  float32 // a score must be above this
	places []int32
	scores []float32
}

func (b *best) offer(place int, score float32) {
	if score > b.least {
		b.insert(place, score)
	}
}

func (b *best) insert(place int, score float32) {
	if len(b.places) < b.most {
		b.places, b.scores = append(b.places, 0), append(b.scores, 0)
	}
	at := len(b.places) - 1
	for ; at > 0 && b.scores[at-1] < score; at-- {
		b.places[at], b.scores[at] = b.places[at-1], b.scores[at-1]
	}
	b.places[at], b.scores[at] = int32(place), score
	if len(b.places) == b.most {
		b.least = b.scores[b.most-1]
	}
}
