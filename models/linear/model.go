package linear

import "math"

// Data is a labelled training set.
type Data struct {
	Rows    []Vector
	Labels  []int // below Classes; a class may have no row
	Columns int
	Classes int
	Weights []float64 // one a row; nil counts each once
}

func (d Data) weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// Balance returns a weight for each label: its class's count to the power of
// -strength, scaled to a mean of 1. Strength 1 makes the classes equal.
func Balance(labels []int, strength float64) []float64 {
	counts := map[int]float64{}
	for _, label := range labels {
		counts[label]++
	}
	var total float64
	weights := Map(labels, func(label int) float64 {
		weight := math.Pow(counts[label], -strength)
		total += weight
		return weight
	})
	return Map(weights, func(weight float64) float64 { return weight * float64(len(labels)) / total })
}

// Model gives each class a linear score.
type Model struct {
	classes int
	weights []float32 // [column, class], the biases being a last column
}

func newModel(classes int, weights []float64) *Model {
	return &Model{classes, narrow(weights)}
}

// Scores returns each class's logit or margin.
func (m *Model) Scores(row Vector) []float64 {
	scores := make([]float64, m.classes)
	score(scores, m.weights, row)
	return scores
}

func score[F float32 | float64](scores []float64, weights []F, row Vector) {
	classes := len(scores)
	for class, bias := range weights[len(weights)-classes:] {
		scores[class] = float64(bias)
	}
	for _, entry := range row {
		value := float64(entry.Value)
		for class, weight := range weights[int(entry.Column)*classes:][:classes] {
			scores[class] += value * float64(weight)
		}
	}
}

// addOuter adds the outer product of a row, with its bias column, and steps to weights.
func addOuter(weights []float64, row Vector, steps []float64) {
	classes := len(steps)
	for class, step := range steps {
		weights[len(weights)-classes+class] += step
	}
	for _, entry := range row {
		value := float64(entry.Value)
		column := weights[int(entry.Column)*classes:][:classes]
		for class, step := range steps {
			column[class] += value * step
		}
	}
}
