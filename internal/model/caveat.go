package model

import (
	"fmt"

	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// Caveat tells readers what a verdict is worth, by the figures of the runs behind it.
func Caveat(runs ...Metrics) string {
	text := "A verdict is a reading of the crowd, not a fact check."
	for _, m := range runs {
		figures, _ := m.Headline()
		switch t := task.Of(m.Task, nil); {
		case figures == nil && t.Posts:
			text += " Stances of this model were not measured."
		case figures == nil:
			text += " Verdicts of this model were not measured."
		case t.Posts:
			text += fmt.Sprintf(" Its stance matched the given label on %.0f%% of %d posts that it had not seen.",
				100*figures.Accuracy, figures.Count)
		case figures.RMSE != nil:
			text += " " + spellRecord(*figures)
		default:
			text += fmt.Sprintf(" It was right on %.0f%% of %d threads that it had not seen.",
				100*figures.Accuracy, figures.Count)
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
