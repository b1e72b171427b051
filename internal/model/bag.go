package model

import (
	"context"

	"hearsay/internal/rundir"
	"hearsay/models/bag"
)

func init() { Register("bag", Kind{Covers: anyTask, Floor: true, Open: openBag}) }

// openBag opens a linear model on words.
func openBag(_ context.Context, _ *Library, stored Stored) (Member, error) {
	if stored.Task().Posts {
		predict, err := openBagStances(stored.Dir)
		return Member{Predict: predict}, err
	}
	model, err := bag.LoadThreads(stored.Dir.Name)
	return Member{Predict: ByThread(func(_ context.Context, in Input) ([]float64, error) {
		return model.Predict(in.Thread), nil
	})}, err
}

func openBagStances(dir rundir.Dir) (Predictor, error) {
	model, err := bag.LoadStance(dir.Files, dir.Name)
	return func(_ context.Context, in Input) (Prediction, error) {
		byPost := map[string][]float64{}
		for i, row := range model.Predict(in.Thread) {
			byPost[in.Thread.Posts[i].ID] = row
		}
		return Prediction{Classes: byPost}, nil
	}, err
}
