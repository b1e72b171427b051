package linear

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// FitLogistic fits a multinomial logistic regression. It minimises c times the
// weighted log loss plus half the squared weights. The biases are penalised
// too, which keeps a class without rows finite.
func FitLogistic(data Data, c float64) (*Model, error) {
	scores := make([]float64, data.Classes)
	weights, err := minimise(make([]float64, (data.Columns+1)*data.Classes), func(weights, gradient []float64) float64 {
		copy(gradient, weights)
		loss := floats.Dot(weights, weights) / 2
		for i, row := range data.Rows {
			score(scores, weights, row)
			if data.Offsets != nil && len(data.Offsets[i]) > 0 {
				floats.Add(scores, data.Offsets[i])
			}
			loss += logLoss(scores, data.Labels[i], c*data.weight(i))
			addOuter(gradient, row, scores)
		}
		return loss
	})
	if err != nil {
		return nil, err
	}
	return newModel(data.Classes, weights), nil
}

// logLoss returns the weighted loss of scores, and overwrites them with its gradient.
func logLoss(scores []float64, label int, weight float64) float64 {
	total := floats.LogSumExp(scores)
	loss := total - scores[label]
	for class, value := range scores {
		scores[class] = weight * math.Exp(value-total)
	}
	scores[label] -= weight
	return weight * loss
}

// minimise runs L-BFGS on a function that returns its value and fills in its gradient.
func minimise(start []float64, objective func(x, gradient []float64) float64) ([]float64, error) {
	// gonum asks for the value and the gradient apart; one pass gives both.
	var value float64
	var at []float64
	gradient := make([]float64, len(start))
	evaluate := func(x []float64) float64 {
		if !slices.Equal(x, at) {
			at = append(at[:0], x...)
			value = objective(x, gradient)
		}
		return value
	}
	problem := optimize.Problem{Func: evaluate, Grad: func(into, x []float64) {
		evaluate(x)
		copy(into, gradient)
	}}
	settings := &optimize.Settings{
		MajorIterations:   300,
		GradientThreshold: 1e-6,
		Converger:         &optimize.FunctionConverge{Relative: 1e-5, Iterations: 3},
	}
	result, err := optimize.Minimize(problem, start, settings, &optimize.LBFGS{Store: 6})
	// These two mean that rounding hides any further gain.
	if err != nil && !errors.Is(err, optimize.ErrLinesearcherFailure) && !errors.Is(err, optimize.ErrNoProgress) {
		return nil, fmt.Errorf("fitting a logistic regression: %w", err)
	}
	return result.X, nil
}
