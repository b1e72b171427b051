package experiment

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hearsay/internal/atomicfile"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

func probabilitiesFile(split string) string { return split + "-probabilities.json" }

func keyFile(split string) string { return split + "-key.json" }

func answerFile(split string) string {
	if split == thread.Test {
		return "answer.json"
	}
	return split + "-answer.json"
}

// labelFile holds a split's gold labels; for A and B, in the organisers' shape.
type labelFile struct {
	A      map[string]string `json:"subtaskaenglish,omitempty"`
	B      map[string]string `json:"subtaskbenglish,omitempty"`
	Rumour map[string]string `json:"rumour,omitempty"`
	submission.Classes
}

func (f *labelFile) section(t task.Task) *map[string]string {
	switch {
	case t.Posts:
		return &f.A
	case t.Detects():
		return &f.Rumour
	default:
		return &f.B
	}
}

// scoredSplit is one task's predictions for a split, and its gold labels where it has any.
type scoredSplit struct {
	predicted submission.Probabilities
	gold      map[string]string
}

// write fills dir with all that a finished run holds.
func (j *job) write(dir string, stages, floor []stage) error {
	for _, split := range model.Splits {
		if predicted, found := pooled(stages, split); found {
			if err := writeSplit(dir, split, scoredSplit{predicted, j.task.Gold(j.data.split(split))}); err != nil {
				return err
			}
		}
	}
	if j.task.Posts && j.data.Folds != nil {
		if err := rundir.WriteJSON(filepath.Join(dir, textsFile), digestsByThread(j.data.Labelled)); err != nil {
			return err
		}
	}
	metrics := j.metrics(stages, floor)
	if err := j.writeModel(dir, &metrics); err != nil {
		return err
	}
	var explanations []*model.Explanation
	for _, s := range stages {
		explanations = append(explanations, s.Explanations...)
	}
	if len(explanations) > 0 {
		if err := rundir.WriteJSONLines(filepath.Join(dir, "explanations.jsonl"), explanations); err != nil {
			return err
		}
	}
	charts := EarlyCharts([]string{j.Recipe.Name, bagFloor}, []*model.Early{metrics.Early, earlyOf(floor)})
	if err := WriteCharts(dir, "", charts); err != nil {
		return err
	}
	return errors.Join(
		rundir.WriteJSON(filepath.Join(dir, rundir.MetricsFile), metrics),
		rundir.WriteBytes(filepath.Join(dir, "recipe.toml"), func() ([]byte, error) { return []byte(j.Recipe.TOML()), nil }),
		writePage(dir, j.page(metrics, stages, charts)),
	)
}

func writePage(dir string, page report.Run) error {
	return atomicfile.Write(filepath.Join(dir, rundir.ReportFile), func(w io.Writer) error {
		return report.RunPage(w, page)
	})
}

// writeModel copies rather than moves, so that a run killed now still has its model.
func (j *job) writeModel(dir string, metrics *model.Metrics) error {
	final := rundir.At(j.folder.Work(finalStage))
	if !final.HasModel() {
		return nil
	}
	if err := os.CopyFS(filepath.Join(dir, rundir.ModelFolder), final.Sub(rundir.ModelFolder).Files); err != nil {
		return err
	}
	if j.stances != nil {
		return j.stances.copyInto(dir)
	}
	if !j.expands(j.Recipe) {
		return nil
	}
	var e expansion
	if err := rundir.ReadJSON(final, expansionWork, &e); err != nil {
		return err
	}
	metrics.Expansion = e.Table
	return rundir.WriteJSONLines(filepath.Join(dir, expansionFile), e.Added)
}

// writeSplit writes a split's labels, probabilities and answer, for one task or for A and B together.
func writeSplit(dir, split string, parts ...scoredSplit) error {
	var key, plain labelFile
	var answer submission.Answer
	for _, part := range parts {
		t, own := part.predicted.TaskOf(), part.predicted.Answer()
		switch *key.section(t) = part.gold; {
		case t.Posts:
			answer.A, answer.PostClasses = own.A, own.PostClasses
		case t.Detects():
			plain.Rumour = part.predicted.Labels()
		default:
			answer.B, answer.ThreadClasses = own.B, own.ThreadClasses
		}
		name := perTask(probabilitiesFile(split), t.Name, len(parts))
		if err := rundir.WriteJSON(filepath.Join(dir, name), part.predicted); err != nil {
			return err
		}
	}
	if key.Classes = answer.Classes; len(key.A)+len(key.B)+len(key.Rumour) > 0 {
		if err := rundir.WriteJSON(filepath.Join(dir, keyFile(split)), key); err != nil {
			return err
		}
	}
	if plain.Rumour != nil {
		return rundir.WriteJSON(filepath.Join(dir, answerFile(split)), plain)
	}
	if split == thread.Test {
		if err := rundir.WriteBytes(filepath.Join(dir, "answer.zip"), answer.Zip); err != nil {
			return err
		}
	}
	return rundir.WriteBytes(filepath.Join(dir, answerFile(split)), answer.JSON)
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
		if err := rundir.WriteBytes(path, func() ([]byte, error) { return svg.Bytes(), nil }); err != nil {
			return err
		}
	}
	return nil
}

// ThreadsBeside returns the thread of each post, from the probabilities that a
// run keeps beside its answers. It is nil for an answer that lies in no run.
func ThreadsBeside(answerPath string) map[string]string {
	var threadOf map[string]string
	for _, split := range model.Splits {
		for _, name := range []string{probabilitiesFile(split), task.A.Name + "-" + probabilitiesFile(split)} {
			var predicted submission.Probabilities
			if rundir.ReadJSON(rundir.At(filepath.Dir(answerPath)), name, &predicted) != nil || !predicted.TaskOf().Posts {
				continue
			}
			if threadOf == nil {
				threadOf = map[string]string{}
			}
			maps.Copy(threadOf, predicted.Threads())
		}
	}
	return threadOf
}
