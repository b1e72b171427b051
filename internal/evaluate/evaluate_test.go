package evaluate

import (
	"context"
	"io"
	"testing"

	"hearsay/internal/progress"
	"hearsay/task"
	"hearsay/thread"
)

// parrot says that every post denies, and gives the verdict that the source's text names.
func parrot(_ context.Context, t thread.Thread) (thread.Reading, error) {
	reading := thread.Reading{ID: t.ID, Veracity: t.Source().Text, Claim: new(t.Claim == nil && t.Label == "")}
	for _, post := range t.Posts {
		reading.Posts = append(reading.Posts, thread.PostReading{
			ID: post.ID, Probabilities: map[string]float64{thread.Deny: 0.4, thread.Query: 0.3, thread.Comment: 0.3},
			BasisProbabilities: map[string]float64{thread.BasisReason: 1},
		})
	}
	return reading, nil
}

func TestEveryFigureCountsWhatItSays(t *testing.T) {
	invent := func(id, label, said, stance, basis string, claim bool) thread.Thread {
		return thread.Thread{ID: id, Label: label, Claim: &claim, Posts: []thread.Post{
			{ID: "1", Text: said}, {ID: "2", Parent: "1", Stance: stance, Basis: basis, Tags: []string{stance, "all"}},
		}}
	}
	request := Request{
		Model: Model{Predict: parrot, Posts: task.A, Threads: task.B},
		Task:  task.A,
		Threads: []thread.Thread{
			invent("a", "true", "true", "deny", "reason", true), invent("b", "true", "false", "deny", "none", true),
			invent("c", "false", "unverified", "deny", "", true), invent("d", "unverified", "true", "query", "", true),
			invent("e", "", "unverified", "comment", "", false),
		},
	}
	got, err := Run(t.Context(), progress.Log{Out: io.Discard}, request)
	if err != nil {
		t.Fatal(err)
	}
	if got.Accuracy != 0.6 || got.FloorLabel != "deny" || got.Tags["all"].Count != 5 || got.Tags["query"].Right != 0 {
		t.Errorf("stances: %+v", got)
	}
	if v := got.Verdicts; v.Right != 1 || v.Opposite != 1 || v.Declined != 1 || v.Unverified.Right != 0 ||
		v.NoClaim.Right != 1 {
		t.Errorf("verdicts: %+v", v)
	}
	if got.Claim.Right != 4 || *got.Basis != (Share{0.5, 1, 2}) {
		t.Errorf("claim %+v, basis %+v", got.Claim, got.Basis)
	}
	// Together query and comment outweigh deny.
	request.Map = LabelMap{"query": "comment"}
	if got, err = Run(t.Context(), progress.Log{Out: io.Discard}, request); err != nil || got.Accuracy != 0.4 {
		t.Errorf("mapped: %+v, %v", got.Figures, err)
	}
}
