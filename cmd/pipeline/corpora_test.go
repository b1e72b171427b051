package main

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hearsay/corpus"
	"hearsay/internal/crowd"
	"hearsay/internal/dataset"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/model/classbias"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
	"hearsay/thread"
)

const (
	twoCorpora = " --extra testdata/seeded/extra.jsonl"
	plainA     = "--task A --set floor=false --set watch=false --set bag_share=0 --set deny_boost=0"
	twoFolds   = " --folds event --set fold_count=2"
)

// inventedThread is a line of JSON with a source and a denial.
func inventedThread(id, event, source string) string {
	return fmt.Sprintf(`{"id": %[1]q, "event": %[2]q, "posts": [{"id": %[1]q, "text": %[3]q, "stance": "support"}, `+
		`{"id": "%[1]s-1", "parent": %[1]q, "text": "Nonsense", "stance": "deny"}]}`+"\n", id, event, source)
}

func stored(run string) model.Stored { return must(model.Find(rundir.At(run))) }

func TestEachExtraFileIsACorpusWithItsOwnBias(t *testing.T) {
	comets := write(t, "Comets.jsonl", inventedThread("c", "comet", "Astronomers expect a green comet"))
	bees := write(t, "bees.v2.jsonl", inventedThread("b", "bees", "Beekeepers count purple swarms"))
	extra := fmt.Sprintf(" --extra %s --extra %s", comets, bees) + twoCorpora
	out, _ := train(t, "roberta", plainA+extra+" --set corpus_weights=two:0,COMETS:2")
	if got := stored(out).Fitted.Corpora; !slices.Equal(got, []string{"bees", "comets", "one"}) {
		t.Errorf("the corpora are %v", got)
	}
	contains(t, text(out, "model/weights.safetensors"), "corpus_bias.bees", "corpus_bias.comets")
	fail(t, "the corpora in --extra are: bees, comets, one, two",
		"run --task A --data sample --set corpus_weights=comet:2 --out %s"+extra, t.TempDir())
	fail(t, "nothing to train", "run --task A --data sample --set epochs=0 --set extra_epochs=1 --out %s", t.TempDir())
}

func TestBuiltInDataAndExpansionSetsAmongExtraPaths(t *testing.T) {
	set := " --extra testdata/runs/expansion-v1.txt"
	_, said := succeed(t, bagOfA+"--data sample --out %s"+set, t.TempDir())
	contains(t, said, "goes unused")
	_, said = succeed(t, bagOfA+"--data sample --extra checks --out %s"+set+twoCorpora, t.TempDir())
	contains(t, said, "expansion-v1.txt goes unused", "of 119 extra threads join")
	printed, _ := succeed(t, "inspect testdata/seeded/extra.jsonl checks sample --json")
	if got := decode[contents](t, printed).Threads; got != 7+112+24 {
		t.Errorf("%d threads", got)
	}
}

func TestBiasesAreNeverFittedOnScoredPosts(t *testing.T) {
	var relabelled string // dev and test have every stance changed
	for line := range strings.Lines(text("../../sample", "threads.jsonl")) {
		if !strings.Contains(line, `"train"`) {
			line = strings.NewReplacer(`"support"`, `"deny"`, `"comment"`, `"deny"`, `"query"`, `"deny"`).Replace(line)
		}
		relabelled += line
	}
	run := func(data, flags string) string {
		out := t.TempDir()
		succeed(t, bagOfA+"--data %s %s --out %s", data, flags, out)
		return out
	}
	fitted, other := run("sample", "--set fit_biases=true"), run(write(t, "d.jsonl", relabelled), "--set fit_biases=true")
	if biases := text(fitted, "model/biases.json"); biases != text(other, "model/biases.json") {
		t.Errorf("the labels of dev and test changed the biases %s", biases)
	}

	// A fold's biases must be those of the other fold's predictions, and of nothing else.
	folds, threads := "id,fold\n", must(dataset.Read(t.Context(), corpus.Options{}, dataset.Sample)).Threads
	foldOf, gold := map[string]int{}, map[string]int{}
	for i, one := range threads {
		folds += fmt.Sprintf("%s,%d\n", one.ID, i/12)
		for _, post := range one.Posts {
			foldOf[post.ID], gold[post.ID] = i/12, slices.Index(thread.Stances, post.Stance)
		}
	}
	flags := "--folds " + write(t, "folds.csv", folds)
	plain := items(t, run("sample", flags), "folds")
	biased := items(t, run("sample", flags+" --set fit_biases=true"), "folds")
	var others [2][]classbias.Example
	for _, id := range slices.Sorted(maps.Keys(plain)) {
		if !plain[id].Blank {
			others[1-foldOf[id]] = append(others[1-foldOf[id]], classbias.Example{P: plain[id].P, Class: gold[id]})
		}
	}
	biases := [][]float64{classbias.Fit(others[0], 4), classbias.Fit(others[1], 4)}
	if floats.Norm(biases[0], 1) == 0 || reflect.DeepEqual(biases[0], biases[1]) {
		t.Fatalf("the biases %v show nothing", biases)
	}
	for id, item := range biased {
		if want := classbias.Apply(plain[id].P, biases[foldOf[id]]); !floats.EqualApprox(item.P, want, 1e-9) {
			t.Fatalf("%s has %v, want %v", id, item.P, want)
		}
	}
}

func TestBasisAndClaimAreLearntAndReachTheCrowd(t *testing.T) {
	var lines string
	for i := range 24 {
		source, claim := "BREAKING: 12 dead in fire", true
		if i%2 == 1 {
			source, claim = "good morning lovelies", false
		}
		lines += fmt.Sprintf(`{"id": "t%[1]d", "label": "true", "claim": %[2]t, "posts": [`+
			`{"id": "t%[1]d", "text": %[3]q, "stance": "support"}, `+
			`{"id": "w%[1]d", "parent": "t%[1]d", "text": "I saw it", "stance": "support", "basis": "witness"}, `+
			`{"id": "n%[1]d", "parent": "t%[1]d", "text": "FAKE!!!", "stance": "deny", "basis": "none"}]}`+"\n", i, claim,
			source)
	}
	data, a, b := write(t, "d.jsonl", lines), t.TempDir(), t.TempDir()
	succeed(
		t,
		"run %s --data %s --set backbone=%s --set basis_weight=1 --set claim_weight=1 --set epochs=25 --set batch=1 "+
			"--set rate=5e-3 --set head_rate=3e-2 --folds random --set fold_count=2 --out %s",
		plainA,
		data,
		tiny.Backbone(t, "roberta"),
		a,
	)
	succeed(t, "run --task B --set model=crowd --data %s --set stances=%s --set floor=false --out %s", data, a, b)
	if err := os.RemoveAll(a); err != nil {
		t.Fatal(err)
	}
	printed, _ := succeed(t, "evaluate --task A --model %s --data %s --json", b, data)
	if got := decode[evaluate.Result](t, printed); got.Claim.Accuracy != 1 || got.Basis.Accuracy != 1 ||
		got.Basis.Count != 48 || got.Verdicts.NoClaim.Right != 12 {
		t.Errorf("claim %+v, basis %+v, verdicts %+v", got.Claim, got.Basis, got.Verdicts)
	}
	printed, _ = succeed(t, "predict %s --json --model %s", data, b)
	if all := readings(t, printed); all[0].Declined != "" || all[0].Summary == "" || all[1].Declined != crowd.NoClaim {
		t.Errorf("a claim got %q, and a greeting %q", all[0].Declined, all[1].Declined)
	}
}

func TestARunGoesOnFromAnother(t *testing.T) {
	origin, before := train(t, "roberta",
		"--task A --set layers=1 --set tail_share=0.25 --set fit_biases=true --set floor=false")
	still, moved := t.TempDir(), t.TempDir()
	printed, _ := succeed(t, "run --from %s --data sample --set epochs=1 --out %s", origin, moved)
	contains(t, printed, "before", "after", "checks (model-written)")
	contains(t, text(moved, "report.html"), "Before and after")
	contains(t, text(moved, "recipe.toml"), "tail_share = 0.25")
	from := must(model.ReadMetrics(rundir.At(moved))).From
	if from.Before.Dev.MacroF1 != before.Dev.MacroF1 || from.ChecksAfter.Count != from.ChecksBefore.Count {
		t.Errorf("before: %+v, and the origin has %+v", from.Before.Dev, before.Dev)
	}
	// With no learning, nothing may change: neither weights, nor the mix, its bag or the biases.
	succeed(t, "run --from %s --data sample --set epochs=1 --set rate=0 --set head_rate=0 --set floor=false --out %s",
		origin, still)
	if want := text(origin, "dev-probabilities.json"); text(still, "dev-probabilities.json") != want ||
		text(moved, "dev-probabilities.json") == want {
		t.Error("a rate of 0 changed the model, or a usual one did not")
	}
	own := t.TempDir()
	_, notes := succeed(t, "run --from %s --data %s --set epochs=1 --out %s", origin, inventedTable(t, 0, 10), own)
	contains(t, notes, "the classes are the data's own: no, other, yes", "recipe new-classes")
	if dev := must(model.ReadMetrics(rundir.At(own))).Dev; dev.Accuracy != 1 || dev.Count != 6 {
		t.Errorf("with new classes: %+v", dev)
	}
	_, notes = succeed(t, "run --from %s --data sample --folds random --set fold_count=2 --set epochs=1 "+
		"--set floor=false --set folds_only=true --out %s", origin, t.TempDir())
	contains(t, notes, "was trained on 16 of the 24 threads that this run scores")
	fail(t, "has layers=1", "run --from %s --data sample --set layers=2 --out %s", origin, t.TempDir())
	bag, _ := train(t, "roberta", "--task A --recipe bag")
	fail(t, "one transformer", "run --from %s --data sample", bag)
}
