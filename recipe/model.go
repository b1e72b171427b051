package recipe

import (
	"context"

	"hearsay/internal/rundir"
	"hearsay/learner"
	"hearsay/models"
	"hearsay/thread"
)

// Place is a folder on disk, or one that is embedded in the binary.
type Place rundir.Dir

// Folder returns a place on disk.
func Folder(dir string) Place { return Place(rundir.At(dir)) }

// Task returns the task of a finished run's model.
func (p Place) Task() (string, error) {
	stored, err := learner.Find(rundir.Dir(p))
	return stored.Recipe.TaskName, err
}

// StanceRun returns the run of A inside a run of B, if it has one.
func (p Place) StanceRun() (Place, bool) {
	inner, found := rundir.Dir(p).StanceRun()
	return Place(inner), found
}

// Input is a thread, with its posts' stance probabilities for a model that takes them from a run of A.
type Input struct {
	Thread  thread.Thread
	Stances [][]float64
}

// Model is a stored model, or the mean of several, ready to predict. It is safe for concurrent use.
type Model struct {
	Recipe  Recipe
	Classes []string
	inner   *learner.Model
}

// OpenModel loads the model of a finished run, or the mean of several runs' models.
func OpenModel(ctx context.Context, library *models.Library, runs ...Place) (*Model, error) {
	dirs := make([]rundir.Dir, len(runs))
	for i, run := range runs {
		dirs[i] = rundir.Dir(run)
	}
	inner, err := learner.Open(ctx, library, dirs...)
	if err != nil {
		return nil, err
	}
	return &Model{flatten(inner.Recipe), inner.Task.Classes, inner}, nil
}

// Predict returns the probability of each class, by post id for task A and otherwise by thread id.
func (m *Model) Predict(ctx context.Context, in Input) (map[string][]float64, error) {
	predicted, err := m.inner.Predict(ctx, learner.Input{Thread: in.Thread, Stances: in.Stances})
	return predicted.Classes, err
}

// Stances returns a row of probabilities for each post, from a model of task A.
// A blank post and a stand-in are comments.
func (m *Model) Stances(ctx context.Context, t thread.Thread) ([][]float64, error) {
	in, err := m.inner.Input(ctx, t)
	return in.Stances, err
}

// Reasons returns what moved a verdict, from the first member that can say.
func (m *Model) Reasons(in Input) []thread.Reason {
	return m.inner.Reasons(learner.Input{Thread: in.Thread, Stances: in.Stances})
}

// Close frees the model's memory.
func (m *Model) Close() { m.inner.Close() }
