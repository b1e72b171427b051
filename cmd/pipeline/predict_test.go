package main

import (
	"bytes"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

func TestAThreadsReadingDependsOnNoOther(t *testing.T) {
	a, _ := train(t, "roberta", "--task A")
	alone, _ := succeed(t, "predict ../../sample/thread.json --json --model %s", a)
	among, _ := succeed(t, "predict ../../sample/threads.jsonl ../../sample/thread.json --json --model %s", a)
	reading := decode[thread.Reading](t, alone)
	if !strings.Contains(among, alone) || strings.Count(among, "\n") != 25 || len(reading.Posts) != 30 {
		t.Errorf("alone: %.300s", alone)
	}
	if (reading.Veracity == thread.Unverified) != (reading.Confidence < 0.5) || len(reading.Reasons) == 0 {
		t.Errorf("the shipped verdict gave %s at %g for %v", reading.Veracity, reading.Confidence, reading.Reasons)
	}
}

func TestCorrectedCSVTrainsARun(t *testing.T) {
	a, _ := train(t, "roberta", "--task A --recipe bag")
	page := filepath.Join(t.TempDir(), "page.html")
	csv, _ := succeed(t, "predict ../../sample/threads.jsonl --csv --html %s --model %s", page, a)
	contains(t, text(filepath.Dir(page), "page.html"), "not a fact check", "Eastquay")
	out := t.TempDir()
	_, said := succeed(t, "run --task A --recipe bag --data %s --out %s", write(t, "mine.csv", csv), out)
	contains(t, said, "held out as dev")
	if dev := must(model.ReadMetrics(rundir.At(out))).Dev; dev.Count == 0 || dev.Missing > 0 {
		t.Errorf("dev: %+v", dev)
	}
}

func TestThreadsThatNumberTheirPostsAlike(t *testing.T) {
	csv := "thread_id;id;parent_id;text;stance\n"
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		csv += id + ";1;;the bridge is shut;support\n" + id + ";2;1;is it?;query\n"
	}
	out := t.TempDir()
	succeed(t, "run --task A --recipe bag --folds random --data %s --out %s", write(t, "mine.csv", csv), out)
	if folds := must(model.ReadMetrics(rundir.At(out))).Folds; folds.Count != 10 || folds.Accuracy != 1 {
		t.Errorf("folds: %+v", folds)
	}
}

// The runs in testdata/format-1 are never made anew: every release must open them as they are.
func TestRunsOfFormatOneStillOpen(t *testing.T) {
	stored, input := must(filepath.Abs("testdata/format-1")), must(filepath.Abs("testdata/format-1/thread.json"))
	besideBackbone(t)
	for _, verdict := range []string{"verdict", "blend", "bag", "clahi"} {
		printed, _ := succeed(t, "predict %s --json --model %[2]s/stances --model %[2]s/%[3]s", input, stored, verdict)
		got, want := decode[thread.Reading](t, printed), decode[thread.Reading](t, text(stored, verdict+".json"))
		off := math.Abs(got.Confidence - want.Confidence)
		for i, post := range want.Posts {
			off = math.Max(off, math.Abs(got.Posts[i].Probabilities[thread.Deny]-post.Probabilities[thread.Deny]))
		}
		if got.Veracity != want.Veracity || !(off < 1e-4) {
			t.Errorf("%s: %s, off by %g; want %s", verdict, got.Veracity, off, want.Veracity)
		}
	}
	succeed(t, "ensemble %[1]s/stances %[1]s/verdict --out both", stored)
	succeed(t, "run --task A --data sample --recipe %s/stances/recipe.toml --out again", stored)
}

// Release c1e964c wrote all of this folder.
func TestARunWithoutChecksumsIsStillFinished(t *testing.T) {
	out := t.TempDir()
	if err := os.CopyFS(out, os.DirFS("testdata/format-1/finished")); err != nil {
		t.Fatal(err)
	}
	_, said := succeed(t, "run --task A --recipe bag --data sample --out %s", out)
	contains(t, said, "holds this run already, finished")
}

func TestDamagedAndNewerModelsAreRefused(t *testing.T) {
	a, _ := train(t, "roberta", "--task A")
	for _, spoil := range []struct{ file, old, new, cause string }{
		{"weights.safetensors", "\x01", "\x02", "weights.safetensors is damaged"},
		{"model.json", `"format": 1`, `"format": 99`, "format version 99"},
		{"model.json", "{", "[", "model.json is damaged"},
	} {
		path := filepath.Join(a, "model", spoil.file)
		if err := os.WriteFile(
			path, bytes.Replace(must(os.ReadFile(path)), []byte(spoil.old), []byte(spoil.new), 1), 0o666,
		); err != nil {
			t.Fatal(err)
		}
		fail(t, spoil.cause, "predict ../../sample/thread.json --model %s", a)
	}
	fail(t, "not a finished run", "predict ../../sample/thread.json --model %s", t.TempDir())
}

func TestServeAnswersAsPredictDoesAndStopsOnSIGTERM(t *testing.T) {
	a, _ := train(t, "roberta", "--task A")
	printed, _ := succeed(t, "predict ../../sample/thread.json --json --model %s", a)
	want := decode[thread.Reading](t, printed)
	server, address := startServer(t, "--model "+a)
	var clients sync.WaitGroup
	for range 16 {
		clients.Go(func() {
			response, err := http.Post(
				address+"/v1/predict", "application/json", strings.NewReader(text("../../sample", "thread.json")),
			)
			if err != nil {
				t.Error(err)
				return
			}
			defer response.Body.Close()
			var body bytes.Buffer
			must(body.ReadFrom(response.Body))
			if got := decode[struct{ Threads []thread.Reading }](
				t, body.String(),
			).Threads; len(got) != 1 ||
				math.Abs(got[0].Confidence-want.Confidence) > 1e-6 {
				t.Errorf("got %.200s, want the confidence %g", &body, want.Confidence)
			}
		})
	}
	clients.Wait()
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

func TestASavedFileKeepsItsClaimAndNote(t *testing.T) {
	saved := write(t, "case.csv", "thread_id,id,parent_id,text,p_support,p_deny,restated,note\n"+
		"t,1,,Look at this photo,0.5,0.5,The old bridge has collapsed.,Rang the council.\nt,2,1,That is fake,0.5,0.5,,\n")
	line, _ := succeed(t, "predict %s --json --model %s", saved, bagOn(t, "sample", ""))
	r := decode[thread.Reading](t, line)
	if r.Evidence.Claim != "The old bridge has collapsed." || r.Note != "Rang the council." ||
		r.Posts[0].Text != "Look at this photo" {
		t.Errorf("read %+v", r)
	}
}
