//go:build libtorch

package main

import (
	"slices"

	"hearsay/corpus"
	"hearsay/internal/dataset/overlap"
	"hearsay/models/linear"
	"hearsay/models/verdict"
	"hearsay/submission"
	"hearsay/thread"
)

// check scores the held-out threads of its splits together.
type check struct {
	name   string
	splits []split
}

type split struct{ train, held []thread.Thread }

// newSplit trains on safe threads, and on the others that do not tell of the held-out ones.
func newSplit(held, safe, others []thread.Thread) split {
	kept, _ := overlap.Remove(others, held)
	return split{slices.Concat(safe, kept), held}
}

func divide(threads []thread.Thread, chosen func(i int) bool) (in, out []thread.Thread) {
	for i, t := range threads {
		if chosen(i) {
			in = append(in, t)
		} else {
			out = append(out, t)
		}
	}
	return in, out
}

func newChecks(own, extra []thread.Thread, foldOf []int) []check {
	folds := check{name: "event folds"}
	for fold := range slices.Max(foldOf) + 1 {
		held, rest := divide(own, func(i int) bool { return foldOf[i] == fold })
		folds.splits = append(folds.splits, newSplit(held, rest, extra))
	}
	pheme, notPHEME := divide(extra, func(i int) bool { return extra[i].Corpus == corpus.PHEME })
	reddit, twitter := divide(own, func(i int) bool { return own[i].Platform == "reddit" })
	checks := []check{
		folds,
		{"RumourEval held out", []split{newSplit(own, nil, extra)}},
		{"PHEME held out", []split{newSplit(pheme, nil, slices.Concat(own, notPHEME))}},
		{"Reddit", []split{newSplit(reddit, twitter, extra)}},
	}
	return slices.DeleteFunc(checks, func(c check) bool { return len(c.splits[0].held) == 0 })
}

func (c check) score(known examples, options verdict.Options) (*submission.Figures, error) {
	key, answer := submission.Key{B: map[string]string{}}, submission.Answer{B: map[string]submission.Verdict{}}
	for _, s := range c.splits {
		model, err := verdict.Fit(linear.Map(s.train, known.of), options)
		if err != nil {
			return nil, err
		}
		for _, t := range s.held {
			key.B[t.ID], answer.B[t.ID] = t.Label, submission.VerdictOf(thread.Veracities, model.Predict(known.of(t)))
		}
	}
	scores, err := submission.Score(key, answer, nil)
	return scores.B, err
}
