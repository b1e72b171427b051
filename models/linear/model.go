package linear

// Targets are the labels of a training set.
type Targets struct {
	Labels  []int // below Classes; a class may have no row
	Classes int
	Weights []float64 // one a row; nil counts each once
}

// Data is a training set.
type Data struct {
	Targets
	Rows    []Vector
	Columns int
	// Offsets, if set, has for each row what FitLogistic adds to its scores. A row may have none.
	Offsets [][]float64
}

func (d Targets) weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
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
