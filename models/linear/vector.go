// Package linear holds the small learners that need no libtorch: TF-IDF over
// hashed n-grams, logistic regression, a linear SVM and boosted trees. The
// same input gives the same model, and a fitted model is safe for concurrent use.
package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Entry is one column of a Vector.
type Entry struct {
	Column int32
	Value  float32
}

// Vector is a sparse row of features, in which no column occurs twice.
type Vector []Entry

// Dense returns the vector whose columns are the given values.
func Dense[F float32 | float64](values []F) Vector {
	vector := make(Vector, len(values))
	for i, value := range values {
		vector[i] = Entry{int32(i), float32(value)}
	}
	return vector
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float64) []float64 {
	total := floats.LogSumExp(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - total)
	}
	return scores
}

// Pick returns the items at the given indices.
func Pick[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}

// Map returns f of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

func narrow(values []float64) []float32 {
	return Map(values, func(value float64) float32 { return float32(value) })
}

func widen(values []float32) []float64 {
	return Map(values, func(value float32) float64 { return float64(value) })
}
