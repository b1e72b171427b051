package submission

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	resamples     = 2000
	bootstrapSeed = 2019
)

// Interval is the central 95% of a figure's bootstrap distribution.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Intervals says how much the figures depend on which threads were collected.
type Intervals struct {
	Unit      string    `json:"unit"` // what was resampled: "thread" or "post"
	Resamples int       `json:"resamples"`
	Accuracy  Interval  `json:"accuracy"`
	MacroF1   Interval  `json:"macro_f1"`
	RMSE      *Interval `json:"rmse,omitempty"`
}

// metric reads one figure off a tally.
type metric func(tally) float64

func (s *sheet) intervals() *Intervals {
	if len(s.units) < 2 || s.total().answered == 0 {
		return nil
	}
	tallies := s.resample()
	of := func(figure metric) Interval {
		var values []float64
		for _, t := range tallies {
			if t.answered > 0 {
				values = append(values, figure(t))
			}
		}
		return central(values)
	}
	intervals := &Intervals{Unit: s.unit, Resamples: resamples, Accuracy: of(tally.accuracy), MacroF1: of(tally.macroF1)}
	if s.hasRMSE {
		intervals.RMSE = new(of(tally.rmse))
	}
	return intervals
}

// resample draws the units with replacement, many times over. The seed is
// fixed, so sheets of one key get the same draws.
func (s *sheet) resample() []tally {
	random := rand.New(rand.NewPCG(bootstrapSeed, 0))
	drawn := make([]int, len(s.units))
	tallies := make([]tally, resamples)
	for i := range tallies {
		for j := range drawn {
			drawn[j] = random.IntN(len(drawn))
		}
		tallies[i] = s.tally(drawn)
	}
	return tallies
}

func central(values []float64) Interval {
	slices.Sort(values)
	return Interval{
		Low:  stat.Quantile(0.025, stat.Empirical, values, nil),
		High: stat.Quantile(0.975, stat.Empirical, values, nil),
	}
}
