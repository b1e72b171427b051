package evaluate

import (
	"fmt"
	"testing"

	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

func TestAMistakenVerdictHasTheAnswersConfidence(t *testing.T) {
	predicted := submission.Probabilities{Task: task.B.Name, Classes: task.B.Classes, Items: map[string]submission.Item{
		"a": {P: []float64{0.45, 0.4, 0.15}}, "b": {P: []float64{0.2, 0, 0.8}},
	}}
	threads := []thread.Thread{
		{ID: "a", Label: thread.False, Posts: []thread.Post{{ID: "a"}}},
		{ID: "b", Label: thread.False, Posts: []thread.Post{{ID: "b"}}},
	}
	split := SplitPage("dev", submission.Figures{}, predicted, threads, nil)
	got := split.Floors[0].Name
	for _, m := range split.Mistakes {
		got += fmt.Sprintf("; %s %s %.2f", m.Predicted, m.Leaning, m.Confidence)
	}
	if want := "always false; true  0.75; unverified true 0.20"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
