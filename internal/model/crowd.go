package model

import (
	"context"
	"errors"
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/crowd"
	"hearsay/task"
	"hearsay/thread"
)

func init() {
	Register("crowd", Kind{
		Covers: task.B.Is, Check: checkCrowd, Rule: true, Stances: true,
		Open: func(context.Context, *Library, Stored) (Member, error) { return crowdMember, nil },
	})
}

// Crowd returns the crowd's verdict, which needs no run.
func Crowd() *Model {
	r := config.Base(task.B.Name)
	r.Model, r.Stances = "crowd", "shipped"
	return &Model{r, r.Task(), []Member{crowdMember}}
}

func checkCrowd(r config.Recipe) error {
	switch {
	case !slices.Equal(r.Task().Classes, thread.Veracities):
		return errors.New("model=crowd says true, false or unverified, so it needs train_unverified=true and no labels")
	case !TakesStances(r):
		return errors.New("model=crowd needs stances=shipped, or a run of A")
	}
	return nil
}

var crowdMember = Member{Predict: ByThread(func(_ context.Context, in Input) ([]float64, error) {
	reading := thread.Reading{
		Posts: crowd.Posts(in.Thread, in.Stances, in.Bases), Declined: crowd.Decline(in.Thread, in.Claim),
	}
	crowd.Judge(&reading)
	p := reading.Probabilities
	return []float64{p[thread.True], p[thread.False], p[thread.Unverified]}, nil
})}
