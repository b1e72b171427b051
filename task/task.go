// Package task says what is predicted: a label for each post or for each thread, its
// classes, and how answers are scored. Other packages ask a task, and never compare its name.
package task

import (
	"fmt"
	"slices"
	"strings"

	"hearsay/thread"
)

// Task is one thing to predict.
type Task struct {
	Name string
	// Posts is set where each post gets a label, and not each thread.
	Posts bool
	// Classes gives the order of probabilities. It is nil where they come from the data; see ClassesIn.
	Classes []string
	// Verdicts is set where an answer is true or false with a confidence, and unverified below 0.5.
	Verdicts bool
	// Official is set where RumourEval 2019 gives the form of an answer, and its scorer.
	Official bool
	// Blank is the class of a post with no text; empty leaves such a post to the model.
	Blank string
	// Own is set where the classes are the user's.
	Own bool
}

// The tasks with their usual classes.
var (
	// A is the stance of each post.
	A = Task{Name: "A", Posts: true, Classes: thread.Stances, Official: true, Blank: thread.Comment}
	// B is whether a thread's rumour is true, false or unverified.
	B = Task{Name: "B", Classes: thread.Veracities, Verdicts: true, Official: true}
	// Rumour is rumour detection, on Twitter15/16 and PHEME.
	Rumour = Task{Name: "rumour"}

	// All lists them.
	All = []Task{A, B, Rumour}
)

// ThreadLabels are all that the research corpora give a thread.
var ThreadLabels = []string{thread.NonRumour, thread.Rumour, thread.False, thread.True, thread.Unverified}

var settled = []string{thread.True, thread.False}

// Names lists the names of all tasks.
func Names() []string {
	names := make([]string, len(All))
	for i, t := range All {
		names[i] = t.Name
	}
	return names
}

// Named returns the task of a name, in any letter case.
func Named(name string) (Task, error) {
	for _, t := range All {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
	}
	return Task{}, fmt.Errorf("task %q: want A, B or rumour", name)
}

// Of returns the task of a model or of predictions, from the name and the classes that they store.
// An unknown name is a task that labels threads.
func Of(name string, classes []string) Task {
	t, err := Named(name)
	if err != nil {
		t = Task{Name: name}
	}
	return t.WithClasses(classes)
}

// WithClasses returns the task with these classes, in this order. None changes nothing.
func (t Task) WithClasses(classes []string) Task {
	switch {
	case len(classes) == 0:
		return t
	case t.Classes == nil:
		t.Own = !within(classes, ThreadLabels)
	case !sameSet(classes, t.Classes) && (!t.Verdicts || !sameSet(classes, settled)):
		t = Task{Name: t.Name, Posts: t.Posts, Own: true}
	}
	t.Classes = classes
	return t
}

// WithLabels is WithClasses for classes that a user names: the usual ones keep their usual order.
func (t Task) WithLabels(labels []string) Task {
	if sameSet(labels, t.Classes) {
		return t
	}
	return t.WithClasses(labels)
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(class string) bool { return !slices.Contains(all, class) })
}

func sameSet(a, b []string) bool { return within(a, b) && within(b, a) }

// Is reports whether two tasks are the same but for their classes.
func (t Task) Is(other Task) bool { return t.Name == other.Name }

// Settled returns a task of verdicts that is learnt from true and false alone.
func (t Task) Settled() Task {
	if t.Verdicts {
		t.Classes = settled
	}
	return t
}

// Unit names what gets a label.
func (t Task) Unit() string {
	if t.Posts {
		return "post"
	}
	return "thread"
}
