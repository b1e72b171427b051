package main

import (
	"path/filepath"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/view/census"
)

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
