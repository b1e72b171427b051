package results

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hearsay/internal/atomicfile"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/thread"
)

// scoredSplit is one task's predictions for a split, and its gold labels where it has any.
type scoredSplit struct {
	predicted submission.Probabilities
	gold      map[string]string
}

// Write fills dir with all that a finished run holds beside its model.
func (r Run) Write(dir string) error {
	for _, split := range model.Splits {
		if predicted, found := Pooled(r.Stages, split); found {
			if err := writeSplit(dir, split, scoredSplit{predicted, r.Recipe.Task().Gold(r.Data.Split(split))}); err != nil {
				return err
			}
		}
	}
	metrics := r.metrics()
	var explanations []*model.Explanation
	for _, s := range r.Stages {
		explanations = append(explanations, s.Explanations...)
	}
	if len(explanations) > 0 {
		if err := rundir.WriteJSONLines(filepath.Join(dir, "explanations.jsonl"), explanations); err != nil {
			return err
		}
	}
	charts := EarlyCharts([]string{r.Recipe.Name, BagFloor}, []*model.Early{metrics.Early, earlyOf(r.Floor)})
	if err := WriteCharts(dir, "", charts); err != nil {
		return err
	}
	return errors.Join(
		rundir.WriteJSON(filepath.Join(dir, rundir.MetricsFile), metrics),
		atomicfile.Bytes(filepath.Join(dir, "recipe.toml"), []byte(r.Recipe.TOML())),
		writePage(dir, r.page(metrics, charts)),
	)
}

func writePage(dir string, page report.Run) error {
	return atomicfile.Write(filepath.Join(dir, rundir.ReportFile), func(w io.Writer) error {
		return report.RunPage(w, page)
	})
}

// writeSplit writes a split's labels, probabilities and answer, for one task or for A and B together.
func writeSplit(dir, split string, parts ...scoredSplit) error {
	var key, plain evaluate.LabelFile
	var answer submission.Answer
	for _, part := range parts {
		t, own := part.predicted.TaskOf(), part.predicted.Answer()
		switch *key.Section(t) = part.gold; {
		case t.Posts:
			answer.A, answer.PostClasses = own.A, own.PostClasses
		case t.Detects():
			plain.Rumour = part.predicted.Labels()
		default:
			answer.B, answer.ThreadClasses = own.B, own.ThreadClasses
		}
		name := perTask(rundir.ProbabilitiesFile(split), t.Name, len(parts))
		if err := rundir.WriteJSON(filepath.Join(dir, name), part.predicted); err != nil {
			return err
		}
	}
	if key.Classes = answer.Classes; len(key.A)+len(key.B)+len(key.Rumour) > 0 {
		if err := rundir.WriteJSON(filepath.Join(dir, rundir.KeyFile(split)), key); err != nil {
			return err
		}
	}
	if plain.Rumour != nil {
		return rundir.WriteJSON(filepath.Join(dir, rundir.AnswerFile(split)), plain)
	}
	if split == thread.Test {
		if err := rundir.WriteBytes(filepath.Join(dir, "answer.zip"), answer.Zip); err != nil {
			return err
		}
	}
	return rundir.WriteBytes(filepath.Join(dir, rundir.AnswerFile(split)), answer.JSON)
}

// perTask puts the task in front of a file's name where a folder holds several tasks.
func perTask(name, taskName string, tasks int) string {
	if tasks > 1 {
		return taskName + "-" + name
	}
	return name
}

// WriteCharts draws each chart into the file of its name. One that is there already is left, as it may be read-only.
func WriteCharts(dir, prefix string, charts map[string]report.Chart) error {
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		var svg bytes.Buffer
		c, path := charts[name], filepath.Join(dir, prefix+name)
		if err := report.Plot(&svg, c.Title, c.XLabel, c.YLabel, c.Series...); err != nil {
			return err
		}
		if there, _ := os.ReadFile(path); bytes.Equal(there, svg.Bytes()) {
			continue
		}
		if err := os.MkdirAll(dir, 0o777); err != nil { // a sweep whose runs are all kept has no folder yet
			return err
		}
		if err := atomicfile.Bytes(path, svg.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
