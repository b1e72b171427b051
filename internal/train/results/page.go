package results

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
func (r Run) page(m model.Metrics, charts map[string]report.Chart) report.Run {
	_, hasFloor := m.Floors[BagFloor]
	page := report.Run{
		Title: fmt.Sprintf("Task %s, recipe %s", r.Recipe.Task().Name, r.Recipe.Name),
		About: r.about(), Notes: readingNotes(r.Recipe.Task(), hasFloor),
		Warning: evaluate.SampleWarning(r.Data.Request.Data...), Settings: r.usedSettings(),
	}
	if !r.Recipe.Task().Posts {
		page.Caveat = model.Caveat(m)
	}
	for _, s := range m.Stages {
		page.Curves = append(page.Curves, curvesOf(s)...)
	}
	reasons := map[string][]thread.Reason{}
	for _, s := range r.Stages {
		maps.Copy(reasons, s.Reasons)
	}
	for _, name := range model.Splits {
		figures, threads := m.Of(name), r.Data.Split(name)
		if figures == nil {
			continue
		}
		predicted, _ := Pooled(r.Stages, name)
		split := evaluate.SplitPage(name, *figures, predicted, threads, reasons)
		split.Floors = withOwnFloors(split.Floors, m, name)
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
func (r Run) about() []report.Setting {
	d := r.Data
	about := []report.Setting{{Name: "Data", Value: fmt.Sprintf("%s, with %d threads to train on, %d dev and %d test",
		strings.Join(d.Request.Data, ", "), len(d.Train), len(d.Dev), len(d.Test))}}
	if len(d.Request.Extra) > 0 {
		about = append(about, report.Setting{Name: "Extra data", Value: strings.Join(d.Request.Extra, ", ")})
	}
	if d.Folds != nil {
		folds := fmt.Sprintf("%s, %d folds", d.Request.Folds, d.FoldCount())
		about = append(about, report.Setting{Name: "Folds", Value: folds})
	}
	if r.From != nil {
		about = append(about, report.Setting{Name: "Goes on from", Value: r.From.Model})
	}
	return about
}

// withOwnFloors adds the floors that the run scored, and printed. Each replaces one of its name.
func withOwnFloors(floors []report.Floor, m model.Metrics, split string) []report.Floor {
	for _, key := range slices.Sorted(maps.Keys(m.Floors)) {
		if figures, name := m.Floors[key].Of(split), strings.ReplaceAll(key, "_", " "); figures != nil {
			floors = slices.DeleteFunc(floors, func(f report.Floor) bool { return f.Name == name })
			floors = append(floors, report.Floor{Name: name, Figures: *figures})
		}
	}
	return floors
}

func readingNotes(t task.Task, hasBag bool) []string {
	floors := "A floor is what always giving one answer, such as the commonest label, would score."
	if hasBag {
		floors += " Another floor is the recipe bag, a linear model on words that is trained and scored on the same threads."
	}
	return append(evaluate.FigureNotes(t), floors+" A model that does not beat a floor has learnt little.")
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
