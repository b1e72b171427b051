package sweep

import (
	"errors"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/internal/train/kept"
	"hearsay/internal/train/results"
)

// Result is one line of a sweep's table: a row or an ensemble, over the seeds that have finished.
type Result struct {
	System                  string
	Finished, Planned       int
	Split                   string
	Accuracy, MacroF1, RMSE []float64
	Published               string
}

// Summarise gathers the figures of the finished jobs, averages the ensembles whose members have finished, and
// draws early detection. It leaves out the failed folders, which may hold a run of something else.
func (s *Sweep) Summarise(jobs []Job, failed []string) (rows []Result, err error) {
	finished := func(j Job) bool { return j.Finished() && !slices.Contains(failed, j.Out) }
	for _, variant := range groupBy(jobs, func(j Job) string { return j.variant }) {
		var names []string
		var curves []*model.Early
		for _, seeds := range groupBy(variant, func(j Job) string { return j.row.Name }) {
			figures, err := readMetrics(seeds, finished)
			if err != nil {
				return nil, err
			}
			row := seeds[0].row
			rows = append(rows, resultOf(variant[0].variant, row.Name, row.Published, figures, len(seeds)))
			if len(figures) > 0 {
				names, curves = append(names, row.Name), append(curves, figures[0].Early)
			}
		}
		if err := s.draw(variant[0].variant, results.EarlyCharts(names, curves)); err != nil {
			return nil, err
		}
		for _, ensemble := range s.Ensembles {
			figures, err := s.average(ensemble, variant, finished)
			if err != nil && !errors.Is(err, rundir.ErrBusy) {
				return nil, err
			}
			rows = append(rows, resultOf(variant[0].variant, ensemble.Name, ensemble.Published, figures, 1))
		}
	}
	return rows, nil
}

// draw puts a variant's charts beside its runs, and beside the kept ones.
func (s *Sweep) draw(variant string, charts map[string]report.Chart) error {
	prefix := strings.TrimLeft(folderName(variant)+"-", "-")
	if err := results.WriteCharts(s.Out, prefix, charts); err != nil || s.Keep == "" {
		return err
	}
	return results.WriteCharts(s.Keep, prefix, charts)
}

// groupBy cuts jobs wherever their key changes.
func groupBy(jobs []Job, key func(Job) string) (groups [][]Job) {
	for i, job := range jobs {
		if i == 0 || key(job) != key(jobs[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], job)
	}
	return groups
}

func readMetrics(jobs []Job, finished func(Job) bool) (figures []model.Metrics, err error) {
	for _, job := range jobs {
		if finished(job) {
			metrics, err := model.ReadMetrics(rundir.At(job.figuresAt()))
			if err != nil {
				return nil, err
			}
			figures = append(figures, metrics)
		}
	}
	return figures, nil
}

// average returns no figures while a member is unfinished.
func (s *Sweep) average(e Ensemble, jobs []Job, finished func(Job) bool) ([]model.Metrics, error) {
	var runs []string
	out, allKept := s.folder(jobs[0].variant, e.Name), true
	for _, member := range e.Members {
		job := jobs[slices.IndexFunc(jobs, func(j Job) bool { return j.member() == member })]
		if !finished(job) {
			return nil, nil
		}
		runs, allKept = append(runs, job.figuresAt()), allKept && job.onlyKept
	}
	// Kept runs have no gold labels, so from them alone the ensemble could not be scored again.
	if stored := rundir.At(s.keptAt(out)); allKept && stored.Has(kept.RecordFile) {
		metrics, err := model.ReadMetrics(stored)
		return []model.Metrics{metrics}, err
	}
	figures, err := results.Ensemble(runs, out)
	if err == nil && s.Keep != "" {
		err = kept.Run(out, s.keptAt(out), true)
	}
	return figures, err
}

func resultOf(variant, name, published string, finished []model.Metrics, planned int) Result {
	r := Result{System: strings.TrimSpace(variant + " " + name), Published: published}
	r.Finished, r.Planned = len(finished), planned
	for _, metrics := range finished {
		figures, split := metrics.Headline()
		if figures == nil {
			continue
		}
		r.Split, r.Accuracy, r.MacroF1 = split, append(r.Accuracy, figures.Accuracy), append(r.MacroF1, figures.MacroF1)
		if figures.RMSE != nil {
			r.RMSE = append(r.RMSE, *figures.RMSE)
		}
	}
	return r
}
