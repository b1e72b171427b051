package linear

import (
	"math"
	"time"
)

// Number is 1 for true and 0 for false.
func Number(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Flag is the Number of a field, or NaN where it is missing.
func Flag(field *bool) float64 {
	if field == nil {
		return math.NaN()
	}
	return Number(*field)
}

// LogCount is log(1 + field), with negative counts as 0, or NaN where it is missing.
func LogCount(field *int) float64 {
	if field == nil {
		return math.NaN()
	}
	return math.Log1p(float64(max(*field, 0)))
}

// Minutes is the time that passed, never negative, or NaN where a time is missing.
func Minutes(from, to time.Time) float64 {
	if from.IsZero() || to.IsZero() {
		return math.NaN()
	}
	return max(0, to.Sub(from).Minutes())
}
