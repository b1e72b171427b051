package recipe

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"hearsay/models"
	"hearsay/thread"
)

// learner is one kind of model: how it is trained into a folder, and opened from one.
type learner struct {
	tasks []string
	fit   func(ctx context.Context, j *job, l lesson, stored *manifest) error
	open  func(ctx context.Context, library *models.Library, place Place, stored manifest) (member, error)
}

// learners maps the setting "model" to its kind.
func learners() map[string]learner {
	wholeThreads := []string{TaskB, TaskRumour}
	return map[string]learner{
		"transformer": {Tasks, fitNetwork, openNetwork},
		"esim":        {Tasks, fitNetwork, openNetwork},
		"clahi":       {wholeThreads, fitNetwork, openNetwork},
		"bigcn":       {wholeThreads, fitNetwork, openNetwork},
		"bag":         {Tasks, fitBag, openBag},
		"verdict":     {[]string{TaskB}, fitVerdict, openVerdict},
		"crowd":       {[]string{TaskB}, fitCrowd, openCrowd},
		"blend":       {wholeThreads, fitBlend, openBlend},
	}
}

// lesson is one training.
type lesson struct {
	name   string // for progress
	recipe Recipe
	train  []thread.Thread
	dev    []thread.Thread // scored after each epoch, for people to watch
	scored []thread.Thread // which extra threads must not resemble
	extra  []models.Corpus // for A
	// The class biases of the model, or the threads on which to fit them.
	biases []float64
	held   []thread.Thread
	work   string // a folder for what lets it resume
	dir    string // the folder of the model
}

// learn trains a model unless an earlier process has, and opens it as any user would.
func (j *job) learn(ctx context.Context, l lesson) (*Model, error) {
	l.dir = filepath.Join(l.work, modelFolder)
	if !Folder(l.dir).has(manifestFile) {
		var err error
		if l.train, err = j.trainingThreads(ctx, l); err != nil {
			return nil, err
		}
		if l.recipe.Task == TaskA {
			l.extra = j.extraCorpora(l, l.recipe.ExtraShare)
		}
		if err := j.fit(ctx, l); err != nil {
			return nil, err
		}
	}
	if err := j.storeBiases(ctx, l); err != nil {
		return nil, err
	}
	return openModel(ctx, &j.library, Folder(l.dir))
}

// trainingThreads adds to a lesson's own threads those from --extra.
func (j *job) trainingThreads(ctx context.Context, l lesson) ([]thread.Thread, error) {
	if l.recipe.Task == TaskA {
		added, err := j.expand(ctx, l)
		return mingle(l.train, added, l.recipe.Seed), err
	}
	return slices.DeleteFunc(slices.Concat(l.train, j.extraThreads(l)), func(t thread.Thread) bool {
		return !slices.Contains(j.classes(l.recipe), t.Label)
	}), nil
}

func (j *job) classes(r Recipe) []string { return r.classes(j.data.Labelled) }

func (j *job) fit(ctx context.Context, l lesson) error {
	if Folder(l.dir).has(manifestFile) {
		return nil
	}
	if err := os.MkdirAll(l.dir, 0o777); err != nil {
		return err
	}
	stored := manifest{Format: FormatVersion, Recipe: l.recipe, Classes: j.classes(l.recipe)}
	var err error
	if l.recipe.Members > 1 {
		err = j.fitMembers(ctx, l)
	} else {
		err = learners()[l.recipe.Model].fit(ctx, j, l, &stored)
	}
	if err != nil {
		return err
	}
	return writeJSON(filepath.Join(l.dir, manifestFile), stored)
}

func (j *job) fitMembers(ctx context.Context, l lesson) error {
	for number := range l.recipe.Members {
		one := l
		one.name, one.dir = l.name+", "+memberFolder(number), filepath.Join(l.dir, memberFolder(number))
		one.recipe.Members, one.recipe.Seed = 1, l.recipe.Seed+number
		if err := j.fit(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

// wholeThread makes a predictor of a model that gives a thread one row.
func wholeThread(predict func(Input) []float64) predictor {
	return func(_ context.Context, in Input) (models.Prediction, error) {
		return models.Prediction{Classes: map[string][]float64{in.Thread.ID: predict(in)}}, nil
	}
}
