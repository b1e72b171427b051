package results

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/config"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/submission"
	"hearsay/task"
)

// averaged is the mean of the runs of one task. Its JSON is what an ensemble's checksum covers.
type averaged struct {
	Metrics   model.Metrics
	Predicted map[string]submission.Probabilities // by split
	Gold      map[string]map[string]string

	runs    []string
	members []model.Metrics
}

// Ensemble averages finished runs into the folder out, and returns the figures
// of each task. Runs of A and of B together make one answer for both.
func Ensemble(runs []string, out string) (figures []model.Metrics, err error) {
	tasks, err := averageByTask(runs)
	if err != nil {
		return nil, err
	}
	for _, mean := range tasks {
		figures = append(figures, mean.Metrics)
	}
	content, err := json.Marshal(tasks)
	if err != nil {
		return nil, err
	}
	folder, err := rundir.Acquire(out, rundir.Record{
		Format: rundir.FormatVersion, Recipe: config.Recipe{Name: "ensemble"}, Members: runs,
		Checksum: fmt.Sprintf("%x", sha256.Sum256(content)),
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Release()) }()
	if folder.Finished {
		return figures, checkAnswers(rundir.At(out), tasks)
	}
	return figures, folder.Publish(func(dir string) error { return writeEnsemble(dir, tasks) })
}

// checkAnswers is for an ensemble without checksums.
func checkAnswers(out rundir.Dir, tasks []averaged) error {
	for _, mean := range tasks {
		for split := range mean.Predicted {
			if name := rundir.AnswerFile(split); !out.Has(name) {
				return rundir.Incomplete(out.Name, fmt.Errorf("%s is missing", out.Path(name)))
			}
		}
	}
	return nil
}

func averageByTask(runs []string) (tasks []averaged, err error) {
	byTask := map[string]averaged{}
	for _, run := range runs {
		m, err := model.ReadMetrics(rundir.At(run))
		if err != nil {
			return nil, fmt.Errorf("%s is not a finished run: %w", run, err)
		}
		if err := rundir.At(run).Verify(); err != nil {
			return nil, err
		}
		mean := byTask[m.Task]
		mean.runs, mean.members = append(mean.runs, run), append(mean.members, m)
		byTask[m.Task] = mean
	}
	for _, t := range task.All {
		mean, found := byTask[t.Name]
		if !found {
			continue
		}
		if !t.Official && len(byTask) > 1 {
			return nil, fmt.Errorf("runs of task %s cannot be joined with runs of A or B", t.Name)
		}
		mean.Metrics.Task = t.Name
		if err := mean.average(); err != nil {
			return nil, err
		}
		tasks = append(tasks, mean)
	}
	return tasks, nil
}

// average covers the splits that every run has predicted.
func (mean *averaged) average() (err error) {
	mean.Predicted, mean.Gold = map[string]submission.Probabilities{}, map[string]map[string]string{}
	for _, split := range model.Splits {
		name := rundir.ProbabilitiesFile(split)
		if slices.ContainsFunc(mean.runs, func(run string) bool { return !rundir.At(run).Has(name) }) {
			continue
		}
		members := make([]submission.Probabilities, len(mean.runs))
		for i, run := range mean.runs {
			if err := rundir.ReadJSON(rundir.At(run), name, &members[i]); err != nil {
				return err
			}
		}
		if mean.Predicted[split], err = submission.Average(members...); err != nil {
			return fmt.Errorf("%s of %v: %w", split, mean.runs, err)
		}
		// A kept run has no gold labels.
		hasKey := func(run string) bool { return rundir.At(run).Has(rundir.KeyFile(split)) }
		if i := slices.IndexFunc(mean.runs, hasKey); i >= 0 {
			var key evaluate.LabelFile
			if err := rundir.ReadJSON(rundir.At(mean.runs[i]), rundir.KeyFile(split), &key); err != nil {
				return err
			}
			mean.Gold[split] = *key.Section(members[0].TaskOf())
			mean.Metrics.Set(split, mean.Predicted[split].Figures(mean.Gold[split]))
		}
	}
	if len(mean.Predicted) == 0 {
		return fmt.Errorf("the runs %v have no split in common", mean.runs)
	}
	return nil
}

func writeEnsemble(dir string, tasks []averaged) error {
	for _, split := range model.Splits {
		var parts []scoredSplit
		for _, mean := range tasks {
			if predicted, found := mean.Predicted[split]; found {
				parts = append(parts, scoredSplit{predicted, mean.Gold[split]})
			}
		}
		if len(parts) > 0 {
			if err := writeSplit(dir, split, parts...); err != nil {
				return err
			}
		}
	}
	page := report.Run{Kind: "Ensemble", Title: "The mean of finished runs"}
	for _, mean := range tasks {
		name := perTask(rundir.MetricsFile, mean.Metrics.Task, len(tasks))
		if err := rundir.WriteJSON(filepath.Join(dir, name), mean.Metrics); err != nil {
			return err
		}
		mean.addTo(&page)
	}
	page.Notes = append(page.Notes, "A run keeps no texts, so the mistakes are in the members' own reports.")
	return writePage(dir, page)
}

// addTo sets each split's figures beside the members', and beside the first member's floor.
func (mean averaged) addTo(page *report.Run) {
	title := "Task " + mean.Metrics.Task
	page.About = append(page.About, report.Setting{Name: title + ", runs", Value: strings.Join(mean.runs, ", ")})
	if record, err := rundir.ReadRecord(rundir.At(mean.runs[0])); err == nil && record.Data != "" {
		page.About = append(page.About, report.Setting{Name: title + ", data", Value: strings.Join(record.Paths(), ", ")})
		page.Warning = cmp.Or(page.Warning, evaluate.SampleWarning(record.Paths()...))
	}
	for _, name := range model.Splits {
		figures := mean.Metrics.Of(name)
		if figures == nil {
			continue
		}
		members := report.Breakdown{Title: "The members alone", Header: []string{"run", "macro-F1", "accuracy"}}
		for i, member := range mean.members {
			if own := member.Of(name); own != nil {
				row := []string{mean.runs[i], fmt.Sprintf("%.4f", own.MacroF1), fmt.Sprintf("%.4f", own.Accuracy)}
				members.Rows = append(members.Rows, row)
			}
		}
		split := report.Split{
			Name: title + ", " + name, Figures: *figures,
			Floors: withOwnFloors([]report.Floor{evaluate.ConstantFloor(mean.Predicted[name], mean.Gold[name])},
				mean.members[0], name),
			Tables: []report.Breakdown{members}, Outcomes: evaluate.Outcomes(mean.Predicted[name], mean.Gold[name]),
		}
		page.Splits = append(page.Splits, split)
		_, hasBag := mean.members[0].Floors[BagFloor]
		for _, note := range readingNotes(mean.Predicted[name].TaskOf(), hasBag) {
			if !slices.Contains(page.Notes, note) {
				page.Notes = append(page.Notes, note)
			}
		}
	}
}
