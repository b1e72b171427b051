// Package learner fits models and stores them. A learner gets examples and a recipe, and knows nothing of the run.
// The linear ones are a file each here, and package models registers the networks.
package learner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/task"
	"hearsay/thread"
)

// Learner trains one kind of model, and writes its files into Training.Dir.
type Learner func(context.Context, config.Recipe, Training) (Result, error)

// Result is what a learner leaves beside its files.
type Result struct {
	model.Learned
	// Checkpoint is deleted once the manifest is there.
	Checkpoint string

	noStances bool // the data had none to learn from
}

// learners go by the setting "model". A rule has nothing to fit, so a run only measures it.
var learners = map[string]Learner{
	"crowd": func(context.Context, config.Recipe, Training) (Result, error) { return Result{}, nil },
}

// Register adds the learner of a model.Kind. Call it from an init function.
func Register(name string, learner Learner) { learners[name] = learner }

// Check refuses a recipe that this build cannot train.
func Check(r config.Recipe) error {
	if learners[r.Model] == nil {
		return fmt.Errorf("training model=%s %w; the recipes head and bag train here", r.Model, model.ErrNeedsLibtorch)
	}
	return nil
}

// Corpus is labelled threads that are trained on beside a run's own.
type Corpus struct {
	Name    string
	Threads []thread.Thread
	// Weight is how often each is seen in an epoch: at 0.25, the next quarter of them in each.
	Weight float64
}

// Lesson is the probabilities that a post should get, in place of its labels. Basis and Claim may be nil.
type Lesson struct{ Classes, Basis, Claim []float32 }

// ClaimClass returns the place of a thread's Claim in Lesson.Claim, or -1 where it is unknown.
func ClaimClass(claim *bool) int {
	switch {
	case claim == nil:
		return -1
	case *claim:
		return 1
	default:
		return 0
	}
}

// Training is all that a learner gets to fit one model.
type Training struct {
	Name    string // for progress
	Task    task.Task
	Threads []thread.Thread
	// Extra are more corpora, for a task of posts.
	Extra []Corpus
	// Lessons, if set, take the place of the labels of all these posts, by id.
	Lessons map[string]Lesson
	// Watched are threads to score after each epoch, and Score gives their macro-F1. They decide when to stop
	// where the recipe has patience.
	Watched []thread.Thread
	Score   func(ctx context.Context, trained *model.Model, threads []thread.Thread) (float64, error)
	// Start, if set, is the network to go on from, and BagFrom the model whose bag of words is kept.
	Start, BagFrom *model.Stored
	// Stances gives a thread's stances, from a model that has not trained on it; see model.LearnsFromStances.
	Stances func(context.Context, thread.Thread) (model.Input, error)
	// CopyStances puts that model into a folder.
	CopyStances func(dir string) error
	// SeenEvents is set where the model will be asked about the events that it trains on.
	SeenEvents bool

	Dir     string // for the model's files
	Work    string // for what lets the training resume
	Library *model.Library
	Log     progress.Log
}

// Fit trains one model of a recipe into t.Dir.
func Fit(ctx context.Context, r config.Recipe, t Training) error {
	if err := Check(r); err != nil {
		return err
	}
	if err := os.MkdirAll(t.Dir, 0o777); err != nil {
		return err
	}
	result, err := learners[r.Model](ctx, r, t)
	if err != nil {
		return err
	}
	if result.noStances {
		r.Stances = model.NoStances
	}
	// The manifest first, so that no moment has neither it nor the checkpoint.
	manifest := model.Manifest{Recipe: r, Classes: t.Task.Classes, Learned: result.Learned}
	if err := model.WriteManifest(t.Dir, manifest); err != nil {
		return err
	}
	return os.RemoveAll(result.Checkpoint)
}

// allThreads joins the extra corpora to the training's own threads.
func (t Training) allThreads() []thread.Thread {
	threads := t.Threads
	for _, extra := range t.Extra {
		threads = slices.Concat(threads, extra.Threads)
	}
	return threads
}

// readThreads applies a network to the training threads, which can take minutes.
func (t Training) readThreads(ctx context.Context, name string, read model.PostReader) ([][][]float64, error) {
	path, meter := filepath.Join(t.Work, name+".json"), t.Log.Meter(t.Name+", "+name)
	return rundir.EachOnce(path, len(t.Threads), meter, func(i int) ([][]float64, error) {
		return read(ctx, t.Threads[i])
	})
}
