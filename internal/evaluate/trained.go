package evaluate

import (
	"fmt"

	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// TrainedOn counts the labelled threads that the model learnt from.
type TrainedOn struct {
	Threads int `json:"threads"`
	Of      int `json:"of"`
	// Figures are of these threads. They are absent where there are none, or no others.
	Figures *submission.Figures `json:"figures,omitempty"`
}

// setApart takes out the threads that the model learnt from, unless no other has a label.
func (r Request) setApart(
	threads []thread.Thread, readings []thread.Reading,
) ([]thread.Thread, []thread.Reading, *TrainedOn) {
	if r.Model.Trained == nil {
		return threads, readings, nil
	}
	var fresh, known struct {
		threads  []thread.Thread
		readings []thread.Reading
	}
	trained, scored := &TrainedOn{}, task.Of(r.Task.Name, r.Map.classes(r.Task.Classes))
	for i, t := range threads {
		part := &fresh
		if r.Model.Trained.Has(t) {
			part = &known
		}
		part.threads, part.readings = append(part.threads, t), append(part.readings, readings[i])
		if scored.Labelled(t) {
			if trained.Of++; part == &known {
				trained.Threads++
			}
		}
	}
	if trained.Threads == trained.Of {
		return threads, readings, trained
	}
	if trained.Threads > 0 {
		trained.Figures = new(r.probabilities(known.threads, known.readings).Figures(scored.Gold(known.threads)))
	}
	return fresh.threads, fresh.readings, trained
}

// qualifier ends the title of the figures.
func (t *TrainedOn) qualifier() string {
	switch {
	case t == nil || t.Threads == 0:
		return ""
	case t.Threads == t.Of:
		return ", which it was trained on"
	}
	return fmt.Sprintf(", without the %d threads that it was trained on", t.Threads)
}

func (t *TrainedOn) sentence() string {
	switch {
	case t == nil:
		return "This model keeps no record of its training threads. If the data has some, they flatter it."
	case t.Threads == 0:
		return fmt.Sprintf("The model was trained on none of these %d threads.", t.Of)
	case t.Threads == t.Of:
		return fmt.Sprintf("The model was trained on all %d of these threads, so the figures flatter it.", t.Of)
	}
	return fmt.Sprintf("The model was trained on %d of these %d threads, and the figures are of the other %d. "+
		"On those that it was trained on, it has %s.", t.Threads, t.Of, t.Of-t.Threads, SpellFigures(*t.Figures))
}

// Warning is empty where all threads were new to the model.
func (t *TrainedOn) Warning() string {
	if t != nil && t.Threads == 0 {
		return ""
	}
	return t.sentence()
}
