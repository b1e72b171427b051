package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
	"hearsay/submission"
	"hearsay/thread"
)

const (
	ownStances = "--set labels=agree,disagree,neutral"
	ownLabels  = "--set labels=real,fake"
)

// ownCSV writes invented threads whose words give their labels away.
func ownCSV(t *testing.T) string {
	t.Helper()
	csv := "thread_id,id,parent_id,text,stance,label\n"
	for i := range 10 {
		label, source := "Real", "the council confirms new hours"
		if i%2 == 1 {
			label, source = "fake", "aliens stole the bridge"
		}
		csv += fmt.Sprintf("t%[1]d,s%[1]d,,%[2]s,neutral,%[3]s\nt%[1]d,a%[1]d,s%[1]d,yes quite right,Agree,\n"+
			"t%[1]d,d%[1]d,s%[1]d,no that is wrong,disagree,\n", i, source, label)
	}
	return write(t, "own.csv", csv)
}

func readings(t *testing.T, lines string) (all []thread.Reading) {
	t.Helper()
	for line := range strings.Lines(lines) {
		all = append(all, decode[thread.Reading](t, line))
	}
	return all
}

func TestOwnStancesFromRunToPredict(t *testing.T) {
	data, out := ownCSV(t), t.TempDir()
	printed, _ := succeed(t, "run --task A --data %s %s --set backbone=%s --set epochs=1 --set bag_share=0.9 --out %s",
		data, ownStances, tiny.Backbone(t, "roberta"), out)
	contains(t, printed, "disagree", "floor bag: accuracy 1.0000")
	contains(t, text(out, "report.html"), "disagree", "own.csv")
	scored, _ := succeed(t, "score %[1]s/dev-key.json %[1]s/dev-answer.json --json", out)
	if a := decode[submission.Scores](
		t, scored,
	).A; a.Accuracy != 1 || len(a.Classes) != 3 ||
		a.Classes[0].Label != "agree" {
		t.Errorf("scored %+v", a)
	}
	byHand := write(t, "key.json", strings.Replace(text(out, "dev-key.json"), "post_classes", "unread", 1))
	succeed(t, "compare %s %[2]s/dev-answer.json %[2]s/dev-answer.json", byHand, out)
	succeed(t, "ensemble %[1]s %[1]s --out %s", out, t.TempDir())

	lines, _ := succeed(t, "predict %s --json --model %s", data, out)
	reading := readings(t, lines)[0]
	if !slices.Equal(reading.Classes, []string{"agree", "disagree", "neutral"}) || reading.Posts[1].Stance != "agree" ||
		reading.Declined == "" || reading.Veracity != thread.Unverified {
		t.Errorf("read %+v", reading)
	}
	shown, _ := succeed(t, "predict ../../sample/thread.json --model %s", out)
	contains(t, shown, "agree", "No verdict")

	fail(t, "--set labels=", "run --task A --data %s --recipe bag --set labels=agree,neutral --out %s", data, t.TempDir())
	fail(t, "expand=false", "run --task A --data %s --recipe blcu %s", data, ownStances)
	folds := t.TempDir()
	succeed(t, "run --task A --data %s --recipe bag %s --folds random --out %s", data, ownStances, folds)
	fail(t, "has the classes agree", "run --task B --data sample --set stances=%s --out %s", folds, t.TempDir())
}

func TestRunAndEvaluateTakeColumns(t *testing.T) {
	own := ownCSV(t)
	data := write(
		t, "eigene.csv", strings.Replace(text(filepath.Dir(own), "own.csv"), "text,stance", "Wortlaut,Haltung", 1),
	)
	flags, out := "--data "+data+" --columns text=Wortlaut,stance=Haltung", t.TempDir()
	succeed(t, "run --task A --recipe bag %s %s --out %s", flags, ownStances, out)
	printed, _ := succeed(t, "evaluate --model %s %s --json", out, flags)
	if got := decode[evaluate.Result](t, printed); got.Count != 30 || got.Accuracy != 1 {
		t.Errorf("evaluated %+v", got.Figures)
	}
	if lines, _ := succeed(t, "predict %s sample --json --model %s", own, out); len(readings(t, lines)) != 10+24 {
		t.Errorf("a file and the sample gave %d threads", len(readings(t, lines)))
	}
}

func TestOwnClassesOfThreads(t *testing.T) {
	data, stances, usual := ownCSV(t), t.TempDir(), t.TempDir()
	succeed(t, "run --task A --data %s --recipe bag %s --out %s", data, ownStances, stances)
	succeed(t, "run --task A --data checks --recipe bag --out %s", usual)
	for _, flags := range []string{
		bagB + " --set signals=source,replies,stances", "--task B --recipe bag",
		"--task rumour --set sentence=false --set stances=" + usual,
	} {
		out := t.TempDir()
		succeed(t, "run %s --data %s %s --folds random --set fold_count=2 --out %s", flags, data, ownLabels, out)
		if folds := must(model.ReadMetrics(rundir.At(out))).Folds; folds.Accuracy != 1 || folds.RMSE != nil {
			t.Errorf("%s: %+v", flags, folds)
		}
		scored, _ := succeed(t, "score %[1]s/folds-key.json %[1]s/folds-answer.json", out)
		contains(t, scored, "real", "fake", "1.0000")
		lines, _ := succeed(t, "predict %s --json --model %s --model %s", data, out, stances)
		if all := readings(t, lines); all[0].Veracity != "real" || all[1].Veracity != "fake" {
			t.Errorf("%s: the verdicts are %s and %s", flags, all[0].Veracity, all[1].Veracity)
		}
		printed, _ := succeed(t, "evaluate --model %s --data %s --json", out, data)
		if result := decode[evaluate.Result](t, printed); result.Count != 10 || result.Accuracy != 1 {
			t.Errorf("%s: evaluated %+v", flags, result)
		}
	}
}

func TestEvaluateAgreesWithTheRun(t *testing.T) {
	for _, flags := range []string{"--task A", bagB, "--task rumour --recipe bag"} {
		out, metrics := train(t, "roberta", flags+" --set floor=false")
		printed, _ := succeed(t, "evaluate --model %s --data sample --split dev --json", out)
		got := decode[evaluate.Result](t, printed)
		if got.MacroF1 != metrics.Dev.MacroF1 || got.Accuracy != metrics.Dev.Accuracy || got.Intervals == nil ||
			got.Floor.Count != got.Count {
			t.Errorf("%s: evaluated %+v, and the run has %+v", flags, got.Figures, metrics.Dev)
		}
	}
}

func TestEvaluateMapsLabelsAndWritesItsReport(t *testing.T) {
	run, _ := train(t, "roberta", "--task A --recipe bag")
	data, page := ownCSV(t), filepath.Join(t.TempDir(), "page.html")
	fail(t, "--map FROM=TO", "evaluate --model %s --data %s", run, data)
	for _, pairs := range []string{
		"agree=support,disagree=deny,neutral=comment,query=comment",
		"support=agree,deny=disagree,query=neutral,comment=neutral",
	} {
		printed, _ := succeed(t, "evaluate --model %s --data %s --map %s --json --html %s", run, data, pairs, page)
		if got := decode[evaluate.Result](t, printed); got.Count != 30 || len(got.Classes) != 3 || got.Missing != 0 {
			t.Errorf("%s: %+v", pairs, got.Figures)
		}
	}
	contains(t, text(filepath.Dir(page), "page.html"), "own.csv", "The floor is", "higher is better")
	fail(t, "is an input", "evaluate --model %s --data %[2]s --html %[2]s", run, data)
	fail(t, "would be overwritten", "evaluate --model %s --data sample --html %[1]s/report.html", run)
	fail(t, "neither is a label", "evaluate --model %s --data sample --map a=b", run)
	fail(t, "no thread has a label", "evaluate --model %s --data ../../sample/thread.json", run)
	shown, _ := succeed(t, "evaluate --model %s --data checks", run)
	contains(t, shown, "sarcasm", "opposite", "floor, always comment")
}
