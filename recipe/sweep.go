package recipe

import (
	"context"

	"hearsay/internal/config"
	"hearsay/internal/sweep"
)

// Sweep is a grid of runs: every row, with every combination of Grid, under every kind of folds and every seed.
type Sweep struct {
	Task      string
	Data      string
	Extra     []string
	Out       string
	Seeds     []int
	Folds     []string // "" stands for the dev split
	Set       config.Table
	Grid      map[string][]config.Value
	Rows      []SweepRow      `toml:"row"`
	Ensembles []SweepEnsemble `toml:"ensemble"`
	// Overrides are settings from the command line, which win over the file's.
	Overrides []string `toml:"-"`

	moreData []string // where the file's data is a list
}

type (
	// SweepRow is one system.
	SweepRow = sweep.Row
	// SweepEnsemble averages runs, each named as ROW/SEED.
	SweepEnsemble = sweep.Ensemble
)

// SweepJob is one run of a sweep.
type SweepJob struct {
	Request
	inner sweep.Job
}

// ReadSweep reads a sweep file.
func ReadSweep(path string) (*Sweep, error) {
	s, err := sweep.Read(path)
	if err != nil {
		return nil, err
	}
	data, more := splitPaths(s.Data)
	return &Sweep{s.Task, data, s.Extra, s.Out, s.Seeds, s.Folds, s.Set, s.Grid, s.Rows, s.Ensembles, nil, more}, nil
}

func (s *Sweep) sweep() *sweep.Sweep {
	return &sweep.Sweep{
		Task: s.Task, Data: joinPaths(s.Data, s.moreData), Extra: s.Extra, Out: s.Out, Seeds: s.Seeds, Folds: s.Folds,
		Set: s.Set, Grid: s.Grid, Rows: s.Rows, Ensembles: s.Ensembles, Overrides: s.Overrides,
	}
}

// Jobs lists the runs, in an order that every machine agrees on. It checks every recipe.
func (s *Sweep) Jobs() ([]SweepJob, error) {
	inner, err := s.sweep().Jobs()
	jobs := make([]SweepJob, len(inner))
	for i, job := range inner {
		jobs[i] = SweepJob{Request{flatten(job.Recipe), s.Data, job.Extra, job.Folds, job.Out}, job}
	}
	return jobs, err
}

// Summarise prints the mean and standard deviation over the seeds that have
// finished, averages the ensembles whose members have, and draws early detection.
func (s *Sweep) Summarise(console Console, jobs []SweepJob) error {
	results, err := s.sweep().Summarise(innerJobs(jobs), nil)
	if err != nil {
		return err
	}
	return sweep.Tables["text"](console.Results, results)
}

// job takes in what the caller has changed in the request.
func (j SweepJob) job() sweep.Job {
	_, more := splitPaths(j.inner.Data)
	j.inner.Request = j.request(more)
	return j.inner
}

func innerJobs(jobs []SweepJob) []sweep.Job {
	inner := make([]sweep.Job, len(jobs))
	for i, job := range jobs {
		inner[i] = job.job()
	}
	return inner
}

// Finished reports whether the job's folder holds a finished run.
func (j SweepJob) Finished() bool { return j.job().Finished() }

// Shard returns part I of N, written I/N and counted from 0. An empty spec is all.
func Shard(jobs []SweepJob, spec string) ([]SweepJob, error) { return sweep.Shard(jobs, spec) }

// Sweep carries out jobs. One that fails does not stop the others, and one that another process has is left to it.
func (r *Runner) Sweep(ctx context.Context, jobs []SweepJob) error {
	_, err := sweep.Run(ctx, r.runner(), innerJobs(jobs))
	return err
}
