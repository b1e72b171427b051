package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPartsHoldWhatPredictPrints(t *testing.T) {
	model, other := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "run")
	succeed(t, "run --task A --data sample --recipe bag --out %s", model)
	succeed(t, "run --task A --data sample --recipe bag --seed 2 --out %s", other)
	const predict = "predict ../../sample/threads.jsonl --model %s "
	for flag, ending := range map[string]string{"--json": ".jsonl", "--csv": ".csv"} {
		out := t.TempDir()
		want, _ := succeed(t, predict+flag, model)
		printed, said := succeed(t, predict+flag+" --out %s", model, out)
		contains(t, said, "threads: 24", "a second", "is complete")
		got := ""
		for i, part := range must(filepath.Glob(filepath.Join(out, "part-*"+ending))) {
			content := text(part, "")
			if i > 0 && flag == "--csv" {
				_, content, _ = strings.Cut(content, "\n")
			}
			got += content
		}
		if got != want || printed != "" {
			t.Errorf("%s: the parts hold %.300q, and %.100q was printed", flag, got, printed)
		}
		fail(t, "another model", predict+flag+" --out %s", other, out)
		fail(t, "another input", predict+flag+" --out %s --claim else", model, out)
	}
	fail(t, "give --out DIR", predict+"--parquet", model)
	fail(t, "give --out DIR", predict+"--shard 0/2", model)
	fail(t, "from 0 to N-1", predict+"--shard 2/2 --out %s", model, t.TempDir())
	fail(t, "[html out]", predict+"--html page.html --out %s", model, t.TempDir())
}
