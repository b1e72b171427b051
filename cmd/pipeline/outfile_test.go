package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	export := text("../../sample", "thread.json")
	a, b := write(t, "a.json", export), write(t, "b.json", export)
	link := filepath.Join(t.TempDir(), "link.html")
	makeLink := os.Symlink
	if runtime.GOOS == "windows" { // where only hard links take no privilege
		makeLink = os.Link
	}
	if err := makeLink(a, link); err != nil {
		t.Fatal(err)
	}
	for _, flag := range []string{"--html", "--xlsx"} {
		fail(t, "would be overwritten", "predict %s %s %s", flag, a, b)
		fail(t, "is an input", "predict %s %s %s", flag, link, a)
		fail(t, "folder or a device", "predict %s %s %s", flag, t.TempDir(), a)
		fail(t, "cannot write in its folder", "predict %s %s/absent/out %s", flag, t.TempDir(), a)
	}
	if text(filepath.Dir(a), "a.json") != export {
		t.Error("the export was changed")
	}

	model, _ := train(t, "roberta", "--task A --recipe bag")
	out := t.TempDir()
	for range 2 {
		brief, _ := succeed(t, "predict %s --model %s --html %[3]s/t.html --xlsx %[3]s/t.xlsx --brief --note Mine",
			a, model, out)
		contains(t, brief, "## The reading", "## Note\n\nMine", "## Caveat")
	}
	fail(t, "would be overwritten", "predict %s --html %s/t.xlsx", a, out)
	fail(t, "is an input", "predict %[1]s --xlsx %[1]s/t.xlsx", out)
	fail(t, "another output", "predict %s --html %[2]s/same --xlsx %[2]s/same", a, out)
	page := text(out, "t.html")
	fail(t, "absent.json", "predict absent.json --html %s/t.html", out)
	if text(out, "t.html") != page || len(must(os.ReadDir(out))) != 2 {
		t.Errorf("a failure changed the page, or left %v", must(os.ReadDir(out)))
	}
}

func TestThePageIsWrittenThoughNoOneReadsTheRest(t *testing.T) {
	model, _ := train(t, "roberta", "--task A --recipe bag")
	out := t.TempDir()
	read, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closed.Close()
	read.Close()
	predict := process(t, words("predict ../../sample/threads.jsonl --json --model %s --html %s/t.html", model, out))
	predict.Stdout, predict.Stderr = closed, closed
	if err := predict.Run(); err != nil || len(must(os.ReadDir(out))) != 1 {
		t.Fatalf("%v, and left %v", err, must(os.ReadDir(out)))
	}
	contains(t, text(out, "t.html"), "24 threads", "</html>")
}
