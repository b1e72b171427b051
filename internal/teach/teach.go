// Package teach fits a head on a desk's corrections, and judges it on corrections that it has not seen.
package teach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/internal/atomicfile"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/models/head"
	"hearsay/models/linear"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

const (
	// LeastLabels is the fewest held-out corrections that can tell two models apart.
	LeastLabels = 20
	folds       = 5
	// Corrections are mostly the model's errors, so a head that learnt from them alone would turn against all else
	// that it knows. It therefore also goes over so many written threads, and must keep its score on the checks.
	rehearsedThreads = 40
	mostForgotten    = 0.05 // of accuracy
)

// ErrTooFew is wrapped where there is too little to judge a new model by.
var ErrTooFew = errors.New("too few corrections")

// Lesson is all that a new model is made from, and measured against.
type Lesson struct {
	Threads []thread.Thread // with the corrections as stances
	Classes []string
	Encoder string
	// Current reads a thread with the model in use, and Known has the threads that this was trained on.
	Current func(context.Context, thread.Thread) (thread.Reading, error)
	Known   model.Trained
}

// Outcome compares the new model with the current one, on corrections that neither was trained on.
type Outcome struct {
	Labels int    `json:"labels"` // that it was judged on
	Before Scores `json:"before"`
	After  Scores `json:"after"`
	// Forgets is set where it does clearly worse than its encoder on the model-written checks.
	Forgets bool `json:"forgets"`
	// Model names the new model, if it is better and so was kept.
	Model string `json:"model,omitempty"`
}

// Scores are a model's figures.
type Scores struct {
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
}

// teaching is a lesson under way.
type teaching struct {
	Lesson
	encoder   *model.Encoder
	examples  [][]head.Example // by thread
	rehearsed []head.Example
}

// Teach writes a run into a new folder, but only if its model is better.
func (l Lesson) Teach(ctx context.Context, dir string) (outcome Outcome, err error) {
	judged := slices.DeleteFunc(slices.Clone(l.Threads), l.Known.Has)
	if count := len(task.A.Gold(qualified(judged))); count < LeastLabels || len(l.Threads) < 2 {
		return outcome, fmt.Errorf("%w: it takes labels in two cases, and %d in cases that the current model has not "+
			"learnt from; there are %d", ErrTooFew, LeastLabels, count)
	}
	stored, err := model.FindEncoder(l.Encoder)
	if err != nil {
		return outcome, err
	}
	library, t := &model.Library{}, &teaching{Lesson: l}
	defer library.Close()
	if t.encoder, err = model.OpenEncoder(ctx, library, stored.Dir, l.Classes); err != nil {
		return outcome, err
	}
	defer t.encoder.Close()
	if t.examples, err = t.encoder.Examples(ctx, l.Threads, nil); err != nil {
		return outcome, err
	}
	if t.rehearsed, err = t.builtIn(ctx, dataset.Written); err != nil {
		return outcome, err
	}
	before, after, err := t.crossValidate(ctx)
	if err != nil {
		return outcome, err
	}
	outcome = Outcome{
		Labels: after.Count, Before: Scores{before.Accuracy, before.MacroF1}, After: Scores{after.Accuracy, after.MacroF1},
	}
	if after.MacroF1 <= before.MacroF1 || after.Accuracy < before.Accuracy {
		return outcome, nil
	}
	fitted, err := t.fit(t.examples)
	if err != nil {
		return outcome, err
	}
	if outcome.Forgets, err = t.forgets(ctx, fitted); err != nil || outcome.Forgets {
		return outcome, err
	}
	outcome.Model = filepath.Base(dir)
	return outcome, t.write(fitted, after, dir)
}

func qualified(threads []thread.Thread) []thread.Thread {
	threads = slices.Clone(threads)
	dataset.QualifyPostIDs(threads)
	return threads
}

// builtIn reads some threads from all over a built-in corpus. A head with classes of its own has no use for them.
func (t *teaching) builtIn(ctx context.Context, name string) ([]head.Example, error) {
	if !t.encoder.KnowsClasses() || !slices.Equal(t.Classes, thread.Stances) {
		return nil, nil
	}
	read, err := dataset.ReadBuiltIn(ctx, corpus.Options{}, name)
	if err != nil {
		return nil, err
	}
	some := make([]thread.Thread, min(rehearsedThreads, len(read.Threads)))
	for i := range some {
		some[i] = read.Threads[i*len(read.Threads)/len(some)]
	}
	examples, err := t.encoder.Examples(ctx, some, nil)
	return slices.Concat(examples...), err
}

// fit gives the rehearsed posts together as much weight as the corrections.
func (t *teaching) fit(byThread [][]head.Example) (*head.Head, error) {
	examples := slices.Concat(byThread...)
	weight := min(float64(max(len(examples), 1))/float64(len(t.rehearsed)), 1)
	for _, example := range t.rehearsed {
		example.Weight = weight
		examples = append(examples, example)
	}
	return head.Fit(examples, len(t.Classes))
}

// crossValidate scores both models on the same corrections. The new one has seen none of a correction's thread.
func (t *teaching) crossValidate(ctx context.Context) (before, after submission.Figures, err error) {
	gold, current, taught, threadOf := map[string]string{}, map[string]string{}, map[string]string{}, map[string]string{}
	for _, split := range linear.Splits(make([]string, len(t.Threads)), folds, 1) {
		fitted, err := t.fit(linear.Pick(t.examples, split.Train))
		if err != nil {
			return before, after, fmt.Errorf("%w: %w", ErrTooFew, err)
		}
		for _, i := range split.Held {
			one := t.Threads[i]
			if t.Known.Has(one) {
				continue
			}
			reading, err := t.Current(ctx, one.Leading(func(post int) bool { return one.Posts[post].Stance != "" }))
			if err != nil {
				return before, after, err
			}
			said := map[string]string{}
			for _, post := range reading.Posts {
				said[post.ID] = post.Stance
			}
			for _, example := range t.examples[i] {
				id := one.ID + "/" + example.ID
				gold[id], threadOf[id] = t.Classes[example.Class], one.ID
				current[id], taught[id] = said[example.ID], t.Classes[likeliest(fitted.Predict(example.Post))]
			}
		}
	}
	if len(gold) == 0 {
		return before, after, fmt.Errorf("%w: none is of a reply", ErrTooFew)
	}
	return submission.Classify(gold, current, threadOf), submission.Classify(gold, taught, threadOf), nil
}

func likeliest(p []float64) int { return slices.Index(p, slices.Max(p)) }

func (t *teaching) forgets(ctx context.Context, fitted *head.Head) (bool, error) {
	checks, err := t.builtIn(ctx, dataset.Checks)
	lost := 0.0
	for _, check := range checks {
		lost += linear.Number(likeliest(check.Prior) == check.Class)
		lost -= linear.Number(likeliest(fitted.Predict(check.Post)) == check.Class)
	}
	return lost > mostForgotten*float64(len(checks)), err
}

// write leaves a run that --model takes, whole or not at all.
func (t *teaching) write(fitted *head.Head, figures submission.Figures, dir string) error {
	settings := []string{"encoder=" + t.Encoder, "bag_share=0"}
	if !slices.Equal(t.Classes, thread.Stances) {
		settings = append(settings, "labels="+strings.Join(t.Classes, ","))
	}
	recipe, err := config.Load(model.Head, task.A.Name, settings...)
	if err != nil {
		return err
	}
	known := model.Trained{}
	if _, err := known.Read(t.encoder.Dir); err != nil {
		return err
	}
	known.Add(t.Threads...)
	work := dir + ".unfinished"
	defer os.RemoveAll(work)
	own := filepath.Join(work, rundir.ModelFolder)
	metrics := model.Metrics{Task: task.A.Name, Scores: model.Scores{Folds: &figures}, FoldKind: dataset.RandomFolds}
	if err := cmp.Or(
		t.encoder.Store(fitted, own), known.Write(own),
		model.WriteManifest(own, model.Manifest{Recipe: recipe, Classes: t.Classes}),
		rundir.WriteJSON(filepath.Join(work, rundir.MetricsFile), metrics), rundir.Seal(work),
	); err != nil {
		return err
	}
	return atomicfile.Rename(work, dir)
}
