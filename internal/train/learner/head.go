package learner

import (
	"context"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/models/head"
)

func init() { Register(model.Head, fitHead) }

func fitHead(ctx context.Context, r config.Recipe, t Training) (Result, error) {
	stored, err := model.FindEncoder(r.Encoder)
	if err != nil {
		return Result{}, err
	}
	encoder, err := model.OpenEncoder(ctx, t.Library, stored.Dir, t.Task.Classes)
	if err != nil {
		return Result{}, err
	}
	defer encoder.Close()
	examples, err := encoder.Examples(ctx, t.allThreads(), t.Log.Meter(t.Name+", reading"))
	if err != nil {
		return Result{}, err
	}
	fitted, err := head.Fit(slices.Concat(examples...), len(t.Task.Classes))
	if err == nil && r.BagShare > 0 {
		err = FitBagStances(t.allThreads(), t.Task.Classes, t.Dir)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{}, encoder.Store(fitted, t.Dir)
}
