package evaluate

import (
	"fmt"
	"maps"
	"slices"

	"hearsay/internal/dataset"
	"hearsay/internal/report"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// SpellFigures gives the main figures in one line.
func SpellFigures(f submission.Figures) string {
	text := fmt.Sprintf("accuracy %.4f, macro-F1 %.4f", f.Accuracy, f.MacroF1)
	if f.RMSE != nil {
		text += fmt.Sprintf(", RMSE %.4f", *f.RMSE)
	}
	return text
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

// SplitPage gathers what a page shows of predictions for labelled threads. The reasons are by thread.
func SplitPage(
	name string, figures submission.Figures, predicted submission.Probabilities,
	threads []thread.Thread, reasons map[string][]thread.Reason,
) report.Split {
	gold := predicted.TaskOf().Gold(threads)
	return report.Split{
		Name: name, Figures: figures, Platforms: byPlatform(predicted, threads),
		Floors:   []report.Floor{ConstantFloor(predicted, gold)},
		Mistakes: mistakes(predicted, threads, reasons), Outcomes: Outcomes(predicted, gold),
	}
}

// ConstantFloor is the floor that every split has: always answering its commonest label.
func ConstantFloor(like submission.Probabilities, gold map[string]string) report.Floor {
	label, figures := floor(like, gold)
	return report.Floor{Name: "always " + label, Figures: figures}
}

// SampleWarning is empty unless the sample is all of the data.
func SampleWarning(data ...string) string {
	if !slices.Equal(data, []string{dataset.Sample}) {
		return ""
	}
	return "The sample is invented and tiny, so these figures mean nothing."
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

// answerTo returns the confidence that an item's answer states, and the label that this is of. A verdict has one of
// true or false, also where it reads as unverified.
func answerTo(predicted submission.Probabilities, id, label string) (of string, confidence float64) {
	p := predicted.Items[id].P
	if predicted.TaskOf().Verdicts {
		verdict := submission.VerdictOf(predicted.Classes, p)
		return verdict.Label, verdict.Confidence
	}
	if class := slices.Index(predicted.Classes, label); class >= 0 {
		return label, p[class]
	}
	return label, slices.Max(p)
}

// Outcomes pairs each answer's confidence with whether it was right.
func Outcomes(predicted submission.Probabilities, gold map[string]string) (all []report.Outcome) {
	labels := predicted.Labels()
	for _, id := range slices.Sorted(maps.Keys(gold)) {
		if label, found := labels[id]; found {
			label, confidence := answerTo(predicted, id, label)
			all = append(all, report.Outcome{Confidence: confidence, Right: label == gold[id]})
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
			if m.Leaning, m.Confidence = answerTo(predicted, m.ID, m.Predicted); m.Leaning == m.Predicted {
				m.Leaning = ""
			}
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
