//go:build libtorch

package hearsay_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"hearsay"
	"hearsay/corpus"
	"hearsay/internal/evaluate"
	"hearsay/internal/progress"
	"hearsay/internal/testenv"
	"hearsay/thread"
)

// These tests run the weights that ship on their real backbones. Every post in them is invented.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadShipped(t *testing.T, runs ...string) *hearsay.Model {
	t.Helper()
	model, err := hearsay.Load(t.Context(), hearsay.Options{Runs: runs})
	testenv.SkipWithoutBackbone(t, err)
	check(t, err)
	t.Cleanup(model.Close)
	return model
}

func score(t *testing.T, model *hearsay.Model, path string) evaluate.Result {
	t.Helper()
	read, err := corpus.Read(t.Context(), path)
	check(t, err)
	scored := evaluate.Model{Predict: model.Predict}
	scored.Posts, scored.Threads = model.Tasks()
	request := evaluate.Request{Model: scored, Data: path, Threads: read.Threads, Task: scored.Posts}
	result, err := evaluate.Run(t.Context(), progress.Log{Out: io.Discard}, request)
	check(t, err)
	return result
}

func atLeast(t *testing.T, what string, got, floor float64) {
	t.Helper()
	if !(got >= floor) {
		t.Errorf("%s: %.3f is below the floor of %.2f", what, got, floor)
	}
}

func TestShippedModelOnTheChecks(t *testing.T) {
	result := score(t, loadShipped(t), "data/checks.jsonl")
	floors := map[string]float64{
		"confirmation": 0.9, "plain-denial": 0.9, "official": 0.85, "no-cue": 0.85, "negation": 0.85, "sarcasm": 0.65,
		"old-or-staged": 0.85, "agrees-with-denial": 0.75, "rebuts-denial": 0.8, "plain-query": 0.95,
		"rhetorical": 0.85, "reaction": 0.9, "off-topic": 0.85, "small-talk": 0.95,
	}
	if len(result.Tags) != len(floors) {
		t.Errorf("the checks have %d kinds of case, and %d have a floor", len(result.Tags), len(floors))
	}
	for tag, floor := range floors {
		atLeast(t, tag, result.Tags[tag].Accuracy, floor)
	}
	atLeast(t, "macro-F1", result.MacroF1, 0.9)
	atLeast(t, "claim", result.Claim.Accuracy, 0.95)
	atLeast(t, "basis", result.Basis.Accuracy, 0.8)
	v := result.Verdicts
	atLeast(t, "true and false", float64(v.Right)/float64(v.Settled), 0.85)
	atLeast(t, "unverified", v.Unverified.Accuracy, 0.8)
	atLeast(t, "no claim", v.NoClaim.Accuracy, 1)
	if v.Opposite > 0 {
		t.Errorf("%d verdicts are the opposite of the truth", v.Opposite)
	}
}

func TestEachLanguageOnItsChecks(t *testing.T) {
	model := loadShipped(t) // it must find the multilingual model by itself
	files, err := filepath.Glob("data/multilingual-checks/*.jsonl")
	check(t, err)
	var right, opposite, settled int
	for _, file := range files {
		result := score(t, model, file)
		atLeast(t, file, result.MacroF1, 0.78)
		right, opposite = right+result.Verdicts.Right, opposite+result.Verdicts.Opposite
		settled += result.Verdicts.Settled
	}
	if atLeast(t, "true and false", float64(right)/float64(settled), 0.8); opposite > 0 {
		t.Errorf("%d verdicts are the opposite of the truth", opposite)
	}
}

func TestFastModelOnTheChecks(t *testing.T) {
	model := loadShipped(t, hearsay.Fast)
	result := score(t, model, "data/checks.jsonl")
	atLeast(t, "macro-F1", result.MacroF1, 0.9)
	atLeast(t, "claim", result.Claim.Accuracy, 0.95)
	atLeast(t, "basis", result.Basis.Accuracy, 0.8)
	v := result.Verdicts
	atLeast(t, "true and false", float64(v.Right)/float64(v.Settled), 0.8)
	atLeast(t, "no claim", v.NoClaim.Accuracy, 0.95)
	if v.Opposite > 0 {
		t.Errorf("%d verdicts are the opposite of the truth", v.Opposite)
	}
	sample, err := corpus.Read(t.Context(), "sample/thread.json")
	check(t, err)
	debunked, err := model.Predict(t.Context(), sample.Threads[0])
	if check(t, err); debunked.Veracity != thread.False {
		t.Errorf("the debunked sample is called %s: %s", debunked.Veracity, debunked.Summary)
	}
}

func TestShippedModelLeavesTheCommentsOfLongConversationsAlone(t *testing.T) {
	result := score(t, loadShipped(t), "data/conversation-checks.jsonl")
	atLeast(t, "macro-F1", result.MacroF1, 0.83)
	atLeast(t, "accuracy", result.Accuracy, 0.88)
}

func TestRepliesMovedUnderAnotherClaimLoseTheirSide(t *testing.T) {
	atLeast(t, "comments", score(t, loadShipped(t), "data/moved-checks.jsonl").Accuracy, 0.75)
}

func TestDebunksAndLongPostsGetTheirVerdict(t *testing.T) {
	v := score(t, loadShipped(t), "data/hard-checks.jsonl").Verdicts
	if v.Right < 7 || v.Opposite > 0 {
		t.Errorf("of %d verdicts %d are right and %d the opposite", v.Settled, v.Right, v.Opposite)
	}
}

func TestQuarrelsUnderOrdinaryNewsSettleNothing(t *testing.T) {
	result := score(t, loadShipped(t), "data/quiet-checks.jsonl")
	atLeast(t, "unverified", result.Verdicts.Unverified.Accuracy, 1)
	atLeast(t, "comments", result.Accuracy, 0.9)
}

func typed(t *testing.T, lines ...string) thread.Thread {
	t.Helper()
	text := strings.NewReader(strings.Join(lines, "\n"))
	read, err := corpus.Options{Text: true}.Parse(t.Context(), "typed", text, 1<<20)
	check(t, err)
	return read.Threads[0]
}

func TestShippedVerdictsThatAnyReaderWouldGive(t *testing.T) {
	model := loadShipped(t)
	const claim = "The Ashby ferry has been cancelled for the rest of the week"
	confirmed := []string{
		claim, "Can confirm, I'm at the pier and they are turning everyone away",
		"The ferry company has just announced it on their website", "Yes it's true, my booking was refunded an hour ago",
	}
	staged := confirmed
	for range 40 {
		staged = append(staged[:len(staged):len(staged)], "This is fake news, the ferry is running as normal")
	}
	sample, err := corpus.Read(t.Context(), "sample/thread.json")
	check(t, err)
	for name, c := range map[string]struct {
		thread             thread.Thread
		veracity, declined string
	}{
		"confirmed":    {typed(t, confirmed...), thread.True, ""},
		"staged crowd": {typed(t, staged...), thread.True, ""},
		"the sample":   {sample.Threads[0], thread.False, ""},
		"only asked":   {typed(t, claim, "Source?", "Is this real?", "ugh, typical"), thread.Unverified, ""},
		"no replies":   {typed(t, claim), thread.Unverified, "no replies"},
		"other stories": {
			typed(t, "The Northgate Bridge has collapsed.", "Fact check: the claim that bananas cure flu is false",
				"Snopes says the story about lions released in Moscow is false.",
				"Police say reports of a shark in the town pool are untrue."),
			thread.Unverified, "",
		},
		"a fact in an opinion": {
			typed(t, "What a disgrace this mayor is. She has cut 200 firefighters and still has the nerve to smile", "Awful"),
			thread.Unverified, "",
		},
		"gibberish": {typed(t, "asdf", "qwer", "what"), thread.Unverified, "no claim"},
		"grief": {
			typed(t, "My wife died a year ago today and I still set out two cups", "I'm so sorry", "That's not silly at all"),
			thread.Unverified, "no claim",
		},
	} {
		r, err := model.Predict(t.Context(), c.thread)
		check(t, err)
		if r.Veracity != c.veracity || !strings.Contains(r.Declined, c.declined) || (r.Declined == "") != (c.declined == "") {
			t.Errorf("%s: got %s: %s", name, r.Veracity, r.Summary)
		}
	}
}

func TestTheVerdictsRecordIsNotLentToOtherStances(t *testing.T) {
	one := typed(t, "The Ashby ferry has been cancelled", "No, I am on it now")
	for want, runs := range map[string][]string{"Tried on": nil, "were not measured": {"shipped/run/stances"}} {
		r, err := loadShipped(t, runs...).Predict(t.Context(), one)
		check(t, err)
		if !strings.Contains(r.Caveat, want) {
			t.Errorf("with %q the caveat lacks %q: %s", runs, want, r.Caveat)
		}
	}
}
