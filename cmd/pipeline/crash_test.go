//go:build libtorch

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/tiny"
)

// await polls until a file that matches pattern appears.
func await(t *testing.T, pattern string) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for ; len(must(filepath.Glob(pattern))) == 0; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never appeared", pattern)
		}
	}
}

func TestAStoppedRunEndsWithTheSameAnswer(t *testing.T) {
	const flags = "run --task A --data sample --folds event --set fold_count=2 --set epochs=25 --set backbone=%s --out %s"
	backbone, whole, stopped := tiny.Backbone(t, "roberta"), t.TempDir(), t.TempDir()
	finish := func(out string) {
		if said, err := process(t, words(flags, backbone, out)).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	finish(whole)
	for _, stop := range []struct {
		after  string
		signal syscall.Signal
	}{{"fold-1/model", syscall.SIGKILL}, {"fold-1.json", syscall.SIGKILL}, {"final/model", syscall.SIGINT}} {
		running := process(t, words(flags, backbone, stopped))
		if err := running.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, filepath.Join(stopped, "unfinished", stop.after))
		if stop.signal == syscall.SIGINT {
			time.Sleep(200 * time.Millisecond) // into training
			_ = running.Process.Signal(syscall.SIGSTOP)
			fail(t, "another process", flags, backbone, stopped)
			_ = running.Process.Signal(syscall.SIGCONT)
		}
		if err := running.Process.Signal(stop.signal); err != nil || running.Wait() == nil || exists(stopped, "answer.json") {
			t.Fatalf("after %s the run was not stopped: %v", stop.after, err)
		}
	}
	fail(t, "an unfinished run of something else (seed=1, not 2)", flags+" --seed 2", backbone, stopped)
	finish(stopped)
	for _, name := range []string{"answer.json", "answer.zip", "folds-probabilities.json", "model/weights.safetensors"} {
		if text(whole, name) != text(stopped, name) {
			t.Errorf("%s differs", name)
		}
	}
}

// A limit on the size of files fails a write as a full disk does, and needs no privilege.
func TestAFullDiskKeepsWhatWasGood(t *testing.T) {
	out := t.TempDir()
	arguments := words(
		"run --task A --data sample --folds event --set fold_count=2 --set epochs=1 --set floor=false --set rank=1 --set "+
			"backbone=%s --out %s",
		tiny.Backbone(t, "roberta"),
		out,
	)
	limited := process(t, arguments)
	limited.Path = must(exec.LookPath("sh"))
	limited.Args = append([]string{"sh", "-c", `ulimit -f 64 && exec "$@"`, "sh"}, limited.Args...)
	said, err := limited.CombinedOutput()
	contains(t, string(said), "file too large", out)
	if entries := must(os.ReadDir(out)); err == nil || len(entries) != 1 || !exists(out, "unfinished", "fold-1.json") {
		t.Fatalf("error %v, and the folder holds %v", err, entries)
	}
	if said, err := process(t, arguments).CombinedOutput(); err != nil || !exists(out, "answer.json") {
		t.Errorf("with room again: %v: %s", err, said)
	}
}

func TestExtraEpochsKnowNoScoredEventAndServeAllFolds(t *testing.T) {
	dev := must(dataset.Read(t.Context(), corpus.Options{}, dataset.Sample)).Threads[4]
	extra := write(t, "more.jsonl", inventedThread("copy", "other", dev.Source().Text)+
		inventedThread("kin", "zoo-escape", "Keepers lost something")+inventedThread("new", "comet", "A green comet nears"))
	flags := fmt.Sprintf("run %s --data sample --set backbone=%s --set epochs=4 --set extra_epochs=1 --extra %s%s --out ",
		plainA, tiny.Backbone(t, "roberta"), extra, twoFolds)
	whole, stopped := t.TempDir(), t.TempDir()
	said := string(must(process(t, words("%s", flags+whole)).CombinedOutput()))
	contains(t, said, "extra threads: 1 of 3 extra threads join", "near-duplicate source: 1", "same event: 1")
	if times := strings.Count(said, "extra threads: epoch 1"); times != 1 {
		t.Errorf("the extra threads were learnt %d times", times)
	}

	running := process(t, words("%s", flags+stopped))
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, filepath.Join(stopped, "unfinished/extra-seed-1/model/model.json"))
	if err := running.Process.Signal(syscall.SIGKILL); err != nil || running.Wait() == nil {
		t.Fatalf("the run was not stopped: %v", err)
	}
	said = string(must(process(t, words("%s", flags+stopped)).CombinedOutput()))
	if strings.Contains(said, "threads: epoch") {
		t.Errorf("the extra threads were learnt again: %s", said)
	}
	if text(whole, "folds-probabilities.json") != text(stopped, "folds-probabilities.json") {
		t.Error("the resumed run differs")
	}
}
