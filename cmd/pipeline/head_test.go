package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// tinyEncoder copies a stored transformer into the working folder, beside its backbone.
func tinyEncoder(t *testing.T) string {
	t.Helper()
	stored := must(filepath.Abs("testdata/format-1/stances"))
	besideBackbone(t)
	if err := os.CopyFS("encoder", os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	return "encoder"
}

func rowsOfTexts(from, to int) string {
	table := "text,label\n"
	for n := from; n < to; n++ {
		table += fmt.Sprintf([]string{"so glad to hear number %d,joy\n", "what a dreadful number %d,fear\n"}[n%2], n)
	}
	return table
}

func TestAHeadLearnsOwnClassesFromRowsAndOutlivesItsEncoder(t *testing.T) {
	encoder, rows := tinyEncoder(t), write(t, "rows.csv", rowsOfTexts(0, 30))
	succeed(t, "run --task A --recipe head --set encoder=%s --set bag_share=0 --data %s --data %s --out mine",
		encoder, rows, write(t, "more.csv", rowsOfTexts(30, 40)))
	if dev := must(model.ReadMetrics(rundir.At("mine"))).Dev; dev.Count != 8 || dev.Accuracy != 1 {
		t.Errorf("dev: %+v", dev)
	}
	if err := os.RemoveAll(encoder); err != nil {
		t.Fatal(err)
	}
	got := printed[evaluate.Result](t, "evaluate --model mine --json --data %s", write(t, "all.csv", rowsOfTexts(0, 60)))
	if got.TrainedOn.Threads != 32 || got.Count != 28 || got.Accuracy != 1 {
		t.Errorf("accuracy %v of %d, and %+v", got.Accuracy, got.Count, got.TrainedOn)
	}
	fail(t, "one transformer", "run --task A --recipe head --set encoder=mine --data %s", rows)
}

func TestOneThreadIsSplitByRows(t *testing.T) {
	table := strings.NewReplacer("text,label\n", "text,stance,claim\n", "\n", ",The pier is shut for good.\n").
		Replace(rowsOfTexts(0, 20))
	if dev := must(model.ReadMetrics(rundir.At(bagOn(t, write(t, "one.csv", table), "")))).Dev; dev.Count != 4 {
		t.Errorf("dev: %+v", dev)
	}
}
