package experiment

import (
	"context"

	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/thread"
)

func (t *trainer) input(ctx context.Context, trained *model.Model, one thread.Thread) (model.Input, error) {
	if model.LearnsFromStances(trained.Recipe) {
		in, err := t.stances.Of(ctx, one)
		in.AsTrained = true
		return in, err
	}
	return model.Input{Thread: one}, nil
}

// predict applies a model to each thread on its own. The path and the meter are rundir.EachOnce's.
func (t *trainer) predict(
	ctx context.Context, trained *model.Model, threads []thread.Thread, path string, meter *progress.Meter,
) (submission.Probabilities, error) {
	byThread, err := rundir.EachOnce(path, len(threads), meter, func(i int) (model.Prediction, error) {
		in, err := t.input(ctx, trained, threads[i])
		if err != nil {
			return model.Prediction{}, err
		}
		return trained.Predict(ctx, in)
	})
	items := map[string]submission.Item{}
	for i, predicted := range byThread {
		if one := threads[i]; trained.Task.Posts {
			addPosts(items, one, predicted)
		} else {
			items[one.ID] = submission.Item{Thread: one.ID, P: predicted.Classes[one.ID]}
		}
	}
	return submission.Probabilities{Task: trained.Task.Name, Classes: trained.Task.Classes, Items: items}, err
}

func addPosts(items map[string]submission.Item, t thread.Thread, predicted model.Prediction) {
	for i, post := range t.Posts {
		if post.StandIn {
			continue
		}
		item := submission.Item{Thread: t.ID, P: predicted.Classes[post.ID], Blank: post.Blank()}
		if item.Basis = predicted.Bases[post.ID]; i == 0 {
			item.Claim = predicted.Claim
		}
		items[post.ID] = item
	}
}
