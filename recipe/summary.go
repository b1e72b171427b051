package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"hearsay/report"
	"hearsay/submission"
)

// Summarise prints the mean and standard deviation over the seeds that have
// finished, averages the ensembles whose members have, and draws early detection.
func (s *Sweep) Summarise(console Console, jobs []SweepJob) error {
	var rows [][]string
	for _, variant := range runsOf(jobs, func(j SweepJob) string { return j.variant }) {
		var names []string
		var curves []*Early
		for _, seeds := range runsOf(variant, func(j SweepJob) string { return j.row.Name }) {
			finished, err := finishedMetrics(seeds)
			if err != nil {
				return err
			}
			row := seeds[0].row
			rows = append(rows, summaryRow(variant[0].variant, row.Name, row.Published, finished, len(seeds)))
			if len(finished) > 0 {
				names, curves = append(names, row.Name), append(curves, finished[0].Early)
			}
		}
		if err := writeCharts(s.Out, strings.TrimLeft(folderName(variant[0].variant)+"-", "-"), earlyCharts(names, curves)); err != nil {
			return err
		}
		for _, ensemble := range s.Ensembles {
			figures, err := s.ensemble(ensemble, variant)
			if err != nil && !errors.Is(err, ErrBusy) {
				return err
			}
			rows = append(rows, summaryRow(variant[0].variant, ensemble.Name, ensemble.Published, figures, 1))
		}
	}
	return report.Table(console.Results, []string{"system", "runs", "split", "accuracy", "macro-F1", "RMSE", "published"}, rows)
}

// runsOf cuts jobs wherever their key changes.
func runsOf(jobs []SweepJob, key func(SweepJob) string) (groups [][]SweepJob) {
	for i, job := range jobs {
		if i == 0 || key(job) != key(jobs[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], job)
	}
	return groups
}

func finishedMetrics(jobs []SweepJob) (finished []Metrics, err error) {
	for _, job := range jobs {
		if job.Finished() {
			metrics, err := ReadMetrics(Folder(job.Out))
			if err != nil {
				return nil, err
			}
			finished = append(finished, metrics)
		}
	}
	return finished, nil
}

// ensemble returns no figures while a member is unfinished.
func (s *Sweep) ensemble(e SweepEnsemble, jobs []SweepJob) ([]Metrics, error) {
	var runs []string
	for _, member := range e.Members {
		job := jobs[slices.IndexFunc(jobs, func(j SweepJob) bool { return j.member() == member })]
		if !job.Finished() {
			return nil, nil
		}
		runs = append(runs, job.Out)
	}
	return Ensemble(runs, s.folder(jobs[0].variant, e.Name))
}

func summaryRow(variant, name, published string, finished []Metrics, planned int) []string {
	var accuracy, macroF1, rmse []float64
	split := ""
	for _, metrics := range finished {
		var figures *submission.Figures
		if figures, split = metrics.Headline(); figures == nil {
			continue
		}
		accuracy, macroF1 = append(accuracy, figures.Accuracy), append(macroF1, figures.MacroF1)
		if figures.RMSE != nil {
			rmse = append(rmse, *figures.RMSE)
		}
	}
	return []string{
		strings.TrimSpace(variant + " " + name), fmt.Sprintf("%d/%d", len(finished), planned), split,
		spread(accuracy), spread(macroF1), spread(rmse), published,
	}
}

func spread(values []float64) string {
	switch len(values) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%.4f", values[0])
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return fmt.Sprintf("%.4f ± %.4f", mean, deviation)
}
