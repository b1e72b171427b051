package experiment

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/learner"
	"hearsay/models"
	"hearsay/submission"
	"hearsay/thread"
)

// stage is what one trained model made of the threads that it did not train on.
type stage struct {
	Name         string
	Predicted    map[string]submission.Probabilities // by split
	Curves       [][]models.Epoch                    // by member
	Explanations []*models.Explanation
	Reasons      map[string][]thread.Reason // by thread
	Early        map[string][]tally         // by split, then cut
	Seconds      float64                    // since this process took the stage up
}

func (j *job) stage(ctx context.Context, p plan, scored map[string][]thread.Thread) (stage, error) {
	started := time.Now()
	model, err := j.train(ctx, p)
	if err != nil {
		return stage{}, err
	}
	defer model.Close()
	s := stage{
		Predicted: map[string]submission.Probabilities{}, Curves: model.Curves(),
		Reasons: map[string][]thread.Reason{}, Early: map[string][]tally{},
	}
	for _, split := range splits {
		threads := scored[split]
		if len(threads) == 0 {
			continue
		}
		path, meter := filepath.Join(p.work, split+"-predictions.json"), j.log().Meter(p.name+", predicting "+split)
		if s.Predicted[split], err = j.predict(ctx, model, threads, path, meter); err != nil {
			return s, err
		}
		if err := j.explain(ctx, model, threads, &s); err != nil {
			return s, err
		}
		if j.Recipe.Early && split != thread.Test {
			if s.Early[split], err = j.detectEarly(ctx, model, threads); err != nil {
				return s, err
			}
		}
	}
	s.Seconds = time.Since(started).Seconds()
	return s, nil
}

func (j *job) input(ctx context.Context, model *learner.Model, t thread.Thread) (learner.Input, error) {
	if learner.TakesStances(model.Recipe) {
		return j.stances.of(ctx, t)
	}
	return learner.Input{Thread: t}, nil
}

// predict applies a model to each thread on its own. The path and the meter are rundir.EachOnce's.
func (j *job) predict(
	ctx context.Context, model *learner.Model, threads []thread.Thread, path string, meter *progress.Meter,
) (submission.Probabilities, error) {
	byThread, err := rundir.EachOnce(path, len(threads), meter, func(i int) (models.Prediction, error) {
		in, err := j.input(ctx, model, threads[i])
		if err != nil {
			return models.Prediction{}, err
		}
		return model.Predict(ctx, in)
	})
	items := map[string]submission.Item{}
	for i, predicted := range byThread {
		if t := threads[i]; model.Task.Posts {
			addPosts(items, t, predicted)
		} else {
			items[t.ID] = submission.Item{Thread: t.ID, P: predicted.Classes[t.ID]}
		}
	}
	return submission.Probabilities{Task: model.Task.Name, Classes: model.Task.Classes, Items: items}, err
}

func addPosts(items map[string]submission.Item, t thread.Thread, predicted models.Prediction) {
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

func (j *job) explain(ctx context.Context, model *learner.Model, threads []thread.Thread, s *stage) error {
	for _, t := range threads {
		in, err := j.input(ctx, model, t)
		if err != nil {
			return err
		}
		if reasons := model.Reasons(in); len(reasons) > 0 {
			s.Reasons[t.ID] = reasons
		}
		explanation, err := model.Explain(t)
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
