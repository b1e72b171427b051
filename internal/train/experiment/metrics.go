package experiment

import (
	"slices"

	"hearsay/internal/model"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// bagFloor names the recipe that is scored beside every other.
const bagFloor = "bag"

// alwaysTrue repeats a stage with the answer true for every thread, at the
// confidence that gives its training threads the lowest RMSE.
func alwaysTrue(like stage, train []thread.Thread) stage {
	counts := map[string]float64{}
	for _, t := range train {
		counts[t.Label]++
	}
	confidence := max(0.5, counts[thread.True]/max(1, counts[thread.True]+counts[thread.Unverified]))
	constant := stage{Predicted: map[string]submission.Probabilities{}}
	for split, predicted := range like.Predicted {
		items := map[string]submission.Item{}
		for id := range predicted.Items {
			items[id] = submission.Item{Thread: id, P: []float64{confidence, 0, 1 - confidence}}
		}
		constant.Predicted[split] = submission.Probabilities{Task: task.B.Name, Classes: task.B.Classes, Items: items}
	}
	return constant
}

func (j *job) metrics(stages, floor []stage) model.Metrics {
	m := model.Metrics{
		Task: j.task.Name, Scores: j.scores(stages), FoldKind: foldKind(j.Folds), Floors: map[string]model.Scores{},
		Early: earlyOf(stages), PeakMemory: PeakMemory(),
	}
	if j.origin != nil {
		m.From = &j.origin.figures
	}
	var constant []stage
	for fold, s := range stages {
		curves := slices.DeleteFunc(s.Curves, func(c []model.Epoch) bool { return c == nil })
		one := model.StageMetrics{Name: s.Name, Seconds: s.Seconds, Curves: curves}
		train := j.data.Train
		if predicted, isFold := s.Predicted[model.FoldsSplit]; isFold {
			var held []thread.Thread
			train, held = j.data.fold(fold)
			figures := predicted.Figures(j.task.Gold(held))
			one.Accuracy, one.MacroF1 = &figures.Accuracy, &figures.MacroF1
		}
		m.Stages, constant = append(m.Stages, one), append(constant, alwaysTrue(s, train))
	}
	if floor != nil {
		m.Floors[bagFloor] = j.scores(floor)
	}
	if j.task.Verdicts {
		m.Floors["always_true"] = j.scores(constant)
	}
	return m
}

func (j *job) scores(stages []stage) (scores model.Scores) {
	for _, split := range model.Splits {
		gold := j.task.Gold(j.data.split(split))
		if predicted, found := pooled(stages, split); found && len(gold) > 0 {
			scores.Set(split, predicted.Figures(gold))
		}
	}
	return scores
}
