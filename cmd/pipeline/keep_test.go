package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/internal/train/kept"
)

func filesIn(dir string) (names []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		names = append(names, entry.Name())
	}
	return names
}

func TestAKeptCommandRepeatsItsRunAndNamesNoPath(t *testing.T) {
	data := write(t, "mine.jsonl", string(must(os.ReadFile("../../sample/threads.jsonl"))))
	run, to := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "row")
	figures, _ := succeed(t, "run --task A --recipe bag --data %s --folds random --seed 3 --out %s", data, run)
	succeed(t, "keep %s %s --answers", run, to)
	succeed(t, "keep %s %s", run, to)
	if names := filesIn(to); !slices.Equal(names, []string{kept.RecordFile, "metrics.json"}) {
		t.Errorf("kept %v", names)
	}
	record := string(must(os.ReadFile(filepath.Join(to, kept.RecordFile))))
	if strings.Contains(record, filepath.Dir(data)) {
		t.Errorf("a path is in %s", record)
	}
	fail(t, "no part of a kept run", "keep %s %s", run, run)
	fail(t, "holds no finished run", "keep %s %s", to, t.TempDir())

	t.Chdir(filepath.Dir(data))
	command := strings.TrimPrefix(decode[kept.Record](t, record).Command, "pipeline ")
	if again, _ := succeed(t, "%s", command); again != figures {
		t.Errorf("%s printed\n%s\nnot\n%s", record, again, figures)
	}
}

func TestASweepIsMadeInPiecesOnSeveralMachines(t *testing.T) {
	file := write(t, "sweep.toml", `task = "A"
data = "sample"
[[row]]
recipe = "bag"
[[row]]
name = "alone"
recipe = "bag"
[[ensemble]]
name = "both"
members = ["bag/1", "bag/2"]`)
	whole, keep := t.TempDir(), t.TempDir()
	want, _ := succeed(t, "sweep %s --out %s", file, whole)
	succeed(t, "sweep %s --out %s --keep %s --shard 0/2", file, t.TempDir(), keep)
	for _, left := range [][]string{{"bag", "both"}, nil} {
		out := t.TempDir()
		if table, _ := succeed(t, "sweep %s --out %s --keep %s", file, out, keep); table != want {
			t.Errorf("the table is\n%s\nnot\n%s", table, want)
		}
		if made := filesIn(out); !slices.Equal(made, left) {
			t.Errorf("made %v, want %v", made, left)
		}
	}
	answer := func(dir string) map[string]map[string]string {
		return decode[map[string]map[string]string](t, string(must(os.ReadFile(filepath.Join(dir, "both", "answer.json")))))
	}
	if ours := answer(keep)["subtaskaenglish"]; len(ours) == 0 || !maps.Equal(ours, answer(whole)["subtaskaenglish"]) {
		t.Errorf("the kept answer is %v", ours)
	}
	if keys, _ := filepath.Glob(filepath.Join(keep, "*", "*", "*-key.json")); keys != nil {
		t.Errorf("gold labels were kept: %v", keys)
	}
	fail(t, "differs in epochs, data", "sweep %s --keep %s --set epochs=9 --data checks", file, keep)

	later := t.TempDir()
	succeed(t, "keep %s %s --answers", whole, later)
	listed, _ := succeed(t, "sweep %s --out %s --keep %s --list", file, t.TempDir(), later)
	if strings.Contains(listed, "to-do") {
		t.Errorf("a kept sweep has runs to do:\n%s", listed)
	}
}

func TestAKeptPlotHasTheRowsOfEveryMachine(t *testing.T) {
	file := write(t, "sweep.toml", `task = "rumour"
data = "sample"
seeds = [1]
folds = ["random"]
set = { early = true, fold_count = 2, folds_only = true }
[[row]]
name = "one-row"
recipe = "bag"
[[row]]
name = "another-row"
recipe = "bag"`)
	keep := t.TempDir()
	succeed(t, "sweep %s --out %s --keep %s --shard 0/2", file, t.TempDir(), keep)
	succeed(t, "sweep %s --out %s --keep %s", file, t.TempDir(), keep)
	contains(t, text(keep, "folds=random-early-by-posts.svg"), "one-row", "another-row")
}
