package recipe

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"hearsay/submission"
)

// averaged is the mean of the runs of one task.
type averaged struct {
	Metrics   Metrics
	Predicted map[string]submission.Probabilities // by split
	Gold      map[string]map[string]string
}

// Ensemble averages finished runs into the folder out, and returns the figures
// of each task. Runs of A and of B together make one answer for both.
func Ensemble(runs []string, out string) (figures []Metrics, err error) {
	byTask := map[string][]string{}
	for _, run := range runs {
		m, err := ReadMetrics(Folder(run))
		if err != nil {
			return nil, fmt.Errorf("%s is not a finished run: %w", run, err)
		}
		byTask[m.Task] = append(byTask[m.Task], run)
	}
	if len(byTask) > 1 && byTask[TaskRumour] != nil {
		return nil, errors.New("runs of task rumour cannot be joined with runs of A or B")
	}
	var tasks []averaged
	for _, task := range Tasks {
		if byTask[task] != nil {
			mean, err := average(task, byTask[task])
			if err != nil {
				return nil, err
			}
			tasks, figures = append(tasks, mean), append(figures, mean.Metrics)
		}
	}
	content, err := json.Marshal(tasks)
	if err != nil {
		return nil, err
	}
	record := Record{Format: FormatVersion, Recipe: Recipe{Name: "ensemble"}, Members: runs, Checksum: fmt.Sprintf("%x", sha256.Sum256(content))}
	folder, err := claim(out, record)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.release()) }()
	if folder.finished {
		return figures, nil
	}
	return figures, folder.publish(func(dir string) error { return writeEnsemble(dir, tasks) })
}

// average covers the splits that every run has predicted.
func average(task string, runs []string) (averaged, error) {
	mean := averaged{Metrics{Task: task}, map[string]submission.Probabilities{}, map[string]map[string]string{}}
	for _, split := range splits {
		if slices.ContainsFunc(runs, func(run string) bool { return !Folder(run).has(probabilitiesFile(split)) }) {
			continue
		}
		members := make([]submission.Probabilities, len(runs))
		for i, run := range runs {
			if err := readJSON(Folder(run), probabilitiesFile(split), &members[i]); err != nil {
				return mean, err
			}
		}
		var err error
		if mean.Predicted[split], err = submission.Average(members...); err != nil {
			return mean, fmt.Errorf("%s of %v: %w", split, runs, err)
		}
		if first := Folder(runs[0]); first.has(keyName(split)) {
			var key keyFile
			if err := readJSON(first, keyName(split), &key); err != nil {
				return mean, err
			}
			mean.Gold[split] = *key.of(task)
			*mean.Metrics.of(split) = new(figuresOf(mean.Predicted[split], mean.Gold[split]))
		}
	}
	if len(mean.Predicted) == 0 {
		return mean, fmt.Errorf("the runs %v have no split in common", runs)
	}
	return mean, nil
}

func writeEnsemble(dir string, tasks []averaged) error {
	for _, split := range splits {
		var key keyFile
		var predicted []submission.Probabilities
		for _, task := range tasks {
			if p, found := task.Predicted[split]; found {
				predicted, *key.of(p.Task) = append(predicted, p), task.Gold[split]
			}
		}
		if len(predicted) > 0 {
			if err := writeSplit(dir, split, key, predicted...); err != nil {
				return err
			}
		}
	}
	for _, task := range tasks {
		if err := writeJSON(filepath.Join(dir, perTask(metricsFile, task.Metrics.Task, len(tasks))), task.Metrics); err != nil {
			return err
		}
	}
	return nil
}
