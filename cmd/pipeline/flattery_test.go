package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/evaluate"
	"hearsay/task"
)

// inventedTable writes the threads from one number up to another, each with a source and three labelled replies.
func inventedTable(t *testing.T, from, to int) string {
	t.Helper()
	table := "thread_id,id,parent_id,text,stance\n"
	for n := from; n < to; n++ {
		table += fmt.Sprintf("t%d,s%d,,The ferry number %d has sunk,\n", n, n, n)
		for i, reply := range []string{"I agree and saw it,yes", "Rubbish and wrong,no", "Lovely weather,other"} {
			table += fmt.Sprintf("t%d,r%d-%d,s%d,%s\n", n, n, i, n, reply)
		}
	}
	return write(t, "table.csv", table)
}

func bagOn(t *testing.T, data, flags string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "run")
	succeed(t, "run --task A --recipe bag --data %s --out %s %s", data, out, flags)
	return out
}

func printed[T any](t *testing.T, format string, values ...any) T {
	t.Helper()
	stdout, _ := succeed(t, format, values...)
	return decode[T](t, stdout)
}

func TestEvaluateSetsTrainingThreadsApart(t *testing.T) {
	data := inventedTable(t, 0, 20)
	run := bagOn(t, data, "")
	renamed := write(t, "table.csv", strings.NewReplacer("\nt", "\nx", "ferry", "Ferry ").Replace(text("", data)))
	for _, path := range []string{data, renamed} {
		got := printed[evaluate.Result](t, "evaluate --model %s --data %s --json", run, path)
		if got.TrainedOn.Threads != 16 || got.TrainedOn.Figures.Count != 48 || got.Threads != 4 || got.Count != 12 {
			t.Errorf("got %d posts of %d threads, and %+v", got.Count, got.Threads, got.TrainedOn)
		}
	}
	for want, flags := range map[string]string{
		"trained on 16 of these 20 threads":  "--model " + run + " --data " + data,
		"trained on none of these 5 threads": "--model " + run + " --data " + inventedTable(t, 20, 25),
		"trained on all 20 of these threads": "--model " + bagOn(t, data, "--set train_on=train+dev") + " --data " + data,
		"keeps no record":                    "--model testdata/format-1/finished --data sample",
	} {
		if stdout, _ := succeed(t, "evaluate %s", flags); !strings.Contains(stdout, want) {
			t.Errorf("%s: no %q in\n%s", flags, want, stdout)
		}
	}
}

func TestRunsOfTwoSeedsAreComparedOnOneDev(t *testing.T) {
	data := inventedTable(t, 0, 20)
	first, second := bagOn(t, data, "--seed 1"), bagOn(t, data, "--seed 2")
	got := printed[evaluate.RunComparison](t, "compare %s %s --json", first, second)
	if got.Split != "dev" || got.A.Count != 12 || got.A.MissingSecond != 0 || got.A.Unit != "thread" {
		t.Errorf("got %s, %+v", got.Split, got.A)
	}
	other := bagOn(t, inventedTable(t, 0, 40), "")
	fail(t, "different posts", "compare %s %s", first, other)
	fail(t, "no scored split folds", "compare %s %s --split folds", first, second)
	fail(t, "not a finished run", "compare %s %s", first, data)
}

func TestRunsOfEveryTaskAreCompared(t *testing.T) {
	runs := map[string]string{}
	for _, task := range []string{"A", "B", "rumour"} {
		runs[task] = filepath.Join(t.TempDir(), "run")
		succeed(t, "run --task %s --recipe bag --data sample --out %s", task, runs[task])
		if stdout, _ := succeed(t, "compare %s %s", runs[task], runs[task]); !strings.Contains(stdout, "+0.0000") {
			t.Errorf("task %s:\n%s", task, stdout)
		}
	}
	fail(t, "different subtasks", "compare %s %s", runs["A"], runs["B"])
	fail(t, "different subtasks", "compare %s %s", runs["rumour"], runs["B"])
}

func TestAMistypedStanceIsNoNewClass(t *testing.T) {
	table := strings.NewReplacer(",yes", ",support", ",no", ",denny").Replace(text("", inventedTable(t, 0, 4)))
	fail(t, "--set labels=", "run --task A --recipe bag --data %s --out %s", write(t, "table.csv", table), t.TempDir())
}

func TestOnlyAPersonsLabelsComeBackAsLabels(t *testing.T) {
	run := bagOn(t, "sample", "")
	input := write(t, "in.csv", "thread_id,id,parent_id,text,stance,label\n"+
		"a,1,,The mill is on fire.,,false\na,2,1,Is it?,deny,\na,3,1,Is it true?,query,\na,4,1,Not so,,\n"+
		"b,5,,The pier is shut.,,\nb,6,5,Why?,,\n")
	for range 2 { // however often it is predicted again
		saved, _ := succeed(t, "predict %s --csv --model %s", input, run)
		contains(t, saved, ",corrected,")
		input = write(t, "saved.csv", saved)
		read := must(corpus.Read(t.Context(), input))
		stances, labels := task.A.Gold(read.Threads), task.B.Gold(read.Threads)
		if fmt.Sprint(stances, labels) != "map[2:deny 3:query] map[a:false]" {
			t.Errorf("the labels are %v and %v", stances, labels)
		}
	}
	guesses, _ := succeed(t, "predict %s --csv --model %s", write(t, "new.txt", "The pier is shut.\nWhy?\n"), run)
	fail(t, "has a label", "evaluate --model %s --data %s", run, write(t, "guesses.csv", guesses))
}
