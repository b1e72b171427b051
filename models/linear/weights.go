package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Balance scales the rows' weights so that the classes present weigh the same,
// and the total stays. Nil weights count each row once.
func Balance(labels []int, weights []float64) []float64 {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(labels))
	}
	totals := map[int]float64{}
	for i, label := range labels {
		totals[label] += weights[i]
	}
	each := floats.Sum(weights) / float64(len(totals))
	balanced := make([]float64, len(labels))
	for i, label := range labels {
		balanced[i] = weights[i] * each / totals[label]
	}
	return balanced
}

// GroupWeights gives a group a total weight of the square root of its size, since
// its items repeat one another. An item of the empty group stands alone. The mean is 1.
func GroupWeights(groups []string) []float64 {
	weights := make([]float64, len(groups))
	for _, members := range gather(groups) {
		for _, item := range members {
			weights[item] = 1 / math.Sqrt(float64(len(members)))
		}
	}
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}
