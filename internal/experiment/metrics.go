package experiment

import (
	"slices"

	"hearsay/expand"
	"hearsay/internal/rundir"
	"hearsay/models"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// bagFloor names the recipe that is scored beside every other.
const bagFloor = "bag"

// Scores holds the figures of each split that has labels and was predicted.
type Scores struct {
	Dev   *submission.Figures `json:"dev,omitempty"`
	Test  *submission.Figures `json:"test,omitempty"`
	Folds *submission.Figures `json:"folds,omitempty"` // over all held-out predictions together
}

// Metrics is a run's metrics.json.
type Metrics struct {
	Task string `json:"task"`
	Scores
	// FoldKind is event, random or file.
	FoldKind string `json:"fold_kind,omitempty"`
	// Floors are the figures of "bag" and, for B, of "always_true".
	Floors    map[string]Scores `json:"floors,omitempty"`
	Stages    []StageMetrics    `json:"stages,omitempty"`
	Early     *Early            `json:"early,omitempty"`
	Expansion []expand.Row      `json:"expansion,omitempty"`
	From      *Origin           `json:"from,omitempty"`
	// PeakMemory is the most that the finishing process held at once, in MiB.
	PeakMemory int `json:"peak_memory_mib,omitempty"`
}

// StageMetrics is one fold, or the final model.
type StageMetrics struct {
	Name     string           `json:"name"`
	Accuracy *float64         `json:"accuracy,omitempty"` // on its held-out fold
	MacroF1  *float64         `json:"macro_f1,omitempty"`
	Seconds  float64          `json:"seconds"`
	Curves   [][]models.Epoch `json:"curves,omitempty"` // one a member
}

// ReadMetrics returns the figures of a finished run.
func ReadMetrics(run rundir.Dir) (metrics Metrics, err error) {
	if err := rundir.ReadJSON(run, rundir.MetricsFile, &metrics); err != nil {
		return metrics, err
	}
	return metrics, run.Verify(rundir.MetricsFile)
}

func (s Scores) of(split string) *submission.Figures {
	return map[string]*submission.Figures{thread.Dev: s.Dev, thread.Test: s.Test, foldsSplit: s.Folds}[split]
}

func (s *Scores) set(split string, figures submission.Figures) {
	switch split {
	case thread.Dev:
		s.Dev = &figures
	case thread.Test:
		s.Test = &figures
	default:
		s.Folds = &figures
	}
}

// Headline returns the figures that say most about new threads, and their split; nil if there are none.
func (m Metrics) Headline() (*submission.Figures, string) {
	for _, split := range splits {
		if figures := m.of(split); figures != nil {
			return figures, split
		}
	}
	return nil, ""
}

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

func (j *job) metrics(stages, floor []stage) Metrics {
	m := Metrics{
		Task: j.task.Name, Scores: j.scores(stages), FoldKind: foldKind(j.Folds), Floors: map[string]Scores{},
		Early: earlyOf(stages), PeakMemory: PeakMemory(),
	}
	if j.origin != nil {
		m.From = &j.origin.figures
	}
	var constant []stage
	for fold, s := range stages {
		curves := slices.DeleteFunc(s.Curves, func(c []models.Epoch) bool { return c == nil })
		one := StageMetrics{Name: s.Name, Seconds: s.Seconds, Curves: curves}
		train := j.data.Train
		if predicted, isFold := s.Predicted[foldsSplit]; isFold {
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

func (j *job) scores(stages []stage) (scores Scores) {
	for _, split := range splits {
		gold := j.task.Gold(j.data.split(split))
		if predicted, found := pooled(stages, split); found && len(gold) > 0 {
			scores.set(split, predicted.Figures(gold))
		}
	}
	return scores
}
