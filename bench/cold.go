//go:build libtorch

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// pureBinary is where `make bench` puts the build without libtorch.
const pureBinary = "bin/pure/pipeline"

// timeColdStarts gives each model a thread of 30 posts, in a new process. It takes
// medians, so the download and the first reading from disk are not in them.
func timeColdStarts() (map[string]float64, error) {
	const path, times = "sample/thread.json", 11
	medians := map[string]float64{}
	for name, command := range map[string][]string{
		"shipped":               {pureBinary, "predict", path},
		"fast":                  {pureBinary, "predict", path, "--model", "fast"},
		"multilingual":          {pureBinary, "predict", path, "--model", "multilingual"},
		"no_model":              {pureBinary, "--help"},
		"shipped_with_libtorch": {"bin/pipeline", "predict", path},
	} {
		seconds := make([]float64, times)
		for i := range seconds {
			started := time.Now()
			if said, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
				return nil, fmt.Errorf("%v: %w: %s", command, err, said)
			}
			seconds[i] = time.Since(started).Seconds()
		}
		slices.Sort(seconds)
		medians[name] = seconds[times/2]
	}
	return medians, nil
}
