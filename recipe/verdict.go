package recipe

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/models"
	"hearsay/models/bag"
	"hearsay/models/verdict"
	"hearsay/thread"
)

// The values of the setting "stances" that name no run.
const (
	bagStances = "bag"
	noStances  = "none"
)

// TakesStances reports whether the model needs Input.Stances.
func (r Recipe) TakesStances() bool {
	return (r.Model == "verdict" || r.Model == "crowd") && r.Stances != bagStances && r.Stances != noStances
}

func (r Recipe) verdictOptions() (verdict.Options, error) {
	o := verdict.Options{Calibrate: r.Calibrate, KeepLabels: r.KeepLabels, Entailment: r.Entailment != "", Seed: int64(r.Seed)}
	switches := map[string]*bool{
		"source": &o.Source, "replies": &o.Replies, "stances": &o.Stances, "wording": &o.Wording,
		"sites": &o.Sites, "account": &o.Account, "spread": &o.Spread,
	}
	for name := range strings.SplitSeq(r.Signals, ",") {
		on, known := switches[strings.TrimSpace(name)]
		if !known {
			return o, fmt.Errorf("signals=%s: %q is none of source, replies, stances, wording, sites, account, spread", r.Signals, name)
		}
		*on = true
	}
	return o, nil
}

// fitVerdict trains only on stances from models that have not seen the thread.
func fitVerdict(ctx context.Context, j *job, l lesson, stored *manifest) error {
	if l.recipe.Stances == bagStances && !slices.ContainsFunc(l.train, func(t thread.Thread) bool { return isLabelled(TaskA, t) }) {
		j.Notef("%s: no post has a stance label, so the verdict does without stances", l.name)
		stored.Recipe.Stances = noStances
	}
	stances := make([][][]float64, len(l.train))
	var err error
	switch {
	case stored.Recipe.Stances == bagStances:
		if stances, err = bag.CrossFit(l.train, int64(l.recipe.Seed)); err == nil {
			err = fitBagStances(l)
		}
	case l.recipe.TakesStances():
		stances, err = j.readThreads(ctx, l, "stances", func(ctx context.Context, t thread.Thread) ([][]float64, error) {
			in, err := j.stances.of(ctx, t)
			return in.Stances, err
		})
	}
	if err != nil {
		return err
	}
	entailments := make([][][]float64, len(l.train))
	if l.recipe.Entailment != "" {
		entail, err := openEntailment(ctx, &j.library, l.recipe)
		if err != nil {
			return err
		}
		if entailments, err = j.readThreads(ctx, l, "entailment", entail); err != nil {
			return err
		}
	}
	examples := make([]verdict.Example, len(l.train))
	for i, t := range l.train {
		examples[i] = verdict.Example{Thread: t, Stances: stances[i], Entailments: entailments[i]}
	}
	options, err := l.recipe.verdictOptions()
	if err != nil {
		return err
	}
	model, err := verdict.Fit(examples, options)
	if err != nil {
		return err
	}
	return model.Save(l.dir)
}

// postReader is a network that gives a row for each post of a thread.
type postReader func(context.Context, thread.Thread) ([][]float64, error)

// readThreads applies a network to a lesson's training threads, which can take minutes.
func (j *job) readThreads(ctx context.Context, l lesson, name string, read postReader) ([][][]float64, error) {
	progress := &meter{Console: j.Console, name: l.name + ", " + name}
	return eachOnce(filepath.Join(l.work, name+".json"), len(l.train), progress, func(i int) ([][]float64, error) {
		return read(ctx, l.train[i])
	})
}

func openEntailment(ctx context.Context, library *models.Library, r Recipe) (postReader, error) {
	if r.Entailment == "" {
		return func(context.Context, thread.Thread) ([][]float64, error) { return nil, nil }, nil
	}
	model, err := library.Entailment(ctx, r.Entailment, r.Settings)
	if err != nil {
		return nil, err
	}
	return model.Replies, nil
}

func openVerdict(ctx context.Context, library *models.Library, place Place, stored manifest) (member, error) {
	model, err := verdict.LoadFS(place.Files)
	if err != nil {
		return member{}, fmt.Errorf("%s: %w", place.Name, err)
	}
	entail, err := openEntailment(ctx, library, stored.Recipe)
	if err != nil {
		return member{}, err
	}
	stances := func(in Input) [][]float64 { return in.Stances }
	switch stored.Recipe.Stances {
	case noStances:
		stances = func(Input) [][]float64 { return nil }
	case bagStances:
		var own *bag.Stance
		own, err = bag.LoadStance(place.Name)
		stances = func(in Input) [][]float64 { return own.Predict(in.Thread) }
	}
	example := func(ctx context.Context, in Input) (verdict.Example, error) {
		entailments, err := entail(ctx, in.Thread)
		return verdict.Example{Thread: in.Thread, Stances: stances(in), Entailments: entailments}, err
	}
	return member{
		predict: func(ctx context.Context, in Input) (models.Prediction, error) {
			e, err := example(ctx, in)
			return models.Prediction{Classes: map[string][]float64{in.Thread.ID: model.Predict(e)}}, err
		},
		reasons: func(in Input) []thread.Reason {
			e, err := example(context.WithoutCancel(ctx), in)
			if err != nil { // predict reports it
				return nil
			}
			return model.Reasons(e)
		},
	}, err
}
