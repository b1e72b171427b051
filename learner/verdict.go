package learner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hearsay/internal/config"
	"hearsay/models"
	"hearsay/models/bag"
	"hearsay/models/verdict"
	"hearsay/task"
	"hearsay/thread"
)

// The values of the setting "stances" that name no run.
const (
	BagStances = "bag"
	NoStances  = "none"
)

func init() {
	Register("verdict", Kind{
		Covers: task.B.Is, Stances: true, Entailment: true,
		New: func(r config.Recipe) Learner { return verdictLearner{r.Verdict, models.Settings(r.Network)} },
		Check: func(r config.Recipe) error {
			if !r.TrainUnverified {
				return errors.New("model=verdict needs train_unverified=true")
			}
			return nil
		},
	})
}

// TakesStances reports whether a recipe's model needs Input.Stances, from a run of A.
func TakesStances(r config.Recipe) bool { return KindOf(r).Stances && namesRun(r.Stances) }

func namesRun(stances string) bool { return stances != BagStances && stances != NoStances }

// verdictLearner pools small models of a thread's words and of signals that are not about its topic.
type verdictLearner struct {
	config.Verdict
	network models.Settings // of the entailment model
}

func (l verdictLearner) options() (verdict.Options, error) {
	signals, err := l.SignalList()
	on := func(name string) bool { return slices.Contains(signals, name) }
	return verdict.Options{
		Source: on("source"), Replies: on("replies"), Stances: on("stances"), Wording: on("wording"),
		Sites: on("sites"), Account: on("account"), Spread: on("spread"),
		Calibrate: l.Calibrate, KeepLabels: l.KeepLabels, Entailment: l.Entailment != "", Seed: int64(l.network.Seed),
	}, err
}

func (l verdictLearner) Fit(ctx context.Context, t Training) (learned Learned, err error) {
	if l.Stances == BagStances && !hasUsualStances(t.Threads) {
		t.Log.Notef("%s: the posts are not labelled support, deny, query or comment, so the verdict does without stances",
			t.Name)
		l.Stances, learned.noStances = NoStances, true
	}
	stances, err := l.trainingStances(ctx, t)
	if err != nil {
		return learned, err
	}
	entailments := make([][][]float64, len(t.Threads))
	if l.Entailment != "" {
		entail, err := l.openEntailment(ctx, t.Library)
		if err != nil {
			return learned, err
		}
		if entailments, err = t.readThreads(ctx, "entailment", entail); err != nil {
			return learned, err
		}
	}
	examples := make([]verdict.Example, len(t.Threads))
	for i, one := range t.Threads {
		examples[i] = verdict.Example{Thread: one, Stances: stances[i], Entailments: entailments[i]}
	}
	options, err := l.options()
	if err != nil {
		return learned, err
	}
	model, err := verdict.FitClasses(examples, t.Task.Classes, options)
	if err != nil {
		return learned, err
	}
	return learned, model.Save(t.Dir)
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
func (l verdictLearner) trainingStances(ctx context.Context, t Training) ([][][]float64, error) {
	switch l.Stances {
	case NoStances:
		return make([][][]float64, len(t.Threads)), nil
	case BagStances:
		stances, err := bag.CrossFit(t.Threads, int64(l.network.Seed))
		if err != nil {
			return nil, err
		}
		return stances, fitBagStances(t.Threads, thread.Stances, t.Dir)
	}
	return t.readThreads(ctx, "stances", func(ctx context.Context, one thread.Thread) ([][]float64, error) {
		in, err := t.Stances(ctx, one)
		return in.Stances, err
	})
}

func (l verdictLearner) openEntailment(ctx context.Context, library *models.Library) (postReader, error) {
	if l.Entailment == "" {
		return func(context.Context, thread.Thread) ([][]float64, error) { return nil, nil }, nil
	}
	model, err := library.Entailment(ctx, l.Entailment, l.network)
	if err != nil {
		return nil, err
	}
	return model.Replies, nil
}

func (l verdictLearner) Open(ctx context.Context, library *models.Library, stored Stored) (Member, error) {
	model, err := verdict.LoadFS(stored.Dir.Files)
	if err != nil {
		return Member{}, fmt.Errorf("%s: %w", stored.Dir.Name, err)
	}
	entail, err := l.openEntailment(ctx, library)
	if err != nil {
		return Member{}, err
	}
	stances := func(in Input) [][]float64 { return in.Stances }
	switch l.Stances {
	case NoStances:
		stances = func(Input) [][]float64 { return nil }
	case BagStances:
		var own *bag.Stance
		own, err = bag.LoadStanceFS(stored.Dir.Files, stored.Dir.Name)
		stances = func(in Input) [][]float64 { return own.Predict(in.Thread) }
	}
	example := func(ctx context.Context, in Input) (verdict.Example, error) {
		entailments, err := entail(ctx, in.Thread)
		return verdict.Example{Thread: in.Thread, Stances: stances(in), Entailments: entailments}, err
	}
	return Member{
		Predict: ByThread(func(ctx context.Context, in Input) ([]float64, error) {
			e, err := example(ctx, in)
			return model.Predict(e), err
		}),
		Reasons: func(in Input) []thread.Reason {
			e, err := example(context.WithoutCancel(ctx), in)
			if err != nil { // Predict reports it
				return nil
			}
			return model.Reasons(e)
		},
	}, err
}
