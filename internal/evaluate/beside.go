package evaluate

import (
	"maps"
	"path/filepath"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/task"
)

// ThreadsBeside returns the thread of each post, from the probabilities that a
// run keeps beside its answers. It is nil for an answer that lies in no run.
func ThreadsBeside(answerPath string) map[string]string {
	var threadOf map[string]string
	for _, split := range model.Splits {
		for _, name := range []string{rundir.ProbabilitiesFile(split), task.A.Name + "-" + rundir.ProbabilitiesFile(split)} {
			var predicted submission.Probabilities
			if rundir.ReadJSON(rundir.At(filepath.Dir(answerPath)), name, &predicted) != nil || !predicted.TaskOf().Posts {
				continue
			}
			if threadOf == nil {
				threadOf = map[string]string{}
			}
			maps.Copy(threadOf, predicted.Threads())
		}
	}
	return threadOf
}
