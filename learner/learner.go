// Package learner fits models, stores them, and opens them to predict. Each kind of model
// is one file here that registers itself, or one network that package models has registered.
package learner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/models"
	"hearsay/task"
	"hearsay/thread"
)

// Learner is one kind of model with its own settings.
type Learner interface {
	// Fit trains a model, and writes its files into Training.Dir.
	Fit(ctx context.Context, t Training) (Learned, error)
	// Open loads what Fit wrote.
	Open(ctx context.Context, library *models.Library, stored Stored) (Member, error)
}

// Kind is a row of the table of learners.
type Kind struct {
	// New takes a learner's own settings out of a recipe.
	New func(config.Recipe) Learner
	// Covers reports whether it can learn a task.
	Covers func(task.Task) bool
	// Check, if set, finds settings that it cannot work with.
	Check func(config.Recipe) error
	// UsesBackbone, if set, reports whether it reads the setting backbone.
	UsesBackbone func(config.Recipe) bool

	// Floor marks the bag of words that other models are measured against.
	Floor bool
	// Rule marks the crowd's verdict, which is a rule on stances and learns nothing.
	Rule bool
	// Chains is set where it reads a thread as the setting layout says.
	Chains bool
	// Continues is set where it tells corpora apart, and can go on from a stored model.
	Continues bool
	// Stances and Entailment are set where it reads the settings of those names.
	Stances, Entailment bool
}

// kinds maps the setting "model" to its kind.
var kinds = map[string]Kind{}

// Register adds a value of the setting "model". Call it from an init function.
func Register(name string, kind Kind) {
	kinds[name] = kind
	config.RegisterModel(name, kind.check)
}

// KindOf returns the kind that a recipe trains.
func KindOf(r config.Recipe) Kind { return kinds[r.Model] }

func anyTask(task.Task) bool { return true }

func wholeThreads(t task.Task) bool { return !t.Posts }

func (k Kind) check(r config.Recipe) error {
	switch {
	case !k.Covers(r.Task()):
		return fmt.Errorf("model=%s %w %s", r.Model, config.ErrOtherTask, r.TaskName)
	case !k.Continues && (r.ExtraEpochs > 0 || r.CorpusWeights != ""):
		return errors.New("extra_epochs and corpus_weights are for model=transformer")
	case !k.Continues && r.Teacher != "":
		return errors.New("teacher is for model=transformer")
	case (r.BasisWeight > 0 || r.ClaimWeight > 0) && !hasSideHeads(r):
		return errors.New("basis_weight and claim_weight are for model=transformer with layout=tree")
	case !k.Entailment && r.Entailment != "":
		return errors.New("entailment is for model=verdict; to start a network from an entailment model, set backbone")
	case k.Check != nil:
		return k.Check(r)
	}
	return nil
}

// UsesBackbone reports whether a recipe needs the files of the setting backbone.
func UsesBackbone(r config.Recipe) bool {
	uses := KindOf(r).UsesBackbone
	return uses != nil && uses(r)
}

// Training is all that a learner gets to fit one model.
type Training struct {
	Name    string // for progress
	Task    task.Task
	Threads []thread.Thread
	// Extra are more corpora, for a task of posts.
	Extra []models.Corpus
	// Lessons, if set, take the place of the labels of all these posts, by id.
	Lessons map[string]models.Lesson
	// Watched are threads to score after each epoch, and Score gives their macro-F1.
	Watched []thread.Thread
	Score   func(ctx context.Context, model *Model, threads []thread.Thread) (float64, error)
	// Start, if set, is the network to go on from, and BagFrom the model whose bag of words is kept.
	Start, BagFrom *Stored
	// Stances gives a thread's stances, from a model that has not trained on it; see TakesStances.
	Stances func(context.Context, thread.Thread) (Input, error)
	// SeenEvents is set where the model will be asked about the events that it trains on.
	SeenEvents bool

	Dir     string // for the model's files
	Work    string // for what lets the training resume
	Library *models.Library
	Log     progress.Log
}

// Learned is what a training leaves for the manifest.
type Learned struct {
	Fitted models.Fitted `json:"fitted,omitzero"`
	// Checksum is the SHA-256 of a network's weights.
	Checksum string         `json:"checksum,omitempty"`
	Curve    []models.Epoch `json:"curve,omitempty"`

	noStances  bool   // the data had none to learn from
	checkpoint string // to delete once the manifest is there
}

// Fit trains one model of a recipe into t.Dir.
func Fit(ctx context.Context, r config.Recipe, t Training) error {
	if err := os.MkdirAll(t.Dir, 0o777); err != nil {
		return err
	}
	learned, err := KindOf(r).New(r).Fit(ctx, t)
	if err != nil {
		return err
	}
	if learned.noStances {
		r.Stances = NoStances
	}
	// The manifest first, so that no moment has neither it nor the checkpoint.
	if err := WriteManifest(t.Dir, Manifest{Recipe: r, Classes: t.Task.Classes, Learned: learned}); err != nil {
		return err
	}
	return os.RemoveAll(learned.checkpoint)
}

// allThreads joins the extra corpora to the training's own threads.
func (t Training) allThreads() []thread.Thread {
	threads := t.Threads
	for _, extra := range t.Extra {
		threads = slices.Concat(threads, extra.Threads)
	}
	return threads
}

// postReader is a network that gives a row for each post of a thread.
type postReader func(context.Context, thread.Thread) ([][]float64, error)

// readThreads applies a network to the training threads, which can take minutes.
func (t Training) readThreads(ctx context.Context, name string, read postReader) ([][][]float64, error) {
	path, meter := filepath.Join(t.Work, name+".json"), t.Log.Meter(t.Name+", "+name)
	return rundir.EachOnce(path, len(t.Threads), meter, func(i int) ([][]float64, error) {
		return read(ctx, t.Threads[i])
	})
}
