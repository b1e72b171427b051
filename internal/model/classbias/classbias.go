// Package classbias moves the lines between classes to where macro-F1 is highest.
package classbias

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// sharpness makes the search count near misses in part, so that it follows no single post.
	sharpness = 4
	step      = 0.05
	largest   = 2.0
)

// Example is a held-out prediction, and the index of its true class.
type Example struct {
	P     []float64
	Class int
}

// Fit returns a bias in log-odds for each class, by coordinate ascent on a smoothed macro-F1.
func Fit(examples []Example, classes int) []float64 {
	sharp := make([]Example, len(examples))
	for i, e := range examples {
		sharp[i] = Example{make([]float64, classes), e.Class}
		for class, p := range e.P {
			sharp[i].P[class] = math.Pow(p, sharpness)
		}
	}
	biases := make([]float64, classes)
	best := softF1(sharp, biases)
	for improved := true; improved; {
		improved = false
		for class := range biases {
			for _, move := range []float64{step, -step} {
				tried := slices.Clone(biases)
				tried[class] += move
				if score := softF1(sharp, tried); math.Abs(tried[class]) <= largest && score > best+1e-6 {
					biases, best, improved = tried, score, true
				}
			}
		}
	}
	return biases
}

// softF1 sums the F1 of the classes that the examples have.
func softF1(sharp []Example, biases []float64) (sum float64) {
	factors, shares := make([]float64, len(biases)), make([]float64, len(biases))
	for class, bias := range biases {
		factors[class] = math.Exp(sharpness * bias)
	}
	right, said, gold := make([]float64, len(biases)), make([]float64, len(biases)), make([]float64, len(biases))
	for _, e := range sharp {
		floats.MulTo(shares, e.P, factors)
		floats.Scale(1/floats.Sum(shares), shares)
		floats.Add(said, shares)
		right[e.Class] += shares[e.Class]
		gold[e.Class]++
	}
	for class := range biases {
		if gold[class] > 0 {
			sum += 2 * right[class] / (said[class] + gold[class])
		}
	}
	return sum
}

// Apply returns the probabilities with the biases added to their logarithms.
func Apply(p, biases []float64) []float64 {
	moved := make([]float64, len(p))
	for class := range p {
		moved[class] = p[class] * math.Exp(biases[class])
	}
	floats.Scale(1/floats.Sum(moved), moved)
	return moved
}
