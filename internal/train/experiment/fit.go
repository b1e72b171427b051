package experiment

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/learner"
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
	dev    []thread.Thread  // scored after each epoch, for people to watch
	scored []thread.Thread  // which extra threads must not resemble
	extra  []learner.Corpus // for a task of posts
	// The class biases of the model, or the held-out threads on which to fit them.
	biases      []float64
	biasThreads []thread.Thread
	work        string // a folder for what lets it resume
	dir         string // the folder of the model
}

func (p plan) isFitted() bool { return rundir.At(p.dir).Has(rundir.ManifestFile) }

// train fits a model unless an earlier process has, and opens it as any user would.
func (j *job) train(ctx context.Context, p plan) (*model.Model, error) {
	if p.dir = filepath.Join(p.work, rundir.ModelFolder); !p.isFitted() {
		if err := j.addExtra(ctx, &p); err != nil {
			return nil, err
		}
		if err := j.fit(ctx, p); err != nil {
			return nil, err
		}
	}
	if err := j.storeBiases(ctx, p); err != nil {
		return nil, err
	}
	return model.OpenFolder(ctx, &j.library, rundir.At(p.dir))
}

// addExtra gives a plan what it may learn from in --extra.
func (j *job) addExtra(ctx context.Context, p *plan) error {
	if !j.task.Posts {
		classes := p.recipe.Task().ClassesIn(j.data.Labelled)
		p.train = slices.DeleteFunc(slices.Concat(p.train, j.extraThreads(*p)), func(t thread.Thread) bool {
			return !slices.Contains(classes, t.Label)
		})
		return nil
	}
	added, err := j.expand(ctx, *p)
	if err != nil {
		return err
	}
	p.train = mingle(p.train, added, p.recipe.Seed)
	p.extra = j.extraCorpora(*p, p.recipe.ExtraShare)
	return nil
}

func (j *job) fit(ctx context.Context, p plan) error {
	if p.isFitted() {
		return nil
	}
	t := p.recipe.Task()
	if t.Classes = t.ClassesIn(j.data.Labelled); p.recipe.Members > 1 {
		return j.fitMembers(ctx, p, t.Classes)
	}
	start, err := j.startingPoint(ctx, p)
	if err != nil {
		return err
	}
	training := learner.Training{
		Name: p.name, Task: t, Threads: p.train, Extra: p.extra, Start: start, BagFrom: p.origin,
		Score: j.macroF1, Stances: j.stances.of, SeenEvents: j.Folds == dataset.RandomFolds,
		Dir: p.dir, Work: p.work, Library: &j.library, Log: j.log(),
	}
	if p.recipe.Watch {
		training.Watched = p.dev
	}
	if p.recipe.Teacher != "" {
		if err := j.teach(ctx, p, &training); err != nil {
			return err
		}
	}
	if p.recipe.Patience > 0 && model.KindOf(p.recipe).Network {
		training.Threads, training.Watched = corpus.HoldOut(training.Threads, stoppingShare, uint64(p.recipe.Seed))
	}
	return learner.Fit(ctx, p.recipe, training)
}

func (j *job) fitMembers(ctx context.Context, p plan, classes []string) error {
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	for number := range p.recipe.Members {
		one, name := p, model.MemberFolder(number)
		one.name, one.dir = p.name+", "+name, filepath.Join(p.dir, name)
		one.recipe.Members, one.recipe.Seed = 1, p.recipe.Seed+number
		if err := j.fit(ctx, one); err != nil {
			return err
		}
	}
	return model.WriteManifest(p.dir, model.Manifest{Recipe: p.recipe, Classes: classes})
}

func (j *job) macroF1(ctx context.Context, trained *model.Model, threads []thread.Thread) (float64, error) {
	predicted, err := j.predict(ctx, trained, threads, "", nil)
	return predicted.Figures(j.task.Gold(threads)).MacroF1, err
}
