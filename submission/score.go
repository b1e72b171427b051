package submission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hearsay/thread"
)

// Scores holds the figures of each subtask that both key and answer cover.
type Scores struct {
	A *Figures `json:"a,omitempty"`
	B *Figures `json:"b,omitempty"`
}

// Figures says how well one set of predictions matches the gold labels.
type Figures struct {
	Accuracy float64  `json:"accuracy"`
	MacroF1  float64  `json:"macro_f1"`
	RMSE     *float64 `json:"rmse,omitempty"` // subtask B only
	// Count is the number of gold labels. The Missing ones among them have no
	// prediction: they are wrong in Accuracy and left out of everything else.
	Count   int            `json:"count"`
	Missing int            `json:"missing"`
	Classes []ClassFigures `json:"classes"`
	// Confusion is indexed by gold, then predicted class, in the order of Classes.
	Confusion [][]int `json:"confusion"`
	// Intervals is nil where there are fewer than two units to resample.
	Intervals *Intervals `json:"intervals,omitempty"`
}

// ClassFigures are the figures of one class. An undefined one is 0.
type ClassFigures struct {
	Label     string  `json:"label"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
}

// Score gives the organisers' figures for an answer. threadOf maps a post id
// to its thread id, so that intervals resample whole threads; where it is nil,
// they resample posts.
func Score(key Key, answer Answer, threadOf map[string]string) (Scores, error) {
	a, b, err := markAnswer(key, answer, threadOf)
	if err != nil {
		return Scores{}, err
	}
	var scores Scores
	if a != nil {
		scores.A = new(a.figures())
	}
	if b != nil {
		scores.B = new(b.figures())
	}
	return scores, nil
}

// Classify scores plain labels, over the classes that occur. threadOf is as in
// Score; where the ids are those of threads, map each to itself.
func Classify(gold, predicted, threadOf map[string]string) Figures {
	seen := map[string]bool{}
	for id, label := range gold {
		seen[label] = true
		if guess, found := predicted[id]; found {
			seen[guess] = true
		}
	}
	usual := slices.Concat(thread.Stances, thread.Veracities, []string{thread.Rumour, thread.NonRumour})
	classes := sortedIDs(seen)
	slices.SortStableFunc(classes, func(a, b string) int {
		return cmp.Compare(uint(slices.Index(usual, a)), uint(slices.Index(usual, b))) // unsigned, -1 comes last
	})
	return markLabels(classes, gold, predicted, threadOf).figures()
}

// markAnswer returns a sheet for each subtask that both key and answer cover.
func markAnswer(key Key, answer Answer, threadOf map[string]string) (a, b *sheet, err error) {
	own := key.or(answer.Classes)
	key.Classes, answer.Classes = own, own
	if err := key.check(); err != nil {
		return nil, nil, fmt.Errorf("in the key: %w", err)
	}
	if err := answer.check(); err != nil {
		return nil, nil, err
	}
	if len(key.A) > 0 && len(answer.A) > 0 {
		if err := checkOverlap("A", key.A, answer.A); err != nil {
			return nil, nil, err
		}
		a = markLabels(own.or(usualClasses).PostClasses, key.A, answer.A, threadOf)
	}
	if len(key.B) > 0 && len(answer.B) > 0 {
		if err := checkOverlap("B", key.B, answer.B); err != nil {
			return nil, nil, err
		}
		if own.ThreadClasses == nil {
			b = markVerdicts(key.B, answer.B)
		} else {
			b = markThreads(own.ThreadClasses, key.B, answer.B)
		}
	}
	switch {
	case len(answer.A)+len(answer.B) == 0:
		err = errors.New("the answer is empty")
	case a == nil && b == nil:
		err = errors.New("the key has no labels for the subtask that the answer covers")
	}
	return a, b, err
}

func checkOverlap[V any](subtask string, gold map[string]string, answered map[string]V) error {
	for id := range answered {
		if _, found := gold[id]; found {
			return nil
		}
	}
	return fmt.Errorf(
		"subtask %s: the key (%d ids) and the answer (%d) have no id in common: is the key for another split?", subtask,
		len(gold), len(answered),
	)
}
