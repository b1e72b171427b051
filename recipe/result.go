package recipe

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hearsay/models"
	"hearsay/report"
	"hearsay/submission"
	"hearsay/thread"
)

func probabilitiesFile(split string) string { return split + "-probabilities.json" }

// keyFile holds a split's gold labels; for A and B, in the organisers' shape.
type keyFile struct {
	A      map[string]string `json:"subtaskaenglish,omitempty"`
	B      map[string]string `json:"subtaskbenglish,omitempty"`
	Rumour map[string]string `json:"rumour,omitempty"`
}

func keyName(split string) string { return split + "-key.json" }

func (k *keyFile) of(task string) *map[string]string {
	return map[string]*map[string]string{TaskA: &k.A, TaskB: &k.B, TaskRumour: &k.Rumour}[task]
}

func (d *dataset) split(name string) []thread.Thread {
	return map[string][]thread.Thread{foldsSplit: d.Labelled, thread.Dev: d.Dev, thread.Test: d.Test}[name]
}

// write fills dir with all that a finished run holds. The final model lies in finalWork.
func (j *job) write(dir, finalWork string, stages, floor []stage) error {
	for _, split := range splits {
		if predicted, found := pooled(stages, split); found {
			var key keyFile
			*key.of(j.Recipe.Task) = goldOf(j.Recipe.Task, j.data.split(split))
			if err := writeSplit(dir, split, key, predicted); err != nil {
				return err
			}
		}
	}
	metrics := j.metrics(stages, floor)
	if err := j.writeModel(dir, finalWork, &metrics); err != nil {
		return err
	}
	var explanations []*models.Explanation
	for _, s := range stages {
		explanations = append(explanations, s.Explanations...)
	}
	if len(explanations) > 0 {
		if err := writeJSONLines(filepath.Join(dir, "explanations.jsonl"), explanations); err != nil {
			return err
		}
	}
	charts := earlyCharts([]string{j.Recipe.Name, "bag"}, []*Early{metrics.Early, earlyOf(floor)})
	if err := writeCharts(dir, "", charts); err != nil {
		return err
	}
	page := j.page(metrics, stages, charts)
	return errors.Join(
		writeJSON(filepath.Join(dir, metricsFile), metrics),
		writeBytes(filepath.Join(dir, "recipe.toml"), func() ([]byte, error) { return []byte(j.Recipe.TOML()), nil }),
		WriteFile(filepath.Join(dir, "report.html"), func(w io.Writer) error { return report.RunPage(w, page) }),
	)
}

// writeModel copies rather than moves, so that a run killed now still has its model.
func (j *job) writeModel(dir, finalWork string, metrics *Metrics) error {
	final := Folder(finalWork)
	if !final.has(modelFolder, manifestFile) {
		return nil
	}
	if err := os.CopyFS(filepath.Join(dir, modelFolder), final.sub(modelFolder).Files); err != nil {
		return err
	}
	if j.stances != nil {
		return j.stances.copyInto(dir)
	}
	if !j.expands(j.Recipe) {
		return nil
	}
	var e expansion
	if err := readJSON(final, filepath.Base(expansionOf(finalWork)), &e); err != nil {
		return err
	}
	metrics.Expansion = e.Table
	return writeJSONLines(filepath.Join(dir, expansionFile), e.Added)
}

// writeSplit writes a split's labels, probabilities and answer, for one task or for A and B together.
func writeSplit(dir, split string, key keyFile, tasks ...submission.Probabilities) error {
	if len(key.A)+len(key.B)+len(key.Rumour) > 0 {
		if err := writeJSON(filepath.Join(dir, keyName(split)), key); err != nil {
			return err
		}
	}
	answerPath := filepath.Join(dir, split+"-answer.json")
	if split == thread.Test {
		answerPath = filepath.Join(dir, "answer.json")
	}
	var answer submission.Answer
	for _, predicted := range tasks {
		if err := writeJSON(filepath.Join(dir, perTask(probabilitiesFile(split), predicted.Task, len(tasks))), predicted); err != nil {
			return err
		}
		switch predicted.Task {
		case TaskA:
			answer.A = predicted.Answer().A
		case TaskB:
			answer.B = predicted.Answer().B
		default:
			return writeJSON(answerPath, keyFile{Rumour: predicted.Labels()})
		}
	}
	if split == thread.Test {
		if err := writeBytes(filepath.Join(dir, "answer.zip"), answer.Zip); err != nil {
			return err
		}
	}
	return writeBytes(answerPath, answer.JSON)
}

// perTask puts the task in front of a file's name where a folder holds several tasks.
func perTask(name, task string, tasks int) string {
	if tasks > 1 {
		return task + "-" + name
	}
	return name
}

func writeCharts(dir, prefix string, charts map[string]report.Chart) error {
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		c := charts[name]
		draw := func(w io.Writer) error { return report.Plot(w, c.Title, c.XLabel, c.YLabel, c.Series...) }
		if err := WriteFile(filepath.Join(dir, prefix+name), draw); err != nil {
			return err
		}
	}
	return nil
}

// ThreadsBeside returns the thread of each post, from the probabilities that a
// run keeps beside its answers. It is nil for an answer that lies in no run.
func ThreadsBeside(answerPath string) map[string]string {
	var threadOf map[string]string
	for _, split := range splits {
		for _, name := range []string{probabilitiesFile(split), TaskA + "-" + probabilitiesFile(split)} {
			var predicted submission.Probabilities
			if readJSON(Folder(filepath.Dir(answerPath)), name, &predicted) != nil || predicted.Task != TaskA {
				continue
			}
			if threadOf == nil {
				threadOf = map[string]string{}
			}
			maps.Copy(threadOf, threadsOf(predicted))
		}
	}
	return threadOf
}
