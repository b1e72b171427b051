package shares

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// The expected estimate is ppi-python's:
//
//	i = np.arange(300); f = (i * 37 % 100) / 100; y = 1.0 * (f + (i * 53 % 100) / 200 > 0.9)
//	ppi_mean_pointestimate(y[:60], f[:60], f[60:])
func TestTheEstimateIsThatOfPPIPython(t *testing.T) {
	replies := make([]Reply, 300)
	for i := range replies {
		f := float64(i*37%100) / 100
		replies[i] = Reply{Thread: i, P: []float64{1 - f, f}, Label: Unlabelled}
		if i < 60 {
			if replies[i].Label = 0; f+float64(i*53%100)/200 > 0.9 {
				replies[i].Label = 1
			}
		}
	}
	if got := Estimate(replies, ByBoth).Shares[1].Estimate; math.Abs(got-0.329397213795) > 1e-9 {
		t.Errorf("got %.12f", got)
	}
}

// The expected bounds are those of scipy.stats.binomtest(3, 40).proportion_ci().
func TestBinomialIsClopperPearson(t *testing.T) {
	if got := Binomial(3.0/40, 40); math.Abs(got.Low-0.0157422) > 1e-6 || math.Abs(got.High-0.2038647) > 1e-6 {
		t.Errorf("got %+v", got)
	}
}

// Threads here differ so much that an interval for independent replies would hold about half of the time.
func TestIntervalsHoldWhereRepliesComeInThreads(t *testing.T) {
	const trials, truth = 300, 0.2
	random, held, narrower := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range trials {
		var replies []Reply
		for number := range 40 {
			rate := math.Pow(random.Float64(), 1/truth-1)
			for range 5 + random.IntN(50) {
				label, p := 0, 0.5*random.Float64()
				if random.Float64() < rate {
					label, p = 1, p+0.4
				}
				if random.Float64() > 0.15 {
					label = Unlabelled
				}
				replies = append(replies, Reply{number, []float64{1 - p, p}, label})
			}
		}
		both, alone := Estimate(replies, ByBoth).Shares[1], Estimate(replies, ByLabels).Shares[1]
		if both.Low <= truth && truth <= both.High {
			held++
		}
		if both.High-both.Low < alone.High-alone.Low {
			narrower++
		}
	}
	if held < 0.93*trials || narrower < trials/2 {
		t.Errorf("of %d intervals, %d held and %d were narrower than the labels' own", trials, held, narrower)
	}
}

func TestEveryIntervalHoldsItsEstimate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		replies := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Reply {
			p := rapid.Float64Range(0, 1).Draw(t, "p")
			return Reply{rapid.IntRange(0, 9).Draw(t, "thread"), []float64{p, 1 - p}, rapid.IntRange(-1, 1).Draw(t, "label")}
		}), rapid.SampledFrom([]int{1, 40}).Draw(t, "least"), 80).Draw(t, "replies")
		for _, method := range []Method{ByModel, ByLabels, ByBoth} {
			for _, s := range Estimate(replies, method).Shares {
				if !(0 <= s.Low && s.Low <= s.Estimate && s.Estimate <= s.High && s.High <= 1 && s.Low < s.High) {
					t.Fatalf("%s: %+v", method, s)
				}
			}
		}
	})
}
