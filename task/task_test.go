package task

import (
	"slices"
	"testing"

	"hearsay/thread"
)

func TestClassesDecideWhatATaskIs(t *testing.T) {
	for _, c := range []struct {
		name          string
		classes       []string
		own, verdicts bool
		blank         string
	}{
		{"a", nil, false, false, thread.Comment},
		{"A", []string{"comment", "query", "deny", "support"}, false, false, thread.Comment},
		{"A", []string{"support", "deny", "comment"}, true, false, ""},
		{"B", []string{"true", "false"}, false, true, ""},
		{"B", []string{"real", "fake"}, true, false, ""},
		{"rumour", []string{"rumour", "non-rumour"}, false, false, ""},
		{"rumour", []string{"satire", "rumour"}, true, false, ""},
	} {
		if got := Of(c.name, c.classes); got.Own != c.own || got.Verdicts != c.verdicts || got.Blank != c.blank {
			t.Errorf("%s with %v is %+v", c.name, c.classes, got)
		}
	}
	if got := A.WithLabels([]string{"comment", "query", "deny", "support"}); !slices.Equal(got.Classes, thread.Stances) {
		t.Errorf("the usual stances came in the order %v", got.Classes)
	}
	if _, err := Named("C"); err == nil {
		t.Error("there is a task C")
	}
}

func TestGoldHoldsWhatATaskScores(t *testing.T) {
	threads := []thread.Thread{
		{ID: "1", Label: thread.NonRumour, Posts: []thread.Post{{ID: "s", Stance: "deny", StandIn: true}, {ID: "r"}}},
		{ID: "2", Label: thread.True, Posts: []thread.Post{{ID: "p", Stance: "deny"}}},
	}
	if a, b, r := A.Gold(threads), B.Gold(threads), Rumour.Gold(threads); len(a) != 1 || len(b) != 1 || len(r) != 2 {
		t.Errorf("gold is %v, %v and %v", a, b, r)
	}
	if got := Rumour.ClassesIn(threads); !slices.Equal(got, []string{thread.NonRumour, thread.True}) {
		t.Errorf("the classes are %v", got)
	}
}
