package verdict

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"hearsay/models/linear"
	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

var everything = DefaultOptions()

// story makes a thread whose first reply, with its stance, gives the label away.
func story(id int) Example {
	class := id % 3
	stance := make([]float64, len(thread.Stances))
	stance[class] = 1
	start, followers := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), 10*id
	return Example{
		Thread: thread.Thread{
			ID:    fmt.Sprint(id),
			Label: thread.Veracities[class],
			Event: fmt.Sprint(id / 6),
			Posts: []thread.Post{
				{
					ID: "s", Text: fmt.Sprint("the ferry is late at pier", id/6), Time: start,
					Meta: thread.Meta{Followers: &followers},
				},
				{
					ID: "telling", Parent: "s", Text: []string{"saw it myself", "total hoax", "any proof?"}[class],
					Time: start.Add(time.Minute),
				},
				{ID: "idle", Parent: "telling", Text: "good morning", Time: start.Add(time.Hour)},
			},
		},
		Stances:     [][]float64{{1, 0, 0, 0}, stance, {0, 0, 0, 1}},
		Entailments: [][]float64{nil, stance[:2], nil},
	}
}

func stories(n int) []Example {
	examples := make([]Example, n)
	for id := range examples {
		examples[id] = story(id)
	}
	return examples
}

func mustFit(t *testing.T, examples []Example, options Options) *Model {
	t.Helper()
	model, err := Fit(examples, options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEachKindOfEvidenceCarriesToANewEvent(t *testing.T) {
	for _, options := range []Options{everything, {Replies: true}, {Stances: true}, {Entailment: true},
		{Wording: true, Calibrate: true}} {
		model := mustFit(t, stories(36), options)
		for id := 60; id < 63; id++ {
			if row := model.Predict(story(id)); floats.MaxIdx(row) != id%3 {
				t.Errorf("%+v: got %v for a %s thread", options, row, story(id).Thread.Label)
			}
		}
	}
}

func TestCalibrationDistrustsWordsThatMisleadOnANewEvent(t *testing.T) {
	examples := stories(600)
	for i := range examples {
		// Two events of different labels share each word.
		event := i / 25
		examples[i].Thread.Label, examples[i].Thread.Event = thread.Veracities[event%3], fmt.Sprint(event)
		examples[i].Thread.Posts[0].Text = strings.Repeat(string(rune('a'+event/2)), 6)
	}
	leastLikely := func(calibrate bool) float64 {
		return floats.Min(mustFit(t, examples, Options{Source: true, Calibrate: calibrate}).Predict(examples[0]))
	}
	if plain, calibrated := leastLikely(false), leastLikely(true); calibrated < plain+0.1 {
		t.Errorf("the least likely class has %.2f plain and %.2f calibrated", plain, calibrated)
	}
}

func TestKeepLabelsChangesConfidencesAlone(t *testing.T) {
	examples := stories(60)
	for i := range examples[:20] {
		examples[i].Thread.Label = thread.False
	}
	plain := mustFit(t, examples, Options{Stances: true})
	scaled := mustFit(t, examples, Options{Stances: true, Calibrate: true, KeepLabels: true})
	for _, example := range examples {
		before, after := plain.Predict(example), scaled.Predict(example)
		if floats.MaxIdx(before) != floats.MaxIdx(after) || floats.Max(after) < floats.Max(before)+0.01 {
			t.Fatalf("%v became %v, want the same label and more confidence", before, after)
		}
	}
}

func TestAMissingFieldDoesNotRevealTheCorpus(t *testing.T) {
	var examples []Example
	for id, example := range stories(60) {
		// The corpus without accounts is mostly false, the other mostly true.
		corpus, followers := id/30, 100+id%2
		example.Thread.Corpus, example.Thread.Posts[0].Meta.Followers = fmt.Sprint(corpus), []*int{&followers, nil}[corpus]
		if id%30 >= 6 {
			example.Thread.Label = thread.Veracities[corpus]
		}
		examples = append(examples, example)
	}
	row := mustFit(t, examples, Options{Account: true}).Predict(examples[59])
	if !floats.EqualApprox(row, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, 0.01) {
		t.Errorf("got %v", row)
	}
}

func TestReasonsNameTheTellingReplyAndAddUp(t *testing.T) {
	model, example := mustFit(t, stories(36), everything), story(61)
	reasons := model.Reasons(example)
	reply := slices.IndexFunc(reasons, func(r thread.Reason) bool { return r.Post != "" })
	if reply < 0 || reasons[reply].Post != "telling" || reasons[reply].Towards != thread.False {
		t.Errorf("got %+v", reasons)
	}
	if !slices.ContainsFunc(
		reasons, func(r thread.Reason) bool { return strings.Contains(r.Signal, "deny it") && r.Towards == thread.False },
	) {
		t.Errorf("no denial among %+v", reasons)
	}
	p := model.parts
	logits := model.pool.Scores(
		[][]float64{p.source.Model.Scores(nil), p.replies.Model.Scores(nil), p.signals.Model.Scores(nil)},
	)
	for _, cause := range slices.Concat(model.causes(example)) {
		floats.Add(logits, cause.logits)
	}
	if got, want := linear.Softmax(logits), model.Predict(example); !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("the causes add up to %v, not %v", got, want)
	}
}

func TestAStoredModelPredictsTheSameAndHoldsNoText(t *testing.T) {
	model, dir := mustFit(t, stories(12), everything), t.TempDir()
	if err := model.Save(dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(dir)
	if err != nil || !slices.Equal(loaded.Predict(story(61)), mustFit(t, stories(12), everything).Predict(story(61))) {
		t.Errorf("the loaded model differs from one fitted anew: %v", err)
	}
	if _, err := LoadFS(os.DirFS(dir)); err != nil {
		t.Error(err)
	}
	if stored, err := os.ReadFile(dir + "/verdict.safetensors"); err != nil || strings.Contains(string(stored), "ferry") {
		t.Errorf("the file is unreadable or holds text: %v", err)
	}
}

func TestOddThreadsGetProbabilities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		examples := stories(rapid.IntRange(1, 5).Draw(t, "threads"))
		for i := range examples {
			posts := examples[i].Thread.Posts[:rapid.IntRange(1, 3).Draw(t, "posts")]
			posts[0] = thread.Post{ID: "s", Text: rapid.String().Draw(t, "text"), StandIn: rapid.Bool().Draw(t, "stand-in")}
			examples[i].Thread.Posts = posts
			if rapid.Bool().Draw(t, "no stances") {
				examples[i].Stances = nil
			}
		}
		model, err := Fit(examples, everything)
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range append(examples, story(61)) {
			if row := model.Predict(example); !(math.Abs(floats.Sum(row)-1) < 1e-9) {
				t.Fatalf("got %v", row)
			}
			for _, reason := range model.Reasons(example) {
				if !(reason.Weight > 0) || (reason.Signal == "") == (reason.Post == "") {
					t.Fatalf("got %+v", reason)
				}
			}
		}
	})
}

func TestFitNeedsLabelsAndSomethingToRead(t *testing.T) {
	if _, err := Fit(nil, everything); err == nil {
		t.Error("no error without examples")
	}
	if _, err := Fit(stories(3), Options{}); err == nil {
		t.Error("no error without signals")
	}
}

func TestSitesAreKnownByTheirHost(t *testing.T) {
	for link, want := range map[string]bool{
		"https://www.Snopes.com/a": true, "http://data.example.gov": true,
		"https://notsnopes.com": false, "https://example.com/snopes.com": false, "::": false,
	} {
		if referenceSites.linked([]string{link}) != want {
			t.Errorf("%s: want %v", link, want)
		}
	}
}
