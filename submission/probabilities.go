package submission

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hearsay/task"
	"hearsay/thread"
)

// Probabilities is what a model predicts, before any post-processing.
type Probabilities struct {
	Task    string          `json:"task"` // "A", "B" or "rumour"
	Classes []string        `json:"classes"`
	Items   map[string]Item `json:"items"` // by post id for A, otherwise by thread id
}

// Item is the prediction for one post or thread.
type Item struct {
	Thread string    `json:"thread"`
	P      []float64 `json:"p"` // in the order of Classes
	Blank  bool      `json:"blank,omitempty"`
	// Basis, in the order of thread.Bases, is for a reply and Claim for a source, from a model that gives them.
	Basis []float64 `json:"basis,omitempty"`
	Claim *float64  `json:"claim,omitempty"`
}

// TaskOf returns what was predicted.
func (p Probabilities) TaskOf() task.Task { return task.Of(p.Task, p.Classes) }

// Labels returns each item's likeliest class, the first of equals. In subtask
// A a blank post is a comment; in B the label is what the verdict Reads.
func (p Probabilities) Labels() map[string]string {
	labels, t := make(map[string]string, len(p.Items)), p.TaskOf()
	for id, item := range p.Items {
		switch {
		case t.Blank != "" && item.Blank:
			labels[id] = t.Blank
		case t.Verdicts:
			labels[id] = VerdictOf(p.Classes, item.P).Reads()
		default:
			labels[id] = p.Classes[floats.MaxIdx(item.P)]
		}
	}
	return labels
}

// Answer returns the submission for subtask A or B, or for the user's own classes. It is
// empty for rumour detection, which has no official form: score its Labels with Classify.
func (p Probabilities) Answer() Answer {
	t := p.TaskOf()
	answer := Answer{Classes: ClassesOf(t)}
	switch {
	case t.Posts:
		answer.A = p.Labels()
	case t.Verdicts || t.Own:
		answer.B = make(map[string]Verdict, len(p.Items))
		for id, item := range p.Items {
			if answer.B[id] = VerdictOf(p.Classes, item.P); t.Own {
				answer.B[id] = Verdict{p.Classes[floats.MaxIdx(item.P)], min(1, floats.Max(item.P))}
			}
		}
	}
	return answer
}

// ClassesOf returns what the files of a task declare.
func ClassesOf(t task.Task) (c Classes) {
	if t.Own && t.Posts {
		c.PostClasses = t.Classes
	} else if t.Own {
		c.ThreadClasses = t.Classes
	}
	return c
}

// Figures scores the predictions against gold labels, by the official rules where the task has them.
func (p Probabilities) Figures(gold map[string]string) Figures {
	key := Key{B: gold}
	if p.TaskOf().Posts {
		key = Key{A: gold}
	}
	scores, err := Score(key, p.Answer(), p.Threads())
	if err != nil { // no official form, or no id in common
		return Classify(gold, p.Labels(), p.Threads())
	}
	return *cmp.Or(scores.A, scores.B)
}

// Threads returns the thread of each item.
func (p Probabilities) Threads() map[string]string {
	threadOf := make(map[string]string, len(p.Items))
	for id, item := range p.Items {
		threadOf[id] = item.Thread
	}
	return threadOf
}

// VerdictOf answers with the likelier of true and false, since the literal
// label unverified costs a full point of squared error whenever it is wrong.
// The confidence is that label's share against unverified, or, for a model
// without that class, the margin between true and false.
func VerdictOf(classes []string, p []float64) Verdict {
	of := func(class string) float64 {
		if i := slices.Index(classes, class); i >= 0 {
			return p[i]
		}
		return 0
	}
	verdict := Verdict{Label: thread.True}
	if of(thread.False) > of(thread.True) {
		verdict.Label = thread.False
	}
	if !slices.Contains(classes, thread.Unverified) {
		verdict.Confidence = math.Abs(of(thread.True) - of(thread.False))
	} else if leaning := of(verdict.Label); leaning != 0 {
		verdict.Confidence = leaning / (leaning + of(thread.Unverified))
	}
	return verdict
}

// Average returns the mean of runs that predict the same items. Its errors
// number the runs from 1.
func Average(runs ...Probabilities) (Probabilities, error) {
	if len(runs) == 0 {
		return Probabilities{}, errors.New("there are no runs to average")
	}
	first := runs[0]
	for i, run := range runs {
		if err := run.checkAgainst(first); err != nil {
			return Probabilities{}, fmt.Errorf("run %d %w", i+1, err)
		}
	}
	mean := Probabilities{
		Task: first.Task, Classes: slices.Clone(first.Classes), Items: make(map[string]Item, len(first.Items)),
	}
	for id, item := range first.Items {
		item.P = make([]float64, len(first.Classes))
		for _, run := range runs {
			floats.Add(item.P, run.Items[id].P)
		}
		for class := range item.P {
			item.P[class] /= float64(len(runs))
		}
		mean.Items[id] = item
	}
	return mean, nil
}

func (p Probabilities) checkAgainst(first Probabilities) error {
	switch {
	case p.Task != first.Task:
		return fmt.Errorf("is for task %q, and run 1 for %q", p.Task, first.Task)
	case len(p.Classes) == 0:
		return errors.New("names no classes")
	case !slices.Equal(p.Classes, first.Classes):
		return fmt.Errorf("has the classes %q, and run 1 has %q", p.Classes, first.Classes)
	}
	for _, id := range sortedIDs(first.Items) {
		if _, found := p.Items[id]; !found {
			return fmt.Errorf("lacks the id %q, which run 1 has", id)
		}
	}
	for _, id := range sortedIDs(p.Items) {
		if _, found := first.Items[id]; !found {
			return fmt.Errorf("has the id %q, which run 1 lacks", id)
		}
		values := p.Items[id].P
		if len(values) != len(p.Classes) || slices.ContainsFunc(values, func(v float64) bool { return !isProbability(v) }) {
			return fmt.Errorf("has %v for the id %q, where %d probabilities belong", values, id, len(p.Classes))
		}
	}
	return nil
}
