package learner

import (
	"context"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/models/bag"
	"hearsay/models/verdict"
	"hearsay/task"
	"hearsay/thread"
)

func init() { Register("verdict", fitVerdict) }

func verdictOptions(r config.Recipe) (verdict.Options, error) {
	signals, err := r.SignalList()
	on := func(name string) bool { return slices.Contains(signals, name) }
	return verdict.Options{
		Source: on("source"), Replies: on("replies"), Stances: on("stances"), Wording: on("wording"),
		Sites: on("sites"), Account: on("account"), Spread: on("spread"),
		Calibrate: r.Calibrate, KeepLabels: r.KeepLabels, Entailment: r.Entailment != "", Seed: int64(r.Seed),
	}, err
}

func fitVerdict(ctx context.Context, r config.Recipe, t Training) (result Result, err error) {
	if r.Stances == model.BagStances && !hasUsualStances(t.Threads) {
		t.Log.Notef("%s: the posts are not labelled support, deny, query or comment, so the verdict does without stances",
			t.Name)
		r.Stances, result.noStances = model.NoStances, true
	}
	stances, err := trainingStances(ctx, r, t)
	if err != nil {
		return result, err
	}
	entailments := make([][][]float64, len(t.Threads))
	if r.Entailment != "" {
		entail, err := t.Library.EntailmentOf(ctx, r)
		if err != nil {
			return result, err
		}
		if entailments, err = t.readThreads(ctx, "entailment", entail); err != nil {
			return result, err
		}
	}
	examples := make([]verdict.Example, len(t.Threads))
	for i, one := range t.Threads {
		examples[i] = verdict.Example{Thread: one, Stances: stances[i], Entailments: entailments[i]}
	}
	options, err := verdictOptions(r)
	if err != nil {
		return result, err
	}
	pool, err := verdict.FitClasses(examples, t.Task.Classes, options)
	if err != nil {
		return result, err
	}
	return result, pool.Save(t.Dir)
}

func hasUsualStances(threads []thread.Thread) bool {
	gold := task.A.Gold(threads)
	for _, stance := range gold {
		if !slices.Contains(thread.Stances, stance) {
			return false
		}
	}
	return len(gold) > 0
}

// trainingStances come only from models that have not seen the thread.
func trainingStances(ctx context.Context, r config.Recipe, t Training) ([][][]float64, error) {
	switch r.Stances {
	case model.NoStances:
		return make([][][]float64, len(t.Threads)), nil
	case model.BagStances:
		stances, err := bag.CrossFit(t.Threads, int64(r.Seed))
		if err != nil {
			return nil, err
		}
		return stances, FitBagStances(t.Threads, thread.Stances, t.Dir)
	}
	return t.readThreads(ctx, "stances", func(ctx context.Context, one thread.Thread) ([][]float64, error) {
		in, err := t.Stances(ctx, one)
		return in.Stances, err
	})
}
