package main

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAStudentLearnsItsTeacherAndNotTheLabels(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	// This teacher denies nearly everything, as the labels do not.
	teacher, _ := train(t, "roberta", "--task A --set floor=false --set bag_share=0 --set deny_boost=10 --set head_rate=0")
	flags := "--task A --recipe fast --set teacher_share=1 --set epochs=4 --set head_rate=0.02 --set teacher=" + teacher
	student, _ := train(t, "roberta", flags)
	taught, learnt, distance := items(t, teacher, "dev"), items(t, student, "dev"), 0.0
	for id, item := range taught {
		distance += floats.Distance(item.P, learnt[id].P, 1) / float64(len(taught))
	}
	if len(taught) == 0 || distance > 0.25 {
		t.Errorf("on %d posts, the student is %.2f from its teacher", len(taught), distance)
	}

	// A cut line is made again, and no other.
	cache := must(filepath.Glob(os.Getenv("XDG_CACHE_HOME") + "/hearsay/teachers/*"))[0]
	whole := must(os.ReadFile(cache))
	if err := os.Truncate(cache, int64(len(whole)-9)); err != nil {
		t.Fatal(err)
	}
	again, _ := train(t, "roberta", flags)
	if size := len(must(os.ReadFile(cache))); size <= len(whole) || size > len(whole)*3/2 {
		t.Errorf("the cache went from %d bytes to %d", len(whole), size)
	}
	if !reflect.DeepEqual(items(t, again, "dev"), learnt) {
		t.Error("the cached answers give another student")
	}
}

func TestATeacherThatCannotTeachIsRefused(t *testing.T) {
	verdict, _ := train(t, "roberta", "--task B --recipe bag")
	const run = "run --data sample --out %s --task "
	out := t.TempDir()
	fail(t, "teacher is for task A", run+"B --set model=transformer --set teacher=shipped", out)
	fail(t, "teacher is for model=transformer", run+"A --recipe bag --set teacher=shipped", out)
	fail(t, "not a finished run", run+"A --recipe fast --set teacher=nowhere", out)
	fail(t, "a run of task A", run+"A --recipe fast --set teacher=%s", out, verdict)
	fail(t, "other classes", run+"A --recipe fast --set labels=support,deny,query,comment,joke", out)
}
