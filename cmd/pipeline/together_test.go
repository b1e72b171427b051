//go:build libtorch

package main

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"hearsay/internal/tiny"
)

func TestFoldsOnTwoCoresGiveTheNumbersOfOne(t *testing.T) {
	const flags = "run --task rumour --data sample --folds random --set fold_count=3 --set width=16 --set epochs=30 " +
		"--set floor=false --set backbone=%s --recipe %s --out %s"
	backbone := tiny.Backbone(t, "bert")
	for _, recipe := range []string{"clahi", "plan"} { // each has another kind of dropout
		on := func(cores, out string) *exec.Cmd {
			command := process(t, words(flags, backbone, recipe, out))
			command.Env = append(command.Env, "OMP_NUM_THREADS="+cores)
			return command
		}
		one, two := t.TempDir(), t.TempDir()
		stopped := on("2", two)
		if err := stopped.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, filepath.Join(two, "unfinished", "fold-*", "model"))
		if err := stopped.Process.Signal(syscall.SIGINT); err != nil || stopped.Wait() == nil {
			t.Fatalf("%s was not stopped: %v", recipe, err)
		}
		for _, command := range []*exec.Cmd{on("1", one), on("2", two)} {
			if said, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v: %s", recipe, err, said)
			}
		}
		if text(one, "folds-probabilities.json") != text(two, "folds-probabilities.json") {
			t.Errorf("%s gives other probabilities on two cores", recipe)
		}
	}
}
