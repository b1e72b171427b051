package evaluate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/task"
)

// RunComparison sets two runs side by side on one split.
type RunComparison struct {
	submission.Comparison
	Split string `json:"split"`
}

// CompareRuns compares two finished runs. With no split named, it takes the first that both have scored.
func CompareRuns(first, second rundir.Dir, split string) (c RunComparison, err error) {
	for _, run := range []rundir.Dir{first, second} {
		if !run.Has(rundir.RecordFile) {
			return c, fmt.Errorf("%s is not a finished run: give two runs, or a key and two answers", run.Name)
		}
	}
	ours, theirs := scoredSplits(first), scoredSplits(second)
	shared := slices.IndexFunc(ours, func(s string) bool {
		return slices.Contains(theirs, s) && (split == "" || strings.EqualFold(s, split))
	})
	if shared < 0 {
		return c, fmt.Errorf("the runs have no scored split %s: %s has %q, and %s has %q",
			strings.TrimSpace(split+" in common"), first.Name, ours, second.Name, theirs)
	}
	c.Split = ours[shared]
	if c.Comparison, err = compareSplit(first, second, c.Split); err != nil {
		return c, fmt.Errorf("%s and %s on %s: %w", first.Name, second.Name, c.Split, err)
	}
	return c, nil
}

func scoredSplits(run rundir.Dir) []string {
	return slices.DeleteFunc(slices.Clone(model.Splits), func(split string) bool {
		return !run.Has(rundir.KeyFile(split))
	})
}

func compareSplit(first, second rundir.Dir, split string) (c submission.Comparison, err error) {
	var keys, answers [2]LabelFile
	for i, run := range []rundir.Dir{first, second} {
		if err := run.Verify(rundir.KeyFile(split), rundir.AnswerFile(split)); err != nil {
			return c, err
		}
		if err := rundir.ReadJSON(run, rundir.KeyFile(split), &keys[i]); err != nil {
			return c, err
		}
		if keys[i].Rumour != nil {
			if err := rundir.ReadJSON(run, rundir.AnswerFile(split), &answers[i]); err != nil {
				return c, err
			}
		}
	}
	a, b := keys[0], keys[1]
	for i, pair := range [][2]map[string]string{{a.A, b.A}, {a.B, b.B}, {a.Rumour, b.Rumour}} {
		if pair[0] != nil && pair[1] != nil && !maps.Equal(pair[0], pair[1]) {
			return c, fmt.Errorf("they were scored on different %ss or labels; give both runs the same data and split",
				task.All[i].Unit())
		}
	}
	if a.Rumour != nil && b.Rumour != nil {
		c.Rumour, err = submission.CompareThreads(a.Rumour, answers[0].Rumour, answers[1].Rumour)
		return c, err
	}
	if a.Rumour != nil || b.Rumour != nil {
		return c, submission.ErrOtherSubtasks
	}
	return compareAnswers(first, second, split)
}

func compareAnswers(first, second rundir.Dir, split string) (c submission.Comparison, err error) {
	var answers [2]submission.Answer
	for i, run := range []rundir.Dir{first, second} {
		if answers[i], err = submission.ReadAnswer(run.Path(rundir.AnswerFile(split))); err != nil {
			return c, err
		}
	}
	if min(len(answers[0].A), len(answers[1].A)) == 0 && min(len(answers[0].B), len(answers[1].B)) == 0 {
		return c, submission.ErrOtherSubtasks
	}
	key, err := submission.ReadKey(first.Path(rundir.KeyFile(split)), answers[0].Classes)
	if err != nil {
		return c, err
	}
	return submission.Compare(key, answers[0], answers[1], ThreadsBeside(first.Path(rundir.AnswerFile(split))))
}
