package blend

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

var classes = []string{thread.Rumour, thread.NonRumour, "never seen"}

// Each clue gives a thread's class away by one kind of evidence.
var clues = map[string]func(e *Example, class int){
	"source": func(e *Example, class int) {
		e.Thread.Posts[0].Text = []string{"comet tonight", "library opens"}[class]
	},
	"replies":  func(e *Example, class int) { e.Thread.Posts[1].Text = []string{"surely not", "good news"}[class] },
	"sentence": func(e *Example, class int) { e.Sentence = [][]float32{{0.6, 0.8}, {0.8, -0.6}}[class] },
	"stances": func(e *Example, class int) {
		e.Stances = [][]float64{{1, 0, 0, 0}, [][]float64{{0, 1, 0, 0}, {0, 0, 0, 1}}[class]}
	},
	"delay": func(e *Example, class int) {
		e.Thread.Posts[1].Time = e.Thread.Posts[0].Time.Add([]time.Duration{time.Minute, time.Hour}[class])
	},
	"cascade": func(e *Example, class int) {
		e.Thread.Cascade = []thread.Edge{{To: 1, Minutes: -1}, {From: class, To: 2, Minutes: 5}}
	},
}

func stories(n int, kinds ...string) []Example {
	examples := make([]Example, n)
	for i := range examples {
		examples[i].Thread = thread.Thread{
			ID:    fmt.Sprint(i),
			Label: classes[i%2],
			Event: fmt.Sprint(i / 4),
			Posts: []thread.Post{
				{ID: "s", Text: "some news", Time: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)},
				{ID: "r", Parent: "s", Text: "a reply"},
			},
		}
		for _, kind := range kinds {
			clues[kind](&examples[i], i%2)
		}
	}
	return examples
}

func TestEachKindOfEvidenceIsLearntAndStored(t *testing.T) {
	for kind := range clues {
		for _, byEvent := range []bool{false, true} {
			examples, dir := stories(42, kind), t.TempDir()
			model, err := Fit(examples[:40], classes, Options{ByEvent: byEvent})
			if err != nil {
				t.Fatal(err)
			}
			if err := model.Save(dir); err != nil {
				t.Fatal(err)
			}
			loaded, err := Load(dir)
			if err != nil {
				t.Fatal(err)
			}
			for _, example := range examples[40:] {
				row := loaded.Predict(example)
				if row[slices.Index(loaded.Classes(), example.Thread.Label)] < 0.6 || !slices.Equal(row, model.Predict(example)) {
					t.Errorf("%s, by event %v: got %v for a %s", kind, byEvent, row, example.Thread.Label)
				}
			}
		}
	}
}

func TestIdsAuthorsAndDatesChangeNothing(t *testing.T) {
	predict := func(examples []Example) []float64 {
		model, err := Fit(examples, classes, Options{Seed: 3})
		if err != nil {
			t.Fatal(err)
		}
		return model.Predict(examples[0])
	}
	leaky := stories(20, "delay", "sentence")
	for i := range leaky {
		story := &leaky[i].Thread
		story.ID = story.Label + story.ID
		story.Posts[0].ID, story.Posts[1].Parent = story.ID, story.ID
		for p := range story.Posts {
			story.Posts[p].Author, story.Posts[p].Time = story.Label, story.Posts[p].Time.AddDate(i%2, 0, 0)
		}
	}
	if got, want := predict(leaky), predict(stories(20, "delay", "sentence")); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOddThreadsGetProbabilities(t *testing.T) {
	kinds := rapid.SliceOfN(rapid.SampledFrom([]string{"source", "replies", "sentence", "delay", "cascade"}), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		examples := stories(rapid.IntRange(1, 4).Draw(t, "threads"), kinds.Draw(t, "training")...)
		examples[0].Thread.Posts = []thread.Post{{Text: rapid.String().Draw(t, "text")}}
		model, err := Fit(examples, classes, Options{ByEvent: rapid.Bool().Draw(t, "by event")})
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range append(examples, stories(1, kinds.Draw(t, "new")...)...) {
			if row := model.Predict(example); !(math.Abs(floats.Sum(row)-1) < 1e-9) {
				t.Fatalf("got %v", row)
			}
		}
	})
}

func TestFitRefusesMixedSentenceWidths(t *testing.T) {
	examples := stories(4, "sentence")
	examples[3].Sentence = nil
	if _, err := Fit(examples, classes, Options{}); err == nil || !strings.Contains(err.Error(), `thread "3"`) {
		t.Errorf("got %v", err)
	}
}

// The late reply gives the class away, and the source is right four times in five.
func TestAThreadThatHasJustBegunIsJudgedByItsSource(t *testing.T) {
	examples := stories(100, "source")
	for i := range examples {
		story := &examples[i].Thread
		story.Posts[1].Time = story.Posts[0].Time.Add(24 * time.Hour)
		if story.Label == thread.NonRumour {
			story.Posts = story.Posts[:1]
		}
		if i%10 >= 8 {
			clues["source"](&examples[i], 1-i%2)
		}
	}
	model, err := Fit(examples, classes, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for class, example := range examples[:2] {
		example.Thread = example.Thread.First(1)
		if p := model.Predict(example)[class]; p < 0.5 {
			t.Errorf("the source of a %s gives it %.2f", classes[class], p)
		}
	}
}
