package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/report"
	"hearsay/learner"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// page gathers what report.html shows.
func (j *job) page(m Metrics, stages []stage, charts map[string]report.Chart) report.Run {
	_, hasFloor := m.Floors[bagFloor]
	page := report.Run{
		Title: fmt.Sprintf("Task %s, recipe %s", j.task.Name, j.Recipe.Name),
		About: j.about(), Notes: readingNotes(j.task, hasFloor),
	}
	if !j.task.Posts {
		page.Caveat = Caveat(m)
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
	for _, name := range splits {
		figures, threads := m.of(name), j.data.split(name)
		if figures == nil {
			continue
		}
		predicted, _ := pooled(stages, name)
		split := SplitPage(name, *figures, predicted, threads, reasons)
		split.Floor = m.Floors[bagFloor].of(name)
		if change := m.change(); change.Rows != nil && page.Splits == nil {
			split.Tables = append(split.Tables, change)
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

// FigureNotes say what a task's figures mean.
func FigureNotes(t task.Task) []string {
	notes := []string{"Macro-F1 is the mean of the classes' F1, so a rare class counts as much as a common one. " +
		"Accuracy is the share of right answers."}
	if t.Verdicts {
		notes = append(notes, "An answer is true or false with a confidence. Macro-F1 and the confusion matrix count "+
			"a confidence below 0.5 as unverified. Accuracy takes the label at any confidence, so a thread whose gold "+
			"label is unverified is never right there. RMSE wants a confidence of 0 on such a thread, and 1 on a right label.")
	}
	return notes
}

func readingNotes(t task.Task, hasFloor bool) []string {
	if !hasFloor {
		return FigureNotes(t)
	}
	return append(FigureNotes(t), "The floor is the recipe bag, a linear model on words that is trained and scored "+
		"on the same threads. A model that does not beat it has learnt little.")
}

func curvesOf(s StageMetrics) []report.Curve {
	curves := make([]report.Curve, len(s.Curves))
	for member, epochs := range s.Curves {
		if curves[member].Name = s.Name; len(s.Curves) > 1 {
			curves[member].Name += ", " + learner.MemberFolder(member)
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

// SplitPage gathers what a page shows of predictions for labelled threads. The reasons are by thread.
func SplitPage(
	name string, figures submission.Figures, predicted submission.Probabilities,
	threads []thread.Thread, reasons map[string][]thread.Reason,
) report.Split {
	return report.Split{
		Name: name, Figures: figures, Platforms: byPlatform(predicted, threads),
		Mistakes: mistakes(predicted, threads, reasons), Outcomes: outcomes(predicted, predicted.TaskOf().Gold(threads)),
	}
}

func byPlatform(predicted submission.Probabilities, threads []thread.Thread) map[string]submission.Figures {
	t, groups := predicted.TaskOf(), map[string][]thread.Thread{}
	for _, one := range threads {
		if one.Platform != "" && t.Labelled(one) {
			groups[one.Platform] = append(groups[one.Platform], one)
		}
	}
	figures := map[string]submission.Figures{}
	for platform, group := range groups {
		figures[platform] = predicted.Figures(t.Gold(group))
	}
	return figures
}

// confidence is the probability of an item's label.
func confidence(predicted submission.Probabilities, id, label string) float64 {
	p := predicted.Items[id].P
	if class := slices.Index(predicted.Classes, label); class >= 0 {
		return p[class]
	}
	return slices.Max(p)
}

func outcomes(predicted submission.Probabilities, gold map[string]string) (all []report.Outcome) {
	labels := predicted.Labels()
	for _, id := range slices.Sorted(maps.Keys(gold)) {
		if label, found := labels[id]; found {
			all = append(all, report.Outcome{Confidence: confidence(predicted, id, label), Right: label == gold[id]})
		}
	}
	return all
}

func mistakes(
	predicted submission.Probabilities, threads []thread.Thread, reasons map[string][]thread.Reason,
) (wrong []report.Mistake) {
	labels, gold := predicted.Labels(), predicted.TaskOf().Gold(threads)
	add := func(m report.Mistake) {
		if m.Gold, m.Predicted = gold[m.ID], labels[m.ID]; m.Gold != "" && m.Predicted != "" && m.Gold != m.Predicted {
			m.Confidence = confidence(predicted, m.ID, m.Predicted)
			wrong = append(wrong, m)
		}
	}
	for _, t := range threads {
		if !predicted.TaskOf().Posts {
			add(report.Mistake{ID: t.ID, Text: t.Source().Text, Reasons: spellReasons(reasons[t.ID])})
			continue
		}
		for i, parent := range t.Parents() {
			m := report.Mistake{ID: t.Posts[i].ID, Text: t.Posts[i].Text}
			if parent >= 0 {
				m.Source = t.Source().Text
			}
			if parent > 0 {
				m.Parent = t.Posts[parent].Text
			}
			add(m)
		}
	}
	return wrong
}

func spellReasons(reasons []thread.Reason) (lines []string) {
	for _, reason := range reasons {
		if reason.Post != "" {
			reason.Signal = "reply " + reason.Post
		}
		lines = append(lines, fmt.Sprintf("%s: towards %s (%.2f)", reason.Signal, reason.Towards, reason.Weight))
	}
	return lines
}
