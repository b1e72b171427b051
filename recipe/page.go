package recipe

import (
	"fmt"
	"maps"
	"slices"

	"hearsay/report"
	"hearsay/submission"
	"hearsay/thread"
)

// page gathers what report.html shows.
func (j *job) page(m Metrics, stages []stage, charts map[string]report.Chart) report.Run {
	page := report.Run{Title: fmt.Sprintf("Task %s, recipe %s", j.Recipe.Task, j.Recipe.Name)}
	if j.Recipe.Task != TaskA {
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
	floors := m.Floors["bag"]
	for _, name := range splits {
		if figures := *m.of(name); figures != nil {
			predicted, _ := pooled(stages, name)
			split := report.Split{Name: name, Figures: *figures, Floor: *floors.of(name), Platforms: byPlatform(predicted, j.data.split(name))}
			split.Mistakes, split.Outcomes = mistakes(predicted, j.data.split(name), reasons)
			page.Splits = append(page.Splits, split)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		page.Charts = append(page.Charts, charts[name])
	}
	return page
}

// Caveat tells readers what a verdict is worth, by the figures of the runs behind it.
func Caveat(runs ...Metrics) string {
	text := "A verdict is a reading of the crowd, not a fact check."
	for _, m := range runs {
		switch figures, _ := m.Headline(); {
		case figures == nil && m.Task == TaskA:
			text += " Stances of this model were not measured."
		case figures == nil:
			text += " Verdicts of this model were not measured."
		case m.Task == TaskA:
			text += fmt.Sprintf(" Its stance matched the given label on %.0f%% of %d posts that it had not seen.", 100*figures.Accuracy, figures.Count)
		case m.Task == TaskB:
			text += " " + spellRecord(*figures)
		default:
			text += fmt.Sprintf(" It was right on %.0f%% of %d threads that it had not seen.", 100*figures.Accuracy, figures.Count)
		}
	}
	return text
}

// spellRecord says how verdicts fared on the rumours that turned out true or false.
func spellRecord(f submission.Figures) string {
	var settled, given, right float64
	for gold, row := range f.Confusion {
		for said, count := range row {
			if f.Classes[gold].Label == thread.Unverified {
				continue
			}
			if settled += float64(count); f.Classes[said].Label != thread.Unverified {
				given += float64(count)
			}
			if said == gold {
				right += float64(count)
			}
		}
	}
	if given == 0 {
		return fmt.Sprintf("It gave no verdict on any of the %.0f settled rumours that it was tried on.", settled)
	}
	return fmt.Sprintf("Tried on %.0f rumours that it had not seen, and that later proved true or false, "+
		"it gave no verdict on %.0f%%; when it did say true or false, it was right %.0f%% of the time.",
		settled, 100*(1-given/settled), 100*right/given)
}

func curvesOf(s StageMetrics) []report.Curve {
	curves := make([]report.Curve, len(s.Curves))
	for member, epochs := range s.Curves {
		if curves[member].Name = s.Name; len(s.Curves) > 1 {
			curves[member].Name += ", " + memberFolder(member)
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

func byPlatform(predicted submission.Probabilities, threads []thread.Thread) map[string]submission.Figures {
	groups := map[string][]thread.Thread{}
	for _, t := range threads {
		if t.Platform != "" && isLabelled(predicted.Task, t) {
			groups[t.Platform] = append(groups[t.Platform], t)
		}
	}
	figures := map[string]submission.Figures{}
	for platform, group := range groups {
		figures[platform] = figuresOf(predicted, goldOf(predicted.Task, group))
	}
	return figures
}

func mistakes(predicted submission.Probabilities, threads []thread.Thread, reasons map[string][]thread.Reason) (wrong []report.Mistake, outcomes []report.Outcome) {
	labels, gold := predicted.Labels(), goldOf(predicted.Task, threads)
	judge := func(id, text string) {
		if gold[id] == "" {
			return
		}
		p := predicted.Items[id].P
		confidence := slices.Max(p)
		if class := slices.Index(predicted.Classes, labels[id]); class >= 0 {
			confidence = p[class]
		}
		outcomes = append(outcomes, report.Outcome{Confidence: confidence, Right: labels[id] == gold[id]})
		if labels[id] != gold[id] {
			wrong = append(wrong, report.Mistake{ID: id, Text: text, Gold: gold[id], Predicted: labels[id], Confidence: confidence, Reasons: spellReasons(reasons[id])})
		}
	}
	for _, t := range threads {
		if predicted.Task != TaskA {
			judge(t.ID, t.Source().Text)
			continue
		}
		for _, post := range t.Posts {
			judge(post.ID, post.Text)
		}
	}
	return wrong, outcomes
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
