package recipe

import (
	"fmt"
	"maps"
	"slices"

	"hearsay/expand"
	"hearsay/models"
	"hearsay/report"
	"hearsay/submission"
	"hearsay/thread"
)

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
func ReadMetrics(run Place) (metrics Metrics, err error) {
	err = readJSON(run, metricsFile, &metrics)
	return metrics, err
}

func (s *Scores) of(split string) **submission.Figures {
	return map[string]**submission.Figures{thread.Dev: &s.Dev, thread.Test: &s.Test, foldsSplit: &s.Folds}[split]
}

// Headline returns the figures that say most about new threads, and their split; nil if there are none.
func (m Metrics) Headline() (*submission.Figures, string) {
	for _, split := range splits {
		if figures := *m.of(split); figures != nil {
			return figures, split
		}
	}
	return nil, ""
}

func goldOf(task string, threads []thread.Thread) map[string]string {
	if task == TaskA {
		return submission.KeyOf(threads).A
	}
	gold := map[string]string{}
	for _, t := range threads {
		if isLabelled(task, t) {
			gold[t.ID] = t.Label
		}
	}
	return gold
}

func threadsOf(predicted submission.Probabilities) map[string]string {
	threadOf := make(map[string]string, len(predicted.Items))
	for id, item := range predicted.Items {
		threadOf[id] = item.Thread
	}
	return threadOf
}

// figuresOf scores predictions by the official rules where the task has them.
func figuresOf(predicted submission.Probabilities, gold map[string]string) submission.Figures {
	key := submission.Key{A: gold}
	if predicted.Task == TaskB {
		key = submission.Key{B: gold}
	}
	scores, err := submission.Score(key, predicted.Answer(), threadsOf(predicted))
	switch {
	case predicted.Task == TaskRumour || err != nil: // no official form, or no id in common
		return submission.Classify(gold, predicted.Labels(), threadsOf(predicted))
	case predicted.Task == TaskB:
		return *scores.B
	default:
		return *scores.A
	}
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
		constant.Predicted[split] = submission.Probabilities{Task: TaskB, Classes: thread.Veracities, Items: items}
	}
	return constant
}

func (j *job) metrics(stages, floor []stage) Metrics {
	m := Metrics{Task: j.Recipe.Task, Scores: j.scores(stages), Floors: map[string]Scores{}, Early: earlyOf(stages), PeakMemory: PeakMemory()}
	if m.FoldKind = j.Folds; j.Folds != "" && j.Folds != "event" && j.Folds != "random" {
		m.FoldKind = "file"
	}
	if j.origin != nil {
		m.From = &j.origin.figures
	}
	var constant []stage
	for fold, s := range stages {
		one := StageMetrics{Name: s.Name, Seconds: s.Seconds, Curves: slices.DeleteFunc(s.Curves, func(c []models.Epoch) bool { return c == nil })}
		train := j.data.Train
		if predicted, isFold := s.Predicted[foldsSplit]; isFold {
			var held []thread.Thread
			train, held = j.data.fold(fold)
			figures := figuresOf(predicted, goldOf(j.Recipe.Task, held))
			one.Accuracy, one.MacroF1 = &figures.Accuracy, &figures.MacroF1
		}
		m.Stages, constant = append(m.Stages, one), append(constant, alwaysTrue(s, train))
	}
	if floor != nil {
		m.Floors["bag"] = j.scores(floor)
	}
	if j.Recipe.Task == TaskB {
		m.Floors["always_true"] = j.scores(constant)
	}
	return m
}

func (j *job) scores(stages []stage) (scores Scores) {
	for _, split := range splits {
		gold := goldOf(j.Recipe.Task, j.data.split(split))
		if predicted, found := pooled(stages, split); found && len(gold) > 0 {
			*scores.of(split) = new(figuresOf(predicted, gold))
		}
	}
	return scores
}

// Print writes a run's figures, each split beside its floors.
func (c Console) Print(m Metrics) error {
	if m.Expansion != nil {
		if err := c.printExpansion(m.Expansion); err != nil {
			return err
		}
		fmt.Fprintln(c.Results)
	}
	for _, split := range splits {
		figures := *m.of(split)
		if figures == nil {
			continue
		}
		if err := report.Figures(c.Results, fmt.Sprintf("Task %s, %s", m.Task, split), *figures); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(m.Floors)) {
			floors := m.Floors[name]
			if floor := *floors.of(split); floor != nil {
				fmt.Fprintf(c.Results, "floor %s: %s\n", name, spellFigures(*floor))
			}
		}
		fmt.Fprintln(c.Results)
	}
	return c.printOrigin(m)
}

func spellFigures(f submission.Figures) string {
	text := fmt.Sprintf("accuracy %.4f, macro-F1 %.4f", f.Accuracy, f.MacroF1)
	if f.RMSE != nil {
		text += fmt.Sprintf(", RMSE %.4f", *f.RMSE)
	}
	return text
}
