package classbias

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAClassThatIsSaidTooSeldomIsRaised(t *testing.T) {
	examples := []Example{{[]float64{0.6, 0.4, 0}, 1}, {[]float64{0.9, 0.1, 0}, 0}, {[]float64{0.95, 0.05, 0}, 0}}
	biases := Fit(examples, 3)
	for _, e := range examples {
		if p := Apply(e.P, biases); floats.MaxIdx(p) != e.Class || math.Abs(floats.Sum(p)-1) > 1e-12 {
			t.Errorf("with the biases %v, %v becomes %v", biases, e.P, p)
		}
	}
	if none := Fit(nil, 3); floats.Norm(none, 1) != 0 {
		t.Errorf("no example gave the biases %v", none)
	}
}
