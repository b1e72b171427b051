package expand

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"hearsay/submission"
	"hearsay/thread"
)

func TestQuestionsOnOnePassageShareAThread(t *testing.T) {
	question := func(text, passage string) Kept { return Kept{Candidate: Candidate{squad, thread.Query, text, passage}} }
	got := Threads([]Kept{question("Who?", "A mill."), question("When?", "A mill."), question("Why?", "A dam.")})
	want := []thread.Post{
		{ID: "expansion-0-context", Text: "A mill."},
		{ID: "expansion-0", Parent: "expansion-0-context", Text: "Who?", Stance: thread.Query},
		{ID: "expansion-1", Parent: "expansion-0-context", Text: "When?", Stance: thread.Query},
	}
	if len(got) != 2 || !reflect.DeepEqual(got[0].Posts, want) || got[1].Posts[1].ID != "expansion-2" {
		t.Errorf("got %+v", got)
	}
}

// byText is a judge that reads the probability of support from a post's text.
func byText(threads []thread.Thread) (submission.Probabilities, error) {
	p := submission.Probabilities{Task: "A", Classes: thread.Stances, Items: map[string]submission.Item{}}
	for _, t := range threads {
		for _, post := range t.Posts[1:] {
			support, err := strconv.ParseFloat(post.Text, 64)
			if err != nil || post.Stance != "" {
				return p, errors.New("the judge was shown a label, or no number")
			}
			p.Items[post.ID] = submission.Item{P: []float64{support, 1 - support, 0, 0}}
		}
	}
	return p, nil
}

func TestChoose(t *testing.T) {
	one := func(stance, support string) Kept { return Kept{Candidate: statement(emergent, stance, support)} }
	kept := []Kept{
		one(thread.Support, "0.1"), one(thread.Support, "0.4"), one(thread.Deny, "0.2"),
		one(thread.Support, "0.9"), one(thread.Deny, "0.7"), one(thread.Support, "0.6"),
	}
	for _, c := range []struct {
		wanted map[string]int
		places []int
		agreed int
	}{
		{nil, []int{2, 3, 5}, 3},
		{map[string]int{thread.Support: 1}, []int{2, 3}, 2},
		{map[string]int{thread.Support: 3, thread.Deny: 9}, []int{1, 2, 3, 4, 5}, 3},
	} {
		var want []Kept
		for _, place := range c.places {
			want = append(want, kept[place])
		}
		if got, agreed, err := Choose(kept, c.wanted, byText); err != nil || !slices.Equal(got, want) || agreed != c.agreed {
			t.Errorf("%v: got %v, %d agreed, %v", c.wanted, got, agreed, err)
		}
	}
	got, _, err := Choose(slices.Repeat(kept[:3], judgeBatch/2), nil, byText)
	if err != nil || !slices.Equal(got, slices.Repeat(kept[2:3], judgeBatch/2)) {
		t.Errorf("over two batches, %d were chosen: %v", len(got), err)
	}
	for _, failure := range []error{nil, errors.New("no model")} {
		silent := func([]thread.Thread) (submission.Probabilities, error) { return submission.Probabilities{}, failure }
		if _, _, err := Choose(kept, nil, silent); err == nil {
			t.Errorf("a judge with no answer and the error %v was taken", failure)
		}
	}
}
