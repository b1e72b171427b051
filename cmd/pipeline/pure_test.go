//go:build !libtorch

package main

import "testing"

func TestThePureBuildNamesTheFullOne(t *testing.T) {
	out := t.TempDir() + "/run"
	fail(t, "`make build`", "run --task A --data sample --out %s", out)
	if exists(out) {
		t.Error("the refused run left a folder")
	}
	succeed(t, bagOfA+"--data sample --out %s", out)
	fail(t, "`make build`", "predict ../../sample/thread.json --model %s --model testdata/format-1/clahi", out)
	version, _ := succeed(t, "version")
	contains(t, version, "no libtorch")
}
