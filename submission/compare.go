package submission

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Comparison holds the differences in each subtask that both answers cover.
type Comparison struct {
	A *Differences `json:"a,omitempty"`
	B *Differences `json:"b,omitempty"`
	// Rumour is for rumour detection; see CompareThreads.
	Rumour *Differences `json:"rumour,omitempty"`
}

// ErrOtherSubtasks is the error for two answers that have no subtask in common.
var ErrOtherSubtasks = errors.New("the two answers are for different subtasks")

// Differences sets the figures of two answers side by side.
type Differences struct {
	Accuracy      Difference  `json:"accuracy"`
	MacroF1       Difference  `json:"macro_f1"`
	RMSE          *Difference `json:"rmse,omitempty"`
	Count         int         `json:"count"`
	MissingFirst  int         `json:"missing_first"`
	MissingSecond int         `json:"missing_second"`
	Unit          string      `json:"unit"` // what was resampled: "thread" or "post"
	Resamples     int         `json:"resamples"`
}

// Difference is one figure of two answers.
type Difference struct {
	First      float64  `json:"first"`
	Second     float64  `json:"second"`
	Difference float64  `json:"difference"` // Second minus First
	Interval   Interval `json:"interval"`
}

// Clear reports whether the difference's interval leaves out zero.
func (d Difference) Clear() bool { return d.Interval.Low > 0 || d.Interval.High < 0 }

// Compare scores two answers on the same resamples of one key, so that what
// makes a thread hard for both cancels out. threadOf is as in Score.
// Answers that cover different ids of the key are refused.
func Compare(key Key, first, second Answer, threadOf map[string]string) (Comparison, error) {
	firstA, firstB, err := markAnswer(key, first, threadOf)
	if err != nil {
		return Comparison{}, fmt.Errorf("first answer: %w", err)
	}
	secondA, secondB, err := markAnswer(key, second, threadOf)
	if err != nil {
		return Comparison{}, fmt.Errorf("second answer: %w", err)
	}
	var comparison Comparison
	if comparison.A, err = differences(firstA, secondA); err != nil {
		return Comparison{}, fmt.Errorf("subtask A: %w", err)
	}
	if comparison.B, err = differences(firstB, secondB); err != nil {
		return Comparison{}, fmt.Errorf("subtask B: %w", err)
	}
	if comparison.A == nil && comparison.B == nil {
		return Comparison{}, ErrOtherSubtasks
	}
	return comparison, nil
}

// CompareThreads is Compare for labels of threads that have no official form.
func CompareThreads(gold, first, second map[string]string) (*Differences, error) {
	var classes []string
	for _, labels := range []map[string]string{gold, first, second} {
		classes = slices.AppendSeq(classes, maps.Values(labels))
	}
	slices.Sort(classes)
	classes = slices.Compact(classes)
	sheets := []*sheet{markLabels(classes, gold, first, nil), markLabels(classes, gold, second, nil)}
	sheets[0].unit, sheets[1].unit = byThread, byThread
	return differences(sheets[0], sheets[1])
}

// answeredByOne counts the ids of the key that one of two sheets answers, and the other does not.
func answeredByOne(first, second *sheet) (count int) {
	for u, unit := range first.units {
		for i, m := range unit {
			if (m.predicted == unanswered) != (second.units[u][i].predicted == unanswered) {
				count++
			}
		}
	}
	return count
}

// differences returns nil where an answer does not cover the subtask.
func differences(first, second *sheet) (*Differences, error) {
	if first == nil || second == nil {
		return nil, nil
	}
	if len(first.units) < 2 {
		return nil, fmt.Errorf("the key has only one %s, which is too few to compare on", first.unit)
	}
	firstTotal, secondTotal := first.total(), second.total()
	if answeredByOne(first, second) > 0 {
		return nil, fmt.Errorf("the answers cover different ids (%d and %d of the key's %d), so they cannot be compared",
			firstTotal.answered, secondTotal.answered, firstTotal.count)
	}
	firstDraws, secondDraws := first.resample(), second.resample()
	of := func(figure metric) Difference {
		var values []float64
		for i := range firstDraws {
			if firstDraws[i].answered > 0 && secondDraws[i].answered > 0 {
				values = append(values, figure(secondDraws[i])-figure(firstDraws[i]))
			}
		}
		before, after := figure(firstTotal), figure(secondTotal)
		return Difference{First: before, Second: after, Difference: after - before, Interval: central(values)}
	}
	result := &Differences{
		Accuracy: of(tally.accuracy), MacroF1: of(tally.macroF1),
		Count: firstTotal.count, Unit: first.unit, Resamples: resamples,
		MissingFirst: firstTotal.count - firstTotal.answered, MissingSecond: secondTotal.count - secondTotal.answered,
	}
	if first.hasRMSE {
		result.RMSE = new(of(tally.rmse))
	}
	return result, nil
}
