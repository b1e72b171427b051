package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/testenv"
	"hearsay/internal/tiny"
	"hearsay/submission"
	"hearsay/task"
)

func TestBothSubtasksFromRunToScore(t *testing.T) {
	a, stances := train(t, "roberta", "--task A --folds event --set fold_count=2")
	b, verdicts := train(t, "roberta", "--task B --set stances="+a)
	both := filepath.Join(t.TempDir(), "both")
	succeed(t, "ensemble %s %s %s --out %s", a, a, b, both)
	printed, _ := succeed(t, "score ../../sample/dev-key.json %s/dev-answer.json --json", both)
	scores := decode[submission.Scores](t, printed)
	if scores.A.MacroF1 != stances.Dev.MacroF1 || scores.B.MacroF1 != verdicts.Dev.MacroF1 ||
		scores.A.Intervals.Unit != "thread" {
		t.Errorf("scored %+v and %+v, but the runs have %+v and %+v", scores.A, scores.B, stances.Dev, verdicts.Dev)
	}
	if stances.Folds.Count != 160 || stances.Folds.Missing != 0 || stances.Floors["bag"].Folds == nil ||
		verdicts.Floors["always_true"].Dev == nil {
		t.Errorf("folds %+v, floors %v and %v", stances.Folds, stances.Floors, verdicts.Floors)
	}
	if answer := must(
		submission.ReadAnswer(filepath.Join(both, "answer.zip")),
	); len(answer.A) != 32 ||
		len(answer.B) != 4 {
		t.Errorf("the test answer has %d posts and %d threads", len(answer.A), len(answer.B))
	}
	compared, _ := succeed(t, "compare %[1]s/dev-key.json %[1]s/dev-answer.json %[2]s/dev-answer.json --json", a, both)
	if d := decode[submission.Comparison](t, compared).A.MacroF1; d.Difference != 0 || d.First != stances.Dev.MacroF1 {
		t.Errorf("a run against its own ensemble: %+v", d)
	}
	contains(t, text(a, "report.html"), "data:image/svg", "Learning curves", "most confident mistakes")
	fail(t, "dev-answer.json for dev", "score ../../sample/dev-key.json %s/answer.json", a)
	if err := os.RemoveAll(a); err != nil {
		t.Fatal(err)
	}
	shown, _ := succeed(t, "predict ../../sample/thread.json --model %s", b)
	contains(t, shown, "Verdict", "not a fact check")
}

func TestEveryRecipeRuns(t *testing.T) {
	for _, name := range config.Names() {
		for _, task := range task.Names() {
			chosen, err := config.Load(name, task)
			if err != nil {
				continue
			}
			t.Run(name+"-"+task, func(t *testing.T) {
				kind := map[bool]string{true: "openai-gpt", false: "roberta"}[name == "blcu"]
				flags := fmt.Sprintf("--task %s --recipe %s --set train_on=train --set corpus_weights=", task, name)
				if model.TakesStances(chosen) { // from a small model, in place of the one that ships
					stances, _ := train(t, kind, "--task A --recipe bag --folds event --set fold_count=2")
					flags += " --set stances=" + stances
				}
				if name == "head" {
					encoder, _ := train(t, kind, "--task A")
					flags += " --set encoder=" + encoder
				}
				if name == "fast" && task == "A" {
					t.Setenv("XDG_CACHE_HOME", t.TempDir())
					teacher, _ := train(t, kind, "--task A --recipe bag")
					flags += " --set teacher=" + teacher
				}
				out, metrics := train(t, kind, flags)
				if metrics.Dev.Missing != 0 || metrics.Test.Count == 0 || !exists(out, "answer.json") || !exists(out, "model") ||
					exists(out, "unfinished") {
					t.Errorf("dev %+v, and the folder holds %v", metrics.Dev, must(os.ReadDir(out)))
				}
			})
		}
	}
}

func TestTheDefaultMixesItsNetworkWithABagAndRaisesDeny(t *testing.T) {
	probabilities := func(flags string) map[string]submission.Item {
		out, _ := train(t, "roberta", "--task A --set floor=false "+flags)
		return decode[submission.Probabilities](t, text(out, "dev-probabilities.json")).Items
	}
	mixed := probabilities("")
	network := probabilities("--set bag_share=0 --set deny_boost=0")
	words := probabilities("--recipe bag")
	if len(mixed) == 0 {
		t.Fatal("nothing was predicted")
	}
	for id, item := range mixed {
		share := func(class int) float64 { return 0.67*network[id].P[class] + 0.33*words[id].P[class] }
		if want := 1.5 * share(1) / (1 + 0.5*share(1)); !(math.Abs(item.P[1]-want) < 1e-6) {
			t.Fatalf("%s: deny has %g, want %g", id, item.P[1], want)
		}
	}
}

func TestExtraThreadsNeverResembleScoredOnes(t *testing.T) {
	const line = `{"id": %q, "label": "false", "event": %q, "posts": [{"id": %[1]q, "parent": "", "text": %[3]q}]}` + "\n"
	scored := must(dataset.Read(t.Context(), corpus.Options{}, dataset.Sample)).Threads[23]
	extra := write(
		t,
		"more.jsonl",
		fmt.Sprintf(line, "t01", "old", "read before")+fmt.Sprintf(line, "copy", "other", scored.Source().Text)+
			fmt.Sprintf(line, "new", "comet", "Astronomers expect a green comet"),
	)
	_, said := succeed(t, "run %s --data sample --extra %s --out %s", bagB, extra, t.TempDir())
	contains(
		t, said, "1 of the 3 threads in --extra are left out", "1 of 2 extra threads join", "near-duplicate source: 1",
	)
}

func TestAVerdictReadsItsEntailmentModel(t *testing.T) {
	model, out := tiny.Backbone(t, "roberta"), t.TempDir()
	succeed(
		t, "run %s --data sample --set entailment=%s --set signals=spread --set keep_labels=true --out %s", bagB, model, out,
	)
	plain, _ := train(t, "roberta", bagB+" --set signals=spread --set keep_labels=true")
	if text(out, "test-probabilities.json") == text(plain, "test-probabilities.json") {
		t.Error("the entailment model changed nothing")
	}
	stances, _ := train(t, "roberta", "--task A --recipe bag")
	shown, _ := succeed(t, "predict ../../sample/thread.json --model %s --model %s", out, stances)
	contains(t, shown, "Verdict")
	fail(
		t, "want roberta", "run %s --data sample --set entailment=%s --out %s", bagB, tiny.Backbone(t, "gpt2"), t.TempDir(),
	)
}

func TestEarlyDetectionAndExplanations(t *testing.T) {
	out, metrics := train(t, "bert", "--task rumour --recipe clahi --folds random --set fold_count=2 --set early=true")
	if whole := metrics.Early.ByPosts[len(metrics.Early.ByPosts)-1]; math.Abs(
		whole.Accuracy-metrics.Folds.Accuracy,
	) > 1e-9 {
		t.Errorf("uncut threads give %+v, the folds %g", whole, metrics.Folds.Accuracy)
	}
	contains(t, text(out, "early-by-time.svg"), "<svg", "bag")
	if lines := strings.Count(text(out, "explanations.jsonl"), `"neighbours"`); lines != 20 {
		t.Errorf("%d threads are explained, want 20", lines)
	}
}

func TestExpansionNeedsItsJudge(t *testing.T) {
	sets := write(
		t,
		"training.csv",
		`"4","1","Mon","NO_QUERY","user1","Confirmed, the board at the terminal shows every crossing as closed."
"0","2","Mon","NO_QUERY","user2","zzzz qqqq zzzz qqqq"
`,
	)
	printed, _ := succeed(t, "inspect %s --json", sets)
	if got := decode[contents](t, printed).Candidates; got["support"] != 1 || got["deny"] != 1 {
		t.Errorf("candidates: %v", got)
	}
	judge, _ := train(t, "bert", "--task A --recipe bag")
	for _, name := range []string{"none", "bag", "self", judge} {
		out, metrics := train(t, "openai-gpt", fmt.Sprintf("--task A --recipe blcu --extra %s --judge %s", sets, name))
		if metrics.Expansion[0].Added != 1 || metrics.Expansion[1].Added != 0 {
			t.Errorf("judge %s: %+v", name, metrics.Expansion)
		}
		contains(t, text(out, "expansion.jsonl"), `"nearest":"t01-1"`, `"distance"`, `"origin"`)
	}
	backbone := tiny.Backbone(t, "openai-gpt")
	fail(
		t, "judge=nobody", "run --task A --data sample --recipe blcu --set backbone=%s --extra %s --judge nobody", backbone,
		sets,
	)
	_, said := succeed(
		t, "run --task A --data sample --recipe blcu --set backbone=%s --set epochs=1 --out %s", backbone, t.TempDir(),
	)
	contains(t, said, "without expansion", "SQuAD")
}

func TestInspect(t *testing.T) {
	printed, _ := succeed(t, "inspect sample --json")
	if got := decode[contents](t, printed); got.Threads != 24 || got.Posts != 192 {
		t.Errorf("%d threads and %d posts", got.Threads, got.Posts)
	}
	printed, _ = succeed(t, "inspect sample --features")
	contains(t, printed, "question-mark", "chi-squared", "yes")
	printed, _ = succeed(t, "inspect sample --chain t01-2 --set backbone=%s", tiny.Backbone(t, "gpt2"))
	contains(
		t, printed, "⟨start⟩ the eastquay ferry", "late boat at eleven ? ⟨delimiter⟩", "⟨question-mark⟩", "⟨classify⟩",
	)
	fail(t, "no post has the id", "inspect sample --chain nothing")
}

func TestBadInputLeavesNoRun(t *testing.T) {
	out, other := filepath.Join(t.TempDir(), "run"), tiny.Backbone(t, "bert")
	if err := os.WriteFile(filepath.Join(other, "config.json"), []byte(`{"model_type": "t5"}`), 0o666); err != nil {
		t.Fatal(err)
	}
	cut := tiny.Backbone(t, "bert")
	if err := os.Truncate(filepath.Join(cut, "model.safetensors"), 9000); err != nil {
		t.Fatal(err)
	}
	for flags, cause := range map[string]string{
		"--data nowhere":                     "nowhere",
		"--data ../../sample/thread.json":    "labelled training threads",
		"--data sample --set epoch=1":        "the nearest is epochs",
		"--data sample --folds nofile":       "nofile",
		"--data sample --recipe nothing":     "neither a file",
		"--data sample --set corpus=another": "no thread is left",
		"--data " + write(t, "broken.jsonl", `{"id": "1", "posts": [{"id": "1", "te`): "broken.jsonl",
		"--data sample --set backbone=" + other:                                       `the architecture is "t5"`,
		"--data sample --set backbone=" + cut:                                         "model.safetensors is damaged",
		"--data sample --set rate=1e30 --set backbone=" + tiny.Backbone(t, "bert"):    "training diverged",
	} {
		if fail(t, cause, "run --task A --out %s %s", out, flags); exists(out) {
			t.Fatalf("%s left %v", flags, must(os.ReadDir(out)))
		}
	}
}

func TestARunIsNeverOverwritten(t *testing.T) {
	out := t.TempDir()
	first, _ := succeed(t, "run --task A --data sample --recipe bag --out %s", out)
	written := must(os.Stat(filepath.Join(out, "answer.json")))
	again, said := succeed(t, "run --task A --data sample --recipe bag --out %s", out)
	contains(t, said, "finished")
	fail(t, "seed=1, not 2", "run --task A --data sample --recipe bag --seed 2 --out %s", out)
	fail(t, "other data or folds", "run --task A --data sample --recipe bag --folds random --out %s", out)
	fail(t, "a finished run", "ensemble %[1]s --out %[1]s", out)
	if first != again || !os.SameFile(written, must(os.Stat(filepath.Join(out, "answer.json")))) {
		t.Error("the run changed")
	}
	fail(
		t, "files that are not a run", "run --task A --data sample --recipe bag --out %s",
		filepath.Dir(write(t, "notes.txt", "mine")),
	)
}

func TestSweepInShards(t *testing.T) {
	file := write(t, "grid.toml", `task = "B"
data = "sample"
seeds = [1, 2]
[grid]
calibrate = [true, false]
[[row]]
name = "ours"
published = "0.123"
[[ensemble]]
name = "pair"
members = ["ours/1", "ours/2"]
`)
	out := t.TempDir()
	half, _ := succeed(t, "sweep %s --set stances=bag --out %s --shard 0/2", file, out)
	contains(t, half, "1/2", "0/1")
	listed, _ := succeed(t, "sweep %s --set stances=bag --out %s --list", file, out)
	if strings.Count(listed, "finished") != 2 || strings.Count(listed, "to-do") != 2 {
		t.Errorf("listed %s", listed)
	}
	all, said := succeed(t, "sweep %s --set stances=bag --out %s", file, out)
	contains(t, all, "2/2", "±", "calibrate=false pair", "1/1", "0.123")
	if skipped := strings.Count(said, "holds this run already"); skipped != 2 {
		t.Errorf("skipped %d runs, want 2", skipped)
	}
	fail(t, "I from 0 to N-1", "sweep %s --shard 2/2", file)
	fail(t, "unknown key layers", "sweep %s", write(t, "bad.toml", "layers = 2\n[[row]]"))
}

func TestFloorOnRumourEval(t *testing.T) {
	out := t.TempDir()
	succeed(t, "run --task A --recipe bag --data %s --folds %s --out %s",
		testenv.Shared(t, "data/rumoureval2019.tar.bz2"), testenv.Shared(t, "data/event-folds.tsv"), out)
	metrics := must(model.ReadMetrics(rundir.At(out)))
	answer := must(submission.ReadAnswer(filepath.Join(out, "answer.json")))
	if metrics.Folds.Count != 6702 || metrics.Folds.MacroF1 < 0.48 || metrics.Dev.Count != 1485 || metrics.Test != nil ||
		len(answer.A) != 1827 {
		t.Errorf("folds %+v, dev %+v, %d test answers", metrics.Folds, metrics.Dev, len(answer.A))
	}
}
