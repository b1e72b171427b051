package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"hearsay/internal/browsertest"
	"hearsay/submission"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFigures(t *testing.T) {
	expectInOrder(
		t, written(t, func(w io.Writer) error { return Figures(w, "dev", figures()) }), "dev (12 labels)",
		"macro-F1  0.5833  [0.4000, 0.8000]", "accuracy  0.5000  [0.3000, 0.7000]", "RMSE      0.6250  [0.5000, 0.7500]",
		"true      0.6667  0.6667  0.6667      6", "true  false\ntrue                 4      2",
		"1000 bootstrap resamples of the threads", "Missing: 2 of 12 ids",
	)
	if got := written(
		t, func(w io.Writer) error { return Figures(w, "none", submission.Figures{}) },
	); strings.ContainsAny(
		got, "[R",
	) {
		t.Errorf("shows an interval or an RMSE that is not there:\n%s", got)
	}
}

func TestComparisonKnowsThatLowerRMSEIsBetter(t *testing.T) {
	lower := submission.Difference{
		First: 0.6, Second: 0.5, Difference: -0.1, Interval: submission.Interval{Low: -0.2, High: -0.05},
	}
	open := submission.Difference{Interval: submission.Interval{Low: -0.1, High: 0.1}}
	c := submission.Comparison{
		B: &submission.Differences{MacroF1: lower, Accuracy: open, RMSE: &lower, Count: 9, MissingSecond: 1},
	}
	expectInOrder(
		t, written(t, func(w io.Writer) error { return Comparison(w, "a.json", "b.json", c) }), "a.json", "b.json",
		"Subtask B (9 labels)", "-0.1000  [-0.2000, -0.0500]  first\n", "cannot tell\nRMSE", "second\n", "1 in the second",
	)
}

func TestPlotIsWellFormedAndRepeats(t *testing.T) {
	for name, series := range map[string][]Series{
		"none": nil, "empty": {{Name: "a"}}, "one point": {{"a", []float64{1}, []float64{0}}},
		"a gap":  {{hostile, []float64{1, 2, 3}, []float64{0.5, math.NaN(), 0.25}}},
		"narrow": {{"a", []float64{0.1, 0.2}, []float64{0.3, math.Nextafter(0.3, 1)}}},
	} {
		draw := func(w io.Writer) error { return Plot(w, hostile, "x", "y", series...) }
		svg := written(t, draw)
		if err := xml.Unmarshal(
			[]byte(svg), new(struct{}),
		); err != nil || strings.Contains(svg, "<script") ||
			strings.Contains(svg, "NaN") {
			t.Errorf("%s: %v in %s", name, err, svg)
		}
		if svg != written(t, draw) {
			t.Errorf("%s: two plots differ", name)
		}
	}
	if err := Plot(io.Discard, "t", "x", "y", Series{"a", []float64{1}, nil}); err == nil {
		t.Error("a series with too few values is accepted")
	}
}

func TestReliabilityBins(t *testing.T) {
	var outcomes []Outcome
	for i := range 100 {
		if i < 70 {
			outcomes = append(outcomes, Outcome{0.75, i%2 == 0})
		} else {
			outcomes = append(outcomes, Outcome{0.25, i%3 == 0})
		}
	}
	got := reliability(outcomes).Series[0]
	if want := "the model, 100 predictions (mean gap 0.200) [0.25 0.75] [0.33 0.50]"; fmt.Sprintf(
		"%s %.2f %.2f", got.Name, got.X, got.Y,
	) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestRunPage(t *testing.T) {
	write := func(w io.Writer) error { return RunPage(w, trainingRun()) }
	page := written(t, write)
	expectInOrder(
		t, page, "not a fact check", "0.5833", "[0.4000, 0.8000]", ">floor 0.2500 (bag)",
		"worse than the floor 0.6250", "worse than the floor 0.5000", "Missing: 2", `class="heat4 right">4`,
		">reddit<", ">twitter<", `alt="Reliability`, "The ferry runs", "Nobody denies it", "&lt;script&gt;",
		`alt="Training loss`, `alt="Held-out macro-F1`, `alt="Early detection`, "<dt>seed</dt><dd>1</dd>", "</html>",
	)
	if page != written(t, write) {
		t.Error("two pages differ")
	}
	if empty := written(t, func(w io.Writer) error { return RunPage(w, Run{}) }); strings.Contains(empty, "<h2") {
		t.Errorf("a run with nothing in it has sections:\n%s", empty)
	}
}

func TestAPlotOfOnePointIsLeftOut(t *testing.T) {
	run := trainingRun()
	run.Splits[0].Outcomes = run.Splits[0].Outcomes[:30]
	if strings.Contains(written(t, func(w io.Writer) error { return RunPage(w, run) }), "Reliability") {
		t.Error("30 predictions make a reliability plot")
	}
}

func TestARunsPageInABrowser(t *testing.T) {
	tab := browsertest.Open(t)
	tab.Visit(written(t, func(w io.Writer) error { return RunPage(w, trainingRun()) }))
	tab.Expect(`[...document.images].map(image => image.naturalWidth > 0)`, "true,true,true,true")
}
