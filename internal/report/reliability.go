package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hearsay/internal/view/plain"
)

// Outcome is a prediction's confidence, and whether it was right.
type Outcome struct {
	Confidence float64
	Right      bool
}

const (
	mostBins = 10
	leastBin = 20 // in fewer predictions, the share that is right is mostly noise
)

// reliability plots how often predictions are right against how sure they are.
// Bins hold about equally many, and never part equal confidences.
func reliability(outcomes []Outcome) Chart {
	sorted := slices.SortedFunc(
		slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(a.Confidence, b.Confidence) },
	)
	bins := min(max(len(sorted)/leastBin, 1), mostBins)
	var model Series
	var gap, sure, right, size float64
	for i, outcome := range sorted {
		sure, size = sure+outcome.Confidence, size+1
		if outcome.Right {
			right++
		}
		full := (i+1)*bins >= (len(model.X)+1)*len(sorted) && size >= leastBin && len(sorted)-i > leastBin
		if i == len(sorted)-1 || full && sorted[i+1].Confidence != outcome.Confidence {
			model.X, model.Y = append(model.X, sure/size), append(model.Y, right/size)
			gap += math.Abs(sure - right)
			sure, right, size = 0, 0, 0
		}
	}
	model.Name = fmt.Sprintf(
		"the model, %s (mean gap %.3f)", plain.Counted(len(sorted), "prediction", "predictions"), gap/float64(len(sorted)),
	)
	ideal := Series{Name: "perfect calibration", X: []float64{0, 1}, Y: []float64{0, 1}}
	return Chart{Title: "Reliability", XLabel: "confidence", YLabel: "share right", Series: []Series{model, ideal}}
}
