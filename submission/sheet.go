package submission

import (
	"math"
	"slices"

	"hearsay/thread"
)

// The units that a bootstrap resamples.
const (
	byThread = "thread"
	byPost   = "post"
)

// unanswered stands for the predicted class of a missing id.
const unanswered = -1

// mark is the outcome for one gold label.
type mark struct {
	gold, predicted int // indexes of classes
	right           bool
	squaredError    float64
}

// sheet holds the marks of one answer, grouped into the units that are
// resampled. The order depends on the key alone, so two sheets pair up.
type sheet struct {
	classes []string
	units   [][]mark
	unit    string
	hasRMSE bool
}

func markLabels(classes []string, gold, predicted, threadOf map[string]string) *sheet {
	s := &sheet{classes: classes, unit: byPost}
	groups := map[string][]mark{}
	for _, id := range sortedIDs(gold) {
		m := mark{gold: slices.Index(classes, gold[id]), predicted: unanswered}
		if label, found := predicted[id]; found {
			m.predicted, m.right = slices.Index(classes, label), label == gold[id]
		}
		group := id
		if threadID := threadOf[id]; threadID != "" {
			group, s.unit = threadID, byThread
		}
		groups[group] = append(groups[group], m)
	}
	for _, group := range sortedIDs(groups) {
		s.units = append(s.units, groups[group])
	}
	return s
}

func markThreads(classes []string, gold map[string]string, verdicts map[string]Verdict) *sheet {
	labels := make(map[string]string, len(verdicts))
	for id, verdict := range verdicts {
		labels[id] = verdict.Label
	}
	s := markLabels(classes, gold, labels, nil)
	s.unit = byThread
	return s
}

// markVerdicts follows the official scorer, which applies the 0.5 rule to
// macro-F1 alone: accuracy and RMSE take the label as it was submitted.
func markVerdicts(gold map[string]string, verdicts map[string]Verdict) *sheet {
	s := &sheet{classes: thread.Veracities, unit: byThread, hasRMSE: true}
	for _, id := range sortedIDs(gold) {
		m := mark{gold: slices.Index(s.classes, gold[id]), predicted: unanswered}
		if verdict, found := verdicts[id]; found {
			m.predicted = slices.Index(s.classes, verdict.Reads())
			miss := 1.0
			switch gold[id] {
			case thread.Unverified:
				miss = verdict.Confidence
			case verdict.Label:
				m.right, miss = true, 1-verdict.Confidence
			}
			m.squaredError = miss * miss
		}
		s.units = append(s.units, []mark{m})
	}
	return s
}

// tally sums marks.
type tally struct {
	confusion              [][]int
	count, answered, right int
	squaredError           float64
}

// tally sums the drawn units, each as often as it is drawn.
func (s *sheet) tally(drawn []int) tally {
	t := tally{confusion: make([][]int, len(s.classes))}
	for class := range t.confusion {
		t.confusion[class] = make([]int, len(s.classes))
	}
	for _, unit := range drawn {
		for _, m := range s.units[unit] {
			t.count++
			if m.predicted == unanswered {
				continue
			}
			t.answered++
			t.confusion[m.gold][m.predicted]++
			t.squaredError += m.squaredError
			if m.right {
				t.right++
			}
		}
	}
	return t
}

func (s *sheet) total() tally {
	all := make([]int, len(s.units))
	for unit := range all {
		all[unit] = unit
	}
	return s.tally(all)
}

func (s *sheet) figures() Figures {
	t := s.total()
	figures := Figures{
		Accuracy: t.accuracy(), MacroF1: t.macroF1(),
		Count: t.count, Missing: t.count - t.answered,
		Confusion: t.confusion, Intervals: s.intervals(),
	}
	if s.hasRMSE {
		figures.RMSE = new(t.rmse())
	}
	for class, label := range s.classes {
		hits, gold, predicted := t.counts(class)
		figures.Classes = append(figures.Classes, ClassFigures{
			Label: label, Support: gold,
			Precision: ratio(hits, predicted), Recall: ratio(hits, gold), F1: ratio(2*hits, gold+predicted),
		})
	}
	return figures
}

func (t tally) counts(class int) (hits, gold, predicted int) {
	for other := range t.confusion {
		gold += t.confusion[class][other]
		predicted += t.confusion[other][class]
	}
	return t.confusion[class][class], gold, predicted
}

func (t tally) accuracy() float64 { return ratio(t.right, t.count) }

func (t tally) rmse() float64 { return math.Sqrt(t.squaredError / float64(t.answered)) }

// macroF1 averages over the classes that occur, in the gold or the predictions.
func (t tally) macroF1() float64 {
	sum, occurring := 0.0, 0
	for class := range t.confusion {
		if hits, gold, predicted := t.counts(class); gold+predicted > 0 {
			sum += ratio(2*hits, gold+predicted)
			occurring++
		}
	}
	return sum / float64(max(occurring, 1))
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
