package model

import (
	"context"
	"errors"
	"fmt"

	"hearsay/internal/config"
	"hearsay/internal/infer"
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

// The verdict pools small models of a thread's words and of signals that are not about its topic.
func init() {
	Register("verdict", Kind{
		Covers: task.B.Is, Stances: true, Entailment: true, Open: openVerdict,
		Check: func(r config.Recipe) error {
			if !r.TrainUnverified {
				return errors.New("model=verdict needs train_unverified=true")
			}
			return nil
		},
	})
}

// LearnsFromStances reports whether a recipe's model is trained on the stances of a run of A.
func LearnsFromStances(r config.Recipe) bool { return KindOf(r).Stances && namesRun(r.Stances) }

// TakesStances reports whether it also needs Input.Stances to predict.
func TakesStances(r config.Recipe) bool { return LearnsFromStances(r) && !KindOf(r).KeepsStances }

func namesRun(stances string) bool { return stances != BagStances && stances != NoStances }

// PostReader gives a row for each post of a thread.
type PostReader func(context.Context, thread.Thread) ([][]float64, error)

// EntailmentOf returns what reads replies against the claim for a recipe's verdict. It gives nil without that setting.
func (l *Library) EntailmentOf(ctx context.Context, r config.Recipe) (PostReader, error) {
	if r.Entailment == "" {
		return func(context.Context, thread.Thread) ([][]float64, error) { return nil, nil }, nil
	}
	options := infer.EncoderOptions{Device: r.Device, Precision: r.Precision}
	entailment, err := l.Encoders().Entailment(ctx, r.Entailment, options)
	return entailment.Replies, err
}

func openVerdict(ctx context.Context, library *Library, stored Stored) (Member, error) {
	model, err := verdict.LoadFS(stored.Dir.Files)
	if err != nil {
		return Member{}, fmt.Errorf("%s: %w", stored.Dir.Name, err)
	}
	entail, err := library.EntailmentOf(ctx, stored.Recipe)
	if err != nil {
		return Member{}, err
	}
	stances := func(in Input) [][]float64 { return in.Stances }
	switch stored.Recipe.Stances {
	case NoStances:
		stances = func(Input) [][]float64 { return nil }
	case BagStances:
		var own *bag.Stance
		own, err = bag.LoadStance(stored.Dir.Files, stored.Dir.Name)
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
