package results

import (
	"slices"

	"hearsay/internal/model"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// alwaysTrue repeats a stage with the answer true for every thread, at the
// confidence that gives its training threads the lowest RMSE.
func alwaysTrue(like Stage, train []thread.Thread) Stage {
	counts := map[string]float64{}
	for _, t := range train {
		counts[t.Label]++
	}
	confidence := max(0.5, counts[thread.True]/max(1, counts[thread.True]+counts[thread.Unverified]))
	constant := Stage{Predicted: map[string]submission.Probabilities{}}
	for split, predicted := range like.Predicted {
		items := map[string]submission.Item{}
		for id := range predicted.Items {
			items[id] = submission.Item{Thread: id, P: []float64{confidence, 0, 1 - confidence}}
		}
		constant.Predicted[split] = submission.Probabilities{Task: task.B.Name, Classes: task.B.Classes, Items: items}
	}
	return constant
}

func (r Run) metrics() model.Metrics {
	m := model.Metrics{
		Task: r.Recipe.Task().Name, Scores: r.scores(r.Stages), FoldKind: r.Data.FoldKind(),
		Floors: map[string]model.Scores{},
		Early:  earlyOf(r.Stages), From: r.From, Expansion: r.Expansion, PeakMemory: PeakMemory(),
	}
	var constant []Stage
	for fold, s := range r.Stages {
		curves := slices.DeleteFunc(s.Curves, func(c []model.Epoch) bool { return c == nil })
		one := model.StageMetrics{Name: s.Name, Seconds: s.Seconds, Curves: curves}
		train := r.Data.Train
		if predicted, isFold := s.Predicted[model.FoldsSplit]; isFold {
			var held []thread.Thread
			train, held = r.Data.Fold(fold)
			figures := predicted.Figures(r.Recipe.Task().Gold(held))
			one.Accuracy, one.MacroF1 = &figures.Accuracy, &figures.MacroF1
		}
		m.Stages, constant = append(m.Stages, one), append(constant, alwaysTrue(s, train))
	}
	if r.Floor != nil {
		m.Floors[BagFloor] = r.scores(r.Floor)
	}
	if r.Recipe.Task().Verdicts {
		m.Floors["always_true"] = r.scores(constant)
	}
	return m
}

func (r Run) scores(stages []Stage) (scores model.Scores) {
	for _, split := range model.Splits {
		gold := r.Recipe.Task().Gold(r.Data.Split(split))
		if predicted, found := Pooled(stages, split); found && len(gold) > 0 {
			scores.Set(split, predicted.Figures(gold))
		}
	}
	return scores
}
