package submission

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"hearsay/thread"
)

func TestBlankPostsAreComments(t *testing.T) {
	denial := []float64{0.1, 0.6, 0.1, 0.2}
	p := Probabilities{
		Task: "A", Classes: thread.Stances, Items: map[string]Item{"1": {P: denial}, "2": {P: denial, Blank: true}},
	}
	checkEqual(t, p.Answer(), Answer{A: map[string]string{"1": "deny", "2": "comment"}})
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		classes []string
		p       []float64
		want    Verdict
		reads   string
	}{
		{thread.Veracities, []float64{0.2, 0.6, 0.2}, Verdict{"false", 0.75}, "false"},
		{thread.Veracities, []float64{0.2, 0.2, 0.6}, Verdict{"true", 0.25}, "unverified"},
		{thread.Veracities, []float64{0, 0, 1}, Verdict{"true", 0}, "unverified"},
		{[]string{"false", "true"}, []float64{0.875, 0.125}, Verdict{"false", 0.75}, "false"},
		{[]string{"true", "false"}, []float64{0.625, 0.375}, Verdict{"true", 0.25}, "unverified"},
	} {
		p := Probabilities{Task: "B", Classes: c.classes, Items: map[string]Item{"1": {P: c.p}}}
		if got := p.Answer().B["1"]; got.Label != c.want.Label || !near(got.Confidence, c.want.Confidence) ||
			p.Labels()["1"] != c.reads {
			t.Errorf("%v: got %v, which reads %s", c.p, got, p.Labels()["1"])
		}
	}
}

func TestAVerdictReadsAsTheLikeliestClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var p []float64
		for _, weight := range rapid.SliceOfN(rapid.IntRange(1, 20), 3, 3).Draw(t, "weights") {
			p = append(p, float64(weight))
		}
		floats.Scale(1/floats.Sum(p), p)
		if got, want := VerdictOf(thread.Veracities, p).Reads(), thread.Veracities[floats.MaxIdx(p)]; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func rumourRun(id string, p ...float64) Probabilities {
	return Probabilities{
		Task: "rumour", Classes: []string{"rumour", "non-rumour"}, Items: map[string]Item{id: {Thread: id, P: p}},
	}
}

func TestAverage(t *testing.T) {
	first := rumourRun("1", 0.75, 0.25)
	mean := must(Average(first, rumourRun("1", 0, 1)))
	checkEqual(t, mean, rumourRun("1", 0.375, 0.625))
	checkEqual(t, mean.Labels(), map[string]string{"1": "non-rumour"})
	checkEqual(t, first, rumourRun("1", 0.75, 0.25))
}

func TestAverageRefuses(t *testing.T) {
	first, longer := rumourRun("1", 1, 0), rumourRun("1", 1, 0)
	longer.Items["2"] = Item{P: []float64{1, 0}}
	for want, second := range map[string]Probabilities{
		`run 2 is for task "B"`:  {Task: "B"},
		"run 2 has the classes":  {Task: "rumour", Classes: thread.Veracities},
		`run 2 lacks the id "1"`: rumourRun("2", 1, 0),
		`run 2 has the id "2"`:   longer,
		"run 2 has [1] for":      rumourRun("1", 1),
		"run 2 has [NaN 0] for":  rumourRun("1", math.NaN(), 0),
	} {
		_, err := Average(first, second)
		checkError(t, err, want)
	}
	_, err := Average()
	checkError(t, err, "no runs")
}
