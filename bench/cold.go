//go:build libtorch

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// timeColdStarts gives each model a thread of 30 posts, in a new process. It takes
// medians, so the download and the first reading from disk are not in them.
func timeColdStarts() (map[string]float64, error) {
	const path, times = "sample/thread.json", 7
	medians := map[string]float64{}
	for name, arguments := range map[string][]string{
		"shipped": {"predict", path}, "fast": {"predict", path, "--model", "fast"}, "no_model": {"--help"},
	} {
		seconds := make([]float64, times)
		for i := range seconds {
			started := time.Now()
			if said, err := exec.Command("bin/pipeline", arguments...).CombinedOutput(); err != nil {
				return nil, fmt.Errorf("pipeline %v: %w: %s", arguments, err, said)
			}
			seconds[i] = time.Since(started).Seconds()
		}
		slices.Sort(seconds)
		medians[name] = seconds[times/2]
	}
	return medians, nil
}
