package experiment

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/train/distil"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/partition"
	"hearsay/internal/train/stances"
	"hearsay/task"
	"hearsay/thread"
)

// stoppingShare of the training threads decide when a network with patience stops.
const stoppingShare = 0.1

// plan is one model to train.
type plan struct {
	name   string // for progress
	recipe config.Recipe
	origin *model.Stored // to go on from; nil starts afresh
	train  []thread.Thread
	dev    []thread.Thread  // scored after each epoch, to watch or to keep the best
	scored []thread.Thread  // which extra threads must not resemble
	extra  []learner.Corpus // for a task of posts
	// The class biases of the model, or the held-out threads on which to fit them.
	biases      []float64
	biasThreads []thread.Thread
	work        string // a folder for what lets it resume
	dir         string // the folder of the model
}

func (p plan) isFitted() bool { return rundir.At(p.dir).Has(rundir.ManifestFile) }

// keepsClasses reports whether the plan goes on from a model of the same classes, whose bag and biases then hold.
func (p plan) keepsClasses() bool {
	return p.origin != nil && slices.Equal(p.origin.Classes, p.recipe.Task().Classes)
}

// trainer fits the models of one run, and applies them.
type trainer struct {
	progress.Log
	library *model.Library
	data    *partition.Data
	stances *stances.Run // nil unless the recipe takes stances from a run
	origin  *origin      // nil without Request.From
	folder  *rundir.Lock
}

func (t *trainer) task() task.Task { return t.data.Request.Recipe.Task() }

// train fits a model unless an earlier process has, and opens it as any user would.
func (t *trainer) train(ctx context.Context, p plan) (*model.Model, error) {
	if p.dir = filepath.Join(p.work, rundir.ModelFolder); !p.isFitted() {
		if err := t.addExtra(ctx, &p); err != nil {
			return nil, err
		}
		if err := t.fit(ctx, p); err != nil {
			return nil, err
		}
	}
	if err := t.storeBiases(ctx, p); err != nil {
		return nil, err
	}
	return model.OpenFolder(ctx, t.library, rundir.At(p.dir))
}

// addExtra gives a plan what it may learn from in --extra.
func (t *trainer) addExtra(ctx context.Context, p *plan) error {
	if !t.task().Posts {
		classes := p.recipe.Task().ClassesIn(t.data.Labelled)
		p.train = slices.DeleteFunc(slices.Concat(p.train, t.extraThreads(*p)), func(t thread.Thread) bool {
			return !slices.Contains(classes, t.Label)
		})
		return nil
	}
	added, err := t.expand(ctx, *p)
	if err != nil {
		return err
	}
	p.train = mingle(p.train, added, p.recipe.Seed)
	p.extra = t.extraCorpora(*p, p.recipe.ExtraShare)
	return nil
}

func (t *trainer) fit(ctx context.Context, p plan) error {
	if p.isFitted() {
		return nil
	}
	learnt := p.recipe.Task()
	if learnt.Classes = learnt.ClassesIn(t.data.Labelled); p.recipe.Members > 1 {
		return t.fitMembers(ctx, p, learnt.Classes)
	}
	start, err := t.startingPoint(ctx, p)
	if err != nil {
		return err
	}
	if err := recordTrained(p, start); err != nil {
		return err
	}
	training := learner.Training{
		Name: p.name, Task: learnt, Threads: p.train, Extra: p.extra, Start: start,
		Score: t.macroF1, Stances: t.stances.Of, CopyStances: t.stances.CopyInto,
		SeenEvents: t.data.Request.Folds == dataset.RandomFolds,
		Dir:        p.dir, Work: p.work, Library: t.library, Log: t.Log,
	}
	if p.keepsClasses() {
		training.BagFrom = p.origin
	}
	if p.recipe.Watch || p.recipe.BestEpoch {
		training.Watched = p.dev
	}
	if p.recipe.Teacher != "" {
		if err := distil.Teach(ctx, p.recipe, &training); err != nil {
			return err
		}
	}
	if p.recipe.Patience > 0 && model.KindOf(p.recipe).Network {
		training.Threads, training.Watched = dataset.HoldOut(training.Threads, stoppingShare, uint64(p.recipe.Seed))
	}
	return learner.Fit(ctx, p.recipe, training)
}

func (t *trainer) fitMembers(ctx context.Context, p plan, classes []string) error {
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	for number := range p.recipe.Members {
		one, name := p, model.MemberFolder(number)
		one.name, one.dir = p.name+", "+name, filepath.Join(p.dir, name)
		one.recipe.Members, one.recipe.Seed = 1, p.recipe.Seed+number
		if err := t.fit(ctx, one); err != nil {
			return err
		}
	}
	if err := rundir.At(p.dir).Sub(model.MemberFolder(0)).Copy(rundir.TrainedFile, p.dir); err != nil {
		return err
	}
	return model.WriteManifest(p.dir, model.Manifest{Recipe: p.recipe, Classes: classes})
}

func (t *trainer) macroF1(ctx context.Context, trained *model.Model, threads []thread.Thread) (float64, error) {
	predicted, err := t.predict(ctx, trained, threads, "", nil)
	return predicted.Figures(t.task().Gold(threads)).MacroF1, err
}
