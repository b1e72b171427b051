//go:build libtorch

package models

import (
	"slices"

	"hearsay/chain"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/torch"
	"hearsay/thread"
)

func classesLesson(l learner.Lesson) []float32 { return l.Classes }

func basisLesson(l learner.Lesson) []float32 { return l.Basis }

func claimLesson(l learner.Lesson) []float32 { return l.Claim }

// answers are what one head should say, for the targets where that is known.
type answers struct {
	rows    []int
	classes []int     // a label for each row,
	shares  []float32 // or else its probabilities
}

// answersFor takes a target's label from classOf, where -1 is none, unless the training has lessons.
func (t *trainer) answersFor(
	targets []chain.Target, classOf func(chain.Target) int, part func(learner.Lesson) []float32,
) (a answers) {
	for i, target := range targets {
		if shares := part(t.Lessons[target.ID]); shares != nil {
			a.rows, a.shares = append(a.rows, i), append(a.shares, shares...)
		} else if class := classOf(target); class >= 0 && t.Lessons == nil {
			a.rows, a.classes = append(a.rows, i), append(a.classes, class)
		}
	}
	return a
}

// smoothed spreads a share of each label over all the classes. A lesson stays as it is.
func (a answers) smoothed(share float64, classes int) answers {
	if share == 0 {
		return a
	}
	for _, class := range a.classes {
		row := slices.Repeat([]float32{float32(share) / float32(classes)}, classes)
		row[class] += float32(1 - share)
		a.shares = append(a.shares, row...)
	}
	return a
}

// loss sums the cross-entropy over the rows, with a weight for each class.
func (a answers) loss(s *torch.Scope, logits torch.Tensor, weights []float32) torch.Tensor {
	if len(a.rows) < logits.Size(0) {
		logits = s.Rows(logits, a.rows)
	}
	if a.shares == nil {
		return s.CrossEntropy(logits, a.classes, s.Floats(weights, len(weights)))
	}
	return s.SoftCrossEntropy(logits, s.Floats(a.shares, len(a.rows), len(weights)), s.Floats(weights, len(weights)))
}

// basisOf and claimOf give a target's class in a further head, or -1 where it has none.
func basisOf(target chain.Target) int { return slices.Index(thread.Bases, target.Basis) }

func claimOf(target chain.Target) int { return learner.ClaimClass(target.Claim) }
