package main

import (
	"path/filepath"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/view/census"
)

func TestASavedReadingKeepsWhatWasLeftOut(t *testing.T) {
	a, _ := train(t, "roberta", "--task A --recipe bag")
	table := write(t, "in.csv", "conversation_id,id,reply_to,text,reply_count\n"+
		"1,1,,Fire,5\n1,2,1,No, never,\n1,3,1,Yes,\n1,4,9,Who,\n"+
		"1,5,1,No, not, here,\n")
	folder := t.TempDir()
	book, parts := filepath.Join(folder, "saved.xlsx"), filepath.Join(folder, "parts")
	asJSON, _ := succeed(t, "predict %s --skip-bad --json --xlsx %s --model %s", table, book, a)
	asCSV, _ := succeed(t, "predict %s --skip-bad --csv --model %s", table, a)
	succeed(t, "predict %s --skip-bad --parquet --out %s --model %s", table, parts, a)
	want := *must(corpus.Options{SkipBad: true}.Read(t.Context(), table)).Threads[0].Coverage()
	if want.Skipped == 0 || want.Orphans == 0 || want.Total <= want.Read+want.Skipped {
		t.Fatalf("the input has the coverage %+v", want)
	}
	for _, saved := range []string{write(t, "saved.json", asJSON), write(t, "saved.csv", asCSV), book, parts} {
		if got := must(corpus.Read(t.Context(), saved)).Threads[0].Coverage(); got == nil || *got != want {
			t.Errorf("%s has the coverage %+v, not %+v", saved, got, want)
		}
	}
}

func TestInputFlagsAndTheWayBack(t *testing.T) {
	a, _ := train(t, "roberta", "--task A --recipe bag")
	table := write(t, "in.csv", "Nr;Kommentar\n1;Who says so?\n;No number\n2;Not true.\n")
	fail(t, "--columns text=NAME", "inspect %s --columns text=", table)
	fail(t, "--skip-bad", "inspect %s --columns text=Kommentar,id=Nr", table)
	out, said := succeed(t, "predict %s --columns text=Kommentar --columns id=Nr --skip-bad --claim Sunk --csv --model %s",
		table, a)
	contains(t, out, ",Sunk,", "Not true.")
	contains(t, said, "text=Kommentar,id=Nr", "line 3", "bad row: 1")

	book := filepath.Join(t.TempDir(), "both.xlsx")
	out, said = succeed(t, "predict %s %s --csv --xlsx %s --model %s",
		write(t, "a.txt", "[[URGENT]] Fire\nFake, I am there"), write(t, "b.txt", "Flood\nReally?"), book, a)
	contains(t, said, "a.txt", "b.txt", `"1#2"`)
	for _, back := range []string{write(t, "both.csv", out), book} {
		if s := census.Summarise(must(corpus.Read(t.Context(), back))); s.Threads != 2 || s.Posts != 4 {
			t.Errorf("%s came back as %+v", back, s)
		}
	}
}
