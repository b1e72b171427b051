package evaluate

import (
	"maps"
	"path/filepath"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/task"
)

// LabelFile holds a split's gold labels; for A and B, in the organisers' shape.
type LabelFile struct {
	A      map[string]string `json:"subtaskaenglish,omitempty"`
	B      map[string]string `json:"subtaskbenglish,omitempty"`
	Rumour map[string]string `json:"rumour,omitempty"`
	submission.Classes
}

// Section returns the labels of a task.
func (f *LabelFile) Section(t task.Task) *map[string]string {
	switch {
	case t.Posts:
		return &f.A
	case t.Detects():
		return &f.Rumour
	default:
		return &f.B
	}
}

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
