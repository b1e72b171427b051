package report

import (
	"strings"
	"testing"

	"hearsay/submission"
	"hearsay/thread"
)

const (
	caveat = "This verdict is a reading of the crowd, not a fact check. The figure here is invented: macro-F1 0.12."
	// hostile is what no output may act on.
	hostile = "=1+1 </p><script>document.title='run'</script><img src=x>\x1b[2J\u009b31m\a\u202e\xff"
)

func expectInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.4000s", part, text)
		}
	}
}

func figures() submission.Figures {
	rmse := 0.625
	return submission.Figures{
		Accuracy: 0.5, MacroF1: 0.5833, RMSE: &rmse, Count: 12, Missing: 2,
		Classes: []submission.ClassFigures{
			{Label: thread.True, Precision: 0.6667, Recall: 0.6667, F1: 0.6667, Support: 6},
			{Label: thread.False, Precision: 0.5, Recall: 0.5, F1: 0.5, Support: 4},
		},
		Confusion: [][]int{{4, 2}, {2, 2}},
		Intervals: &submission.Intervals{
			Unit: "thread", Resamples: 1000, Accuracy: submission.Interval{Low: 0.3, High: 0.7},
			MacroF1: submission.Interval{Low: 0.4, High: 0.8}, RMSE: &submission.Interval{Low: 0.5, High: 0.75},
		},
	}
}

func trainingRun() Run {
	split := Split{
		Name: "dev", Figures: figures(),
		Floors:    []Floor{{"bag", submission.Figures{MacroF1: 0.25, Accuracy: 0.625, RMSE: new(0.5)}}},
		Platforms: map[string]submission.Figures{"twitter": figures(), "reddit": figures()},
		Mistakes: []Mistake{
			{ID: "1", Text: hostile, Gold: thread.True, Predicted: thread.False, Confidence: 0.6},
			{ID: "2", Text: "The ferry runs all night",
				Gold: thread.False, Predicted: thread.True, Confidence: 0.9, Reasons: []string{"Nobody denies it"}},
		},
	}
	for i := range 200 {
		split.Outcomes = append(split.Outcomes, Outcome{float64(i) / 200, i*37%200 < i})
	}
	return Run{
		Title: "Subtask B, an invented run", Caveat: caveat, Settings: []Setting{{"seed", "1"}, {"layers", "4"}, {"data",
			hostile}},
		Curves: []Curve{
			{Name: "fold 1", Loss: []float64{1.1, 0.8, 0.6}, Dev: []float64{0.3, 0.41, 0.44}},
			{Name: "fold 2", Loss: []float64{1.2, 0.85, 0.7}},
		},
		Splits: []Split{split},
		Charts: []Chart{{"Early detection", "minutes", "accuracy", []Series{{"", []float64{0, 30, 240},
			[]float64{0.6, 0.7, 0.75}}}}},
	}
}
