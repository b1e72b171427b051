package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/task"
	"hearsay/thread"
)

// page gathers what report.html shows.
func (j *job) page(m model.Metrics, stages []stage, charts map[string]report.Chart) report.Run {
	_, hasFloor := m.Floors[bagFloor]
	page := report.Run{
		Title: fmt.Sprintf("Task %s, recipe %s", j.task.Name, j.Recipe.Name),
		About: j.about(), Notes: readingNotes(j.task, hasFloor),
	}
	if !j.task.Posts {
		page.Caveat = model.Caveat(m)
	}
	for _, s := range j.Recipe.List() {
		page.Settings = append(page.Settings, report.Setting{Name: s.Key, Value: s.Value})
	}
	for _, s := range m.Stages {
		page.Curves = append(page.Curves, curvesOf(s)...)
	}
	reasons := map[string][]thread.Reason{}
	for _, s := range stages {
		maps.Copy(reasons, s.Reasons)
	}
	for _, name := range model.Splits {
		figures, threads := m.Of(name), j.data.split(name)
		if figures == nil {
			continue
		}
		predicted, _ := pooled(stages, name)
		split := evaluate.SplitPage(name, *figures, predicted, threads, reasons)
		split.Floor = m.Floors[bagFloor].Of(name)
		if changed := change(m); changed.Rows != nil && page.Splits == nil {
			split.Tables = append(split.Tables, changed)
		}
		page.Splits = append(page.Splits, split)
	}
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		page.Charts = append(page.Charts, charts[name])
	}
	return page
}

// about names the run's data.
func (j *job) about() []report.Setting {
	d := j.data
	about := []report.Setting{{Name: "Data", Value: fmt.Sprintf("%s, with %d threads to train on, %d dev and %d test",
		strings.Join(j.Data, ", "), len(d.Train), len(d.Dev), len(d.Test))}}
	if len(j.Extra) > 0 {
		about = append(about, report.Setting{Name: "Extra data", Value: strings.Join(j.Extra, ", ")})
	}
	if d.Folds != nil {
		about = append(about, report.Setting{Name: "Folds", Value: fmt.Sprintf("%s, %d folds", j.Folds, d.foldCount())})
	}
	if j.From != "" {
		about = append(about, report.Setting{Name: "Goes on from", Value: j.From})
	}
	return about
}

func readingNotes(t task.Task, hasFloor bool) []string {
	if !hasFloor {
		return evaluate.FigureNotes(t)
	}
	return append(evaluate.FigureNotes(t), "The floor is the recipe bag, a linear model on words that is trained and scored "+
		"on the same threads. A model that does not beat it has learnt little.")
}

func curvesOf(s model.StageMetrics) []report.Curve {
	curves := make([]report.Curve, len(s.Curves))
	for member, epochs := range s.Curves {
		if curves[member].Name = s.Name; len(s.Curves) > 1 {
			curves[member].Name += ", " + model.MemberFolder(member)
		}
		for _, epoch := range epochs {
			curves[member].Loss = append(curves[member].Loss, epoch.Loss)
			if epoch.Score != nil {
				curves[member].Dev = append(curves[member].Dev, *epoch.Score)
			}
		}
	}
	return curves
}
