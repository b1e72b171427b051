package experiment

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/thread"
)

// stage is what one trained model made of the threads that it did not train on.
type stage struct {
	Name         string
	Predicted    map[string]submission.Probabilities // by split
	Curves       [][]model.Epoch                     // by member
	Explanations []*model.Explanation
	Reasons      map[string][]thread.Reason // by thread
	Early        map[string][]tally         // by split, then cut
	Seconds      float64                    // since this process took the stage up
}

func (j *job) stage(ctx context.Context, p plan, scored map[string][]thread.Thread) (stage, error) {
	started := time.Now()
	trained, err := j.train(ctx, p)
	if err != nil {
		return stage{}, err
	}
	defer trained.Close()
	s := stage{
		Predicted: map[string]submission.Probabilities{}, Curves: trained.Curves(),
		Reasons: map[string][]thread.Reason{}, Early: map[string][]tally{},
	}
	for _, split := range model.Splits {
		threads := scored[split]
		if len(threads) == 0 {
			continue
		}
		path, meter := filepath.Join(p.work, split+"-predictions.json"), j.log().Meter(p.name+", predicting "+split)
		if s.Predicted[split], err = j.predict(ctx, trained, threads, path, meter); err != nil {
			return s, err
		}
		if err := j.explain(ctx, trained, threads, &s); err != nil {
			return s, err
		}
		if j.Recipe.Early && split != thread.Test {
			if s.Early[split], err = j.detectEarly(ctx, trained, threads); err != nil {
				return s, err
			}
		}
	}
	s.Seconds = time.Since(started).Seconds()
	return s, nil
}

func (j *job) input(ctx context.Context, trained *model.Model, t thread.Thread) (model.Input, error) {
	if model.TakesStances(trained.Recipe) {
		return j.stances.of(ctx, t)
	}
	return model.Input{Thread: t}, nil
}

// predict applies a model to each thread on its own. The path and the meter are rundir.EachOnce's.
func (j *job) predict(
	ctx context.Context, trained *model.Model, threads []thread.Thread, path string, meter *progress.Meter,
) (submission.Probabilities, error) {
	byThread, err := rundir.EachOnce(path, len(threads), meter, func(i int) (model.Prediction, error) {
		in, err := j.input(ctx, trained, threads[i])
		if err != nil {
			return model.Prediction{}, err
		}
		return trained.Predict(ctx, in)
	})
	items := map[string]submission.Item{}
	for i, predicted := range byThread {
		if t := threads[i]; trained.Task.Posts {
			addPosts(items, t, predicted)
		} else {
			items[t.ID] = submission.Item{Thread: t.ID, P: predicted.Classes[t.ID]}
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

func (j *job) explain(ctx context.Context, trained *model.Model, threads []thread.Thread, s *stage) error {
	for _, t := range threads {
		in, err := j.input(ctx, trained, t)
		if err != nil {
			return err
		}
		if reasons := trained.Reasons(in); len(reasons) > 0 {
			s.Reasons[t.ID] = reasons
		}
		explanation, err := trained.Explain(t)
		if err != nil {
			return err
		}
		if explanation != nil {
			s.Explanations = append(s.Explanations, explanation)
		}
	}
	return nil
}

// pooled joins the stages' predictions for one split.
func pooled(stages []stage, split string) (all submission.Probabilities, found bool) {
	all.Items = map[string]submission.Item{}
	for _, s := range stages {
		if part, has := s.Predicted[split]; has {
			all.Task, all.Classes, found = part.Task, part.Classes, true
			maps.Copy(all.Items, part.Items)
		}
	}
	return all, found
}
