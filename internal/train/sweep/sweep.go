// Package sweep does many runs, and sums them up in tables.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"hearsay/internal/bulk/shard"
	"hearsay/internal/config"
	"hearsay/internal/rundir"
	"hearsay/internal/train/experiment"
	"hearsay/internal/train/partition"
)

// Sweep is a grid of runs: every row, with every combination of Grid, under
// every kind of folds and every seed.
type Sweep struct {
	Task      string
	Data      Paths
	Extra     []string
	Out       string
	Seeds     []int
	Folds     []string // "" stands for the dev split
	Set       config.Table
	Grid      map[string][]config.Value
	Rows      []Row      `toml:"row"`
	Ensembles []Ensemble `toml:"ensemble"`
	// Overrides are settings from the command line, which win over the file's.
	Overrides []string `toml:"-"`
	// Keep is a folder that gets the figures of each finished run. A run that is kept there is not made again.
	Keep string `toml:"-"`
}

// Paths is one path in a file, or a list of them.
type Paths []string

// UnmarshalTOML takes a string or a list of strings.
func (p *Paths) UnmarshalTOML(decoded any) error {
	items, isList := decoded.([]any)
	if !isList {
		items = []any{decoded}
	}
	for _, item := range items {
		path, isText := item.(string)
		if !isText {
			return errors.New("want a path, or a list of paths")
		} else if path != "" {
			*p = append(*p, path)
		}
	}
	return nil
}

// Row is one system.
type Row struct {
	Name, Recipe, Task string
	Set                config.Table
	Published          string // a figure to print beside ours
}

// Ensemble averages runs, each named as ROW/SEED.
type Ensemble struct {
	Name      string
	Members   []string
	Published string
}

// Job is one run of a sweep.
type Job struct {
	experiment.Request
	row     Row
	variant string // its place in the grid and its folds

	keptAt   string
	averaged bool // an ensemble needs its probabilities
	onlyKept bool // it was made elsewhere
}

const mostJobs = 100_000

// Read reads a sweep file.
func Read(path string) (*Sweep, error) {
	s := &Sweep{}
	meta, err := toml.DecodeFile(path, s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("%s: unknown key %s; settings go under [set]", path, unknown[0])
	}
	if len(s.Rows) == 0 {
		return nil, fmt.Errorf("%s has no [[row]]", path)
	}
	s.Out = cmp.Or(s.Out, filepath.Join("runs", strings.TrimSuffix(filepath.Base(path), ".toml")))
	return s, nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN=+._-]+`)

func folderName(name string) string {
	return cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-."), "-")
}

// combinations returns each choice of one value for every key of the grid.
func (s *Sweep) combinations() ([][]string, error) {
	all := [][]string{nil}
	for _, key := range slices.Sorted(maps.Keys(s.Grid)) {
		if len(s.Grid[key]) == 0 || len(all)*len(s.Grid[key]) > mostJobs {
			return nil, fmt.Errorf("the grid must have from 1 to %d combinations", mostJobs)
		}
		var longer [][]string
		for _, settings := range all {
			for _, choice := range s.Grid[key] {
				longer = append(longer, append(slices.Clone(settings), key+"="+string(choice)))
			}
		}
		all = longer
	}
	return all, nil
}

// seeds returns the sweep's, and those of a row that an ensemble needs.
func (s *Sweep) seeds(row Row) []int {
	seeds := slices.Clone(s.Seeds)
	if len(seeds) == 0 {
		seeds = []int{1}
	}
	for _, ensemble := range s.Ensembles {
		for _, member := range ensemble.Members {
			if seed, err := strconv.Atoi(strings.TrimPrefix(member, row.Name+"/")); err == nil {
				seeds = append(seeds, seed)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(seeds)))
}

// Jobs lists the runs, in an order that every machine agrees on. It checks every recipe.
func (s *Sweep) Jobs() ([]Job, error) {
	combinations, err := s.combinations()
	if err != nil {
		return nil, err
	}
	var jobs []Job
	for _, combination := range combinations {
		for _, folds := range append(slices.Clone(s.Folds), "")[:max(len(s.Folds), 1)] {
			variant := slices.Clone(combination)
			if folds != "" {
				variant = append(variant, "folds="+filepath.Base(folds))
			}
			for _, row := range s.Rows {
				seeds, err := s.rowJobs(row, combination, folds, strings.Join(variant, " "))
				if err != nil {
					return nil, err
				}
				jobs = append(jobs, seeds...)
			}
		}
	}
	return jobs, errors.Join(s.check(jobs), s.findKept(jobs))
}

// rowJobs returns a run for each of a row's seeds.
func (s *Sweep) rowJobs(row Row, combination []string, folds, variant string) (jobs []Job, err error) {
	row.Name = cmp.Or(row.Name, row.Recipe)
	settings := slices.Concat(s.Set.Settings(), row.Set.Settings(), combination, s.Overrides)
	for _, seed := range s.seeds(row) {
		request := experiment.Request{Request: partition.Request{Data: s.Data, Extra: s.Extra, Folds: folds}}
		request.Out = filepath.Join(s.folder(variant, row.Name), fmt.Sprint("seed-", seed))
		seeded := append(slices.Clone(settings), fmt.Sprint("seed=", seed))
		if request.Recipe, err = config.Load(cmp.Or(row.Recipe, "default"), cmp.Or(row.Task, s.Task), seeded...); err != nil {
			return nil, fmt.Errorf("row %s: %w", row.Name, err)
		}
		jobs = append(jobs, Job{Request: request, row: row, variant: variant})
	}
	return jobs, nil
}

func (s *Sweep) folder(variant, name string) string {
	if variant == "" {
		return filepath.Join(s.Out, folderName(name))
	}
	return filepath.Join(s.Out, folderName(variant), folderName(name))
}

func (s *Sweep) check(jobs []Job) error {
	folders, members := map[string]bool{}, map[string]bool{}
	for _, job := range jobs {
		if folders[job.Out] {
			return fmt.Errorf("two runs would share %s: give each row its own name", job.Out)
		}
		folders[job.Out], members[job.member()] = true, true
	}
	for _, ensemble := range s.Ensembles {
		unknown := func(member string) bool { return !members[member] }
		if len(ensemble.Members) == 0 || slices.ContainsFunc(ensemble.Members, unknown) {
			return fmt.Errorf("ensemble %s: each of its members must be ROW/SEED, with the name of a row", ensemble.Name)
		}
	}
	return nil
}

func (j Job) member() string { return fmt.Sprintf("%s/%d", j.row.Name, j.Recipe.Seed) }

// Finished reports whether the job's folder holds a finished run, or one is kept.
func (j Job) Finished() bool { return j.onlyKept || rundir.At(j.Out).Has(rundir.RecordFile) }

// Shard returns part I of N, written I/N and counted from 0. An empty spec is all.
func Shard[J any](jobs []J, spec string) ([]J, error) {
	ours, err := shard.Parse(spec)
	if err != nil {
		return nil, err
	}
	var part []J
	for i, job := range jobs {
		if ours.Has(i) {
			part = append(part, job)
		}
	}
	return part, nil
}

// Run carries out jobs, and returns the folders of those that failed. One that fails
// does not stop the others, and one that another process has is left to it.
func Run(ctx context.Context, r *experiment.Runner, jobs []Job) (failed []string, err error) {
	var first error
	for i, job := range jobs {
		if job.onlyKept {
			r.Notef("run %d of %d is kept in %s", i+1, len(jobs), job.keptAt)
			continue
		}
		r.Notef("run %d of %d: %s", i+1, len(jobs), job.Out)
		_, err := r.Run(ctx, job.Request)
		if err == nil {
			err = job.keep()
		}
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return failed, err
		case errors.Is(err, rundir.ErrBusy):
			r.Notef("%v", err)
		default:
			r.Notef("failed: %v", err)
			failed, first = append(failed, job.Out), cmp.Or(first, err)
		}
	}
	if first != nil {
		return failed, fmt.Errorf("%d of %d runs failed; the first: %w", len(failed), len(jobs), first)
	}
	return nil, nil
}
