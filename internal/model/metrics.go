package model

import (
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/thread"
)

// FoldsSplit stands beside dev and test for the held-out predictions of all folds.
const FoldsSplit = "folds"

// Splits lists what a run can score, in the order of its report.
var Splits = []string{FoldsSplit, thread.Dev, thread.Test}

// Scores holds the figures of each split that has labels and was predicted.
type Scores struct {
	Dev   *submission.Figures `json:"dev,omitempty"`
	Test  *submission.Figures `json:"test,omitempty"`
	Folds *submission.Figures `json:"folds,omitempty"` // over all held-out predictions together
}

// Metrics is a run's metrics.json.
type Metrics struct {
	Task string `json:"task"`
	Scores
	// FoldKind is event, random or file.
	FoldKind string `json:"fold_kind,omitempty"`
	// Floors are the figures of "bag" and, for B, of "always_true".
	Floors    map[string]Scores `json:"floors,omitempty"`
	Stages    []StageMetrics    `json:"stages,omitempty"`
	Early     *Early            `json:"early,omitempty"`
	Expansion []ExpandedClass   `json:"expansion,omitempty"`
	From      *Origin           `json:"from,omitempty"`
	// PeakMemory is the most that the finishing process held at once, in MiB.
	PeakMemory int `json:"peak_memory_mib,omitempty"`
}

// StageMetrics is one fold, or the final model.
type StageMetrics struct {
	Name     string    `json:"name"`
	Accuracy *float64  `json:"accuracy,omitempty"` // on its held-out fold
	MacroF1  *float64  `json:"macro_f1,omitempty"`
	Seconds  float64   `json:"seconds"`
	Curves   [][]Epoch `json:"curves,omitempty"` // one a member
}

// Early is the accuracy on threads that are cut short.
type Early struct {
	ByPosts   []EarlyPoint `json:"by_posts"`
	ByMinutes []EarlyPoint `json:"by_minutes"`
}

// EarlyPoint is the accuracy with at most so many posts or minutes.
type EarlyPoint struct {
	Limit    int     `json:"limit"`
	Accuracy float64 `json:"accuracy"`
}

// Origin is the model that a run went on from, and what the run changed.
type Origin struct {
	Model string `json:"model"`
	// Before are its figures on the run's own splits.
	Before Scores `json:"before"`
	// The figures on the model-written checks show what was forgotten.
	ChecksBefore *submission.Figures `json:"checks_before,omitempty"`
	ChecksAfter  *submission.Figures `json:"checks_after,omitempty"`
}

// ReadMetrics returns the figures of a finished run.
func ReadMetrics(run rundir.Dir) (metrics Metrics, err error) {
	if err := rundir.ReadJSON(run, rundir.MetricsFile, &metrics); err != nil {
		return metrics, err
	}
	return metrics, run.Verify(rundir.MetricsFile)
}

// Of returns the figures of a split; nil if it has none.
func (s Scores) Of(split string) *submission.Figures {
	return map[string]*submission.Figures{thread.Dev: s.Dev, thread.Test: s.Test, FoldsSplit: s.Folds}[split]
}

// Set records the figures of a split.
func (s *Scores) Set(split string, figures submission.Figures) {
	switch split {
	case thread.Dev:
		s.Dev = &figures
	case thread.Test:
		s.Test = &figures
	default:
		s.Folds = &figures
	}
}

// Headline returns the figures that say most about new threads, and their split; nil if there are none.
func (m Metrics) Headline() (*submission.Figures, string) {
	for _, split := range Splits {
		if figures := m.Of(split); figures != nil {
			return figures, split
		}
	}
	return nil, ""
}

// ExpandedClass is one row of BLCU_NLP's table 1. Shares are of all classes together.
type ExpandedClass struct {
	Class         string  `json:"class"`
	Original      int     `json:"original"`
	OriginalShare float64 `json:"original_share"`
	Added         int     `json:"added"`
	Sum           int     `json:"sum"`
	SumShare      float64 `json:"sum_share"`
}
