package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
)

const bagOfA = "run --task A --recipe bag "

func replace(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestNoRepeatedFlagLosesAValue(t *testing.T) {
	lines := slices.Collect(strings.Lines(text("../../sample", "threads.jsonl")))
	first, second := write(t, "a.jsonl", strings.Join(lines[:12], "")), write(t, "b.jsonl", strings.Join(lines[12:], ""))
	_, said := succeed(t, bagOfA+"--data %s --data %s --set seed=3 --seed 4 --out %s", first, second, t.TempDir())
	contains(t, said, "16 threads to train on", "seed=4 replaces seed=3")
	_, said = succeed(t, bagOfA+"--data checks --data %s --set train_on=train+dev --out %s", first, t.TempDir())
	contains(t, said, "122 threads to train on")
	for _, command := range commands() {
		for _, flag := range []string{"out", "task", "recipe", "folds", "from", "seed", "addr", "shard", "split", "table"} {
			if found := command.Flags().Lookup(flag); found != nil && !strings.Contains(found.Value.Type(), "Slice") {
				fail(t, `given before, as "1"`, "%s --%[2]s 1 --%[2]s 2", command.Name(), flag)
			}
		}
	}
}

func TestFoldsByEventNeedEvents(t *testing.T) {
	fail(
		t, `a column or field "event"`, "run %s --data testdata/runs/no-events.csv --folds event --out %s", bagB, t.TempDir(),
	)
	fail(t, "which divides RumourEval 2019", bagOfA+"--data sample --folds event-folds.tsv --out %s", t.TempDir())
}

func TestAChangedInputIsNotTheSameRun(t *testing.T) {
	sets, judge, backbone := t.TempDir(), t.TempDir(), tiny.Backbone(t, "bert")
	vectors := write(t, "vectors.txt", "the 0.1 0.2\nferry 0.3 0.4\n")
	replace(t, filepath.Join(sets, "set.txt"), text("testdata/runs", "expansion-v1.txt"))
	remake := func(data string) {
		if err := os.RemoveAll(judge); err != nil {
			t.Fatal(err)
		}
		succeed(t, bagOfA+"--data %s --folds event --set fold_count=2 --out %s", data, judge)
	}
	other := func() { remake("testdata/runs/same-ids-other-text.jsonl") }
	for _, c := range []struct {
		input, flags string
		change       func()
	}{
		{"--extra", "--task A --recipe bag --set expand=true --judge none --extra " + sets, func() {
			replace(t, filepath.Join(sets, "set.txt"), text("testdata/runs", "expansion-v2.txt"))
		}},
		{"judge", "--task A --recipe bag --set expand=true --extra " + sets + " --judge " + judge, other},
		{"stances", "--task B --set stances=" + judge, other},
		{"vectors", "--task B --recipe bigcn --set width=8 --set vectors=" + vectors, func() {
			replace(t, vectors, "the 0.1 0.2\nferry 0.3 0.5\n")
		}},
		{"backbone", "--task A --set backbone=" + backbone, func() {
			replace(t, filepath.Join(backbone, "config.json"), strings.Replace(text(backbone, "config.json"), "1e-5", "1e-4", 1))
		}},
	} {
		remake("sample")
		command := "run --data sample --set epochs=1 --set floor=false --out " + t.TempDir() + " " + c.flags
		succeed(t, "%s", command)
		_, said := succeed(t, "%s", command)
		contains(t, said, "holds this run already")
		c.change()
		fail(t, "other content in "+c.input, "%s", command)
	}
}

func TestStancesAreMatchedByContent(t *testing.T) {
	const other = "testdata/runs/same-ids-other-text.jsonl"
	stances, _ := train(t, "roberta", "--task A --recipe bag --folds event --set fold_count=2")
	verdicts := func(data string) (map[string][]float64, string) {
		out := t.TempDir()
		_, said := succeed(t, "run --task B --set model=crowd --set stances=%s --set floor=false --data %s --out %s",
			stances, data, out)
		byThread := map[string][]float64{}
		for id, item := range items(t, out, "dev") {
			byThread[id] = item.P
		}
		return byThread, said
	}
	for _, release := range []string{"this", "the first"} {
		own, quiet := verdicts("sample")
		changed, said := verdicts(other)
		if contains(t, said, "other posts than under the same ids"); strings.Contains(quiet, "warning") ||
			maps.EqualFunc(own, changed, slices.Equal) {
			t.Errorf("with a run of %s release, other texts gave %v, and the same said %q", release, changed, quiet)
		}
		unseal(t, stances, "folds-texts.json")
	}
}

func TestStancesWithoutFoldsMustBeOfOtherThreads(t *testing.T) {
	const command = "run --task B --set model=crowd --set floor=false --data sample --set stances=%s --out %s"
	same, other, out := t.TempDir(), t.TempDir(), t.TempDir()
	succeed(t, bagOfA+"--data sample --out %s", same)
	succeed(t, bagOfA+"--data checks --out %s", other)
	fail(t, "trained on other threads", command, same, out)
	succeed(t, command, other, out)
}

// unseal makes a run look like one that was stored without checksums.
func unseal(t *testing.T, run string, more ...string) {
	t.Helper()
	replace(t, filepath.Join(run, "run.json"), strings.Replace(text(run, "run.json"), `"sealed": true,`, "", 1))
	for _, name := range append(more, "checksums.sha256") {
		if err := os.RemoveAll(filepath.Join(run, name)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryFileOfARunIsChecked(t *testing.T) {
	out := t.TempDir()
	const command = bagOfA + "--data sample --out %s"
	succeed(t, command, out)
	checked := 0
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path, content := filepath.Join(out, name), text(out, name)
		replace(t, path, content+" ")
		if fail(t, path+" is damaged", command, out); strings.HasPrefix(name, "model/") {
			fail(t, path+" is damaged", "predict ../../sample/thread.json --model %s", out)
		}
		err = os.Remove(path)
		fail(t, path+" is missing", command, out)
		replace(t, path, content)
		checked++
		return err
	})
	if err != nil || checked < 14 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
	unseal(t, out)
	succeed(t, command, out)
	replace(
		t, filepath.Join(out, "model/model.json"), strings.Replace(text(out, "model/model.json"), `"deny"`, `"query"`, 1),
	)
	fail(t, "are not those of its recipe", command, out)
	unseal(t, out, "answer.json")
	fail(t, "answer.json is missing", command, out)
}

// Root may write anywhere, so this also looks at the folder's time of change.
func TestAFinishedRunIsOnlyRead(t *testing.T) {
	out := t.TempDir()
	first, _ := succeed(t, bagOfA+"--data sample --out %s", out)
	if err := os.Chmod(out, 0o555); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(out, 0o755) })
	before := must(os.Stat(out)).ModTime()
	if again, _ := succeed(
		t, bagOfA+"--data sample --out %s", out,
	); again != first ||
		must(os.Stat(out)).ModTime() != before {
		t.Errorf("the second time gave %s", again)
	}
}

func TestAUsersFolderNamedUnfinishedStays(t *testing.T) {
	out := t.TempDir()
	if err := os.Mkdir(filepath.Join(out, "unfinished"), 0o777); err != nil {
		t.Fatal(err)
	}
	replace(t, filepath.Join(out, "unfinished", "thesis.tex"), "mine")
	if fail(
		t, "files that are not a run", bagOfA+"--data sample --out %s", out,
	); text(
		out, "unfinished/thesis.tex",
	) != "mine" {
		t.Error("the file changed")
	}
}

func TestReportsExplainThemselves(t *testing.T) {
	a, _ := train(t, "roberta", "--task A")
	b, _ := train(t, "roberta", bagB)
	contains(
		t, text(a, "report.html"), "sample, with 16 threads", "floor is the recipe bag", "source: ", "in reply to: ",
	)
	contains(t, text(b, "report.html"), "lower is better", "below 0.5 as unverified")
	both := t.TempDir()
	succeed(t, "ensemble %s %s --out %s", a, b, both)
	contains(t, text(both, "report.html"), "Task A, dev", "Task B, test", "The members alone", a)
}

func TestSweepTablesLeaveOutARunOfSomethingElse(t *testing.T) {
	file, out := write(t, "s.toml", "task = 'A'\ndata = ['sample']\n[[row]]\nname = 'a_b'\nrecipe = 'bag'"), t.TempDir()
	for form, want := range map[string]string{"csv": "a_b,1,1,dev,0.", "markdown": `| a\_b | 1/1 |`,
		"latex": `a\_b & 1/1`} {
		printed, _ := succeed(t, "sweep %s --out %s --table %s", file, out, form)
		contains(t, printed, want)
	}
	fail(t, "want one of csv", "sweep %s --table word", file)
	var printed, said strings.Builder
	if execute(t.Context(), words("sweep %s --out %s --data checks", file, out), &printed, &said) == 0 {
		t.Error("other data passed for the same run")
	}
	contains(t, printed.String(), "0/1")
	if must(model.ReadMetrics(rundir.At(filepath.Join(out, "a_b/seed-1")))).Dev.Count != 32 {
		t.Error("the finished run changed")
	}
}

func TestASettingThatGoesUnreadIsNamed(t *testing.T) {
	_, said := succeed(t, bagOfA+"--data sample --set normalise=handles --set epochs=9 --set seed=3 --out %s", t.TempDir())
	contains(t, said, "warning: model=bag trains no network, so it ignores normalise, epochs\n")
}
