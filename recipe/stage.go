package recipe

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"hearsay/models"
	"hearsay/submission"
	"hearsay/thread"
)

const foldsSplit = "folds"

// splits lists what a run can score, in the order of its report.
var splits = []string{foldsSplit, thread.Dev, thread.Test}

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

func (j *job) stage(ctx context.Context, l lesson, threads map[string][]thread.Thread) (stage, error) {
	started := time.Now()
	s := stage{Predicted: map[string]submission.Probabilities{}, Reasons: map[string][]thread.Reason{}, Early: map[string][]tally{}}
	model, err := j.learn(ctx, l)
	if err != nil {
		return s, err
	}
	defer model.Close()
	for _, one := range model.members {
		s.Curves = append(s.Curves, one.curve)
	}
	for _, split := range splits {
		if len(threads[split]) == 0 {
			continue
		}
		progress := &meter{Console: j.Console, name: l.name + ", predicting " + split}
		if s.Predicted[split], err = j.predict(ctx, model, threads[split], filepath.Join(l.work, split+"-predictions.json"), progress); err != nil {
			return s, err
		}
		if err := j.explain(ctx, model, threads[split], &s); err != nil {
			return s, err
		}
		if j.Recipe.Early && split != thread.Test {
			if s.Early[split], err = j.detectEarly(ctx, model, threads[split]); err != nil {
				return s, err
			}
		}
	}
	s.Seconds = time.Since(started).Seconds()
	return s, nil
}

func (j *job) input(ctx context.Context, model *Model, t thread.Thread) (in Input, err error) {
	if model.Recipe.TakesStances() {
		return j.stances.of(ctx, t)
	}
	return Input{Thread: t}, nil
}

// predict applies a model to each thread on its own. The path and the meter are eachOnce's.
func (j *job) predict(ctx context.Context, model *Model, threads []thread.Thread, path string, progress *meter) (submission.Probabilities, error) {
	all := submission.Probabilities{Task: model.Recipe.Task, Classes: model.Classes, Items: map[string]submission.Item{}}
	byThread, err := eachOnce(path, len(threads), progress, func(i int) (models.Prediction, error) {
		in, err := j.input(ctx, model, threads[i])
		if err != nil {
			return models.Prediction{}, err
		}
		return model.Read(ctx, in)
	})
	for i, predicted := range byThread {
		t := threads[i]
		if all.Task != TaskA {
			all.Items[t.ID] = submission.Item{Thread: t.ID, P: predicted.Classes[t.ID]}
		}
		for i, post := range t.Posts {
			if all.Task == TaskA && !post.StandIn {
				item := submission.Item{Thread: t.ID, P: predicted.Classes[post.ID], Blank: post.Blank(), Basis: predicted.Bases[post.ID]}
				if i == 0 {
					item.Claim = predicted.Claim
				}
				all.Items[post.ID] = item
			}
		}
	}
	return all, err
}

func (j *job) explain(ctx context.Context, model *Model, threads []thread.Thread, s *stage) error {
	for _, t := range threads {
		in, err := j.input(ctx, model, t)
		if err != nil {
			return err
		}
		if reasons := model.Reasons(in); len(reasons) > 0 {
			s.Reasons[t.ID] = reasons
		}
		if explain := model.members[0].explain; explain != nil {
			explanation, err := explain(t)
			if err != nil {
				return err
			}
			if explanation != nil {
				s.Explanations = append(s.Explanations, explanation)
			}
		}
	}
	return nil
}

// pooled joins the stages' predictions for one split.
func pooled(stages []stage, split string) (all submission.Probabilities, found bool) {
	for _, s := range stages {
		part, has := s.Predicted[split]
		if has && !found {
			all, found = submission.Probabilities{Task: part.Task, Classes: part.Classes, Items: map[string]submission.Item{}}, true
		}
		maps.Copy(all.Items, part.Items)
	}
	return all, found
}
