package sweep

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestShippedSweepsAreValidAndShardsCoverThem(t *testing.T) {
	paths, _ := filepath.Glob("../../../sweeps/*.toml")
	if len(paths) == 0 {
		t.Fatal("no sweep files")
	}
	for _, path := range paths {
		sweep, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		jobs, err := sweep.Jobs()
		if err != nil {
			t.Fatal(path, err)
		}
		covered := map[string]int{}
		for i := range 4 {
			part, _ := Shard(jobs, fmt.Sprintf("%d/4", i))
			for _, job := range part {
				covered[job.Out]++
			}
		}
		for _, job := range jobs {
			if covered[job.Out] != 1 {
				t.Errorf("%s is in %d shards", job.Out, covered[job.Out])
			}
		}
	}
}
