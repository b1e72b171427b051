package recipe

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
)

// Sweep is a grid of runs: every row, with every combination of Grid, under
// every kind of folds and every seed.
type Sweep struct {
	Task      string
	Data      string
	Extra     []string
	Out       string
	Seeds     []int
	Folds     []string // "" stands for the dev split
	Set       table
	Grid      map[string][]value
	Rows      []SweepRow      `toml:"row"`
	Ensembles []SweepEnsemble `toml:"ensemble"`
	// Overrides are settings from the command line, which win over the file's.
	Overrides []string `toml:"-"`
}

// SweepRow is one system.
type SweepRow struct {
	Name, Recipe, Task string
	Set                table
	Published          string // a figure to print beside ours
}

// SweepEnsemble averages runs, each named as ROW/SEED.
type SweepEnsemble struct {
	Name      string
	Members   []string
	Published string
}

// SweepJob is one run of a sweep.
type SweepJob struct {
	Request
	row     SweepRow
	variant string // its place in the grid and its folds
}

const mostSweepJobs = 100_000

// ReadSweep reads a sweep file.
func ReadSweep(path string) (*Sweep, error) {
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
		if len(s.Grid[key]) == 0 || len(all)*len(s.Grid[key]) > mostSweepJobs {
			return nil, fmt.Errorf("the grid must have from 1 to %d combinations", mostSweepJobs)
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
func (s *Sweep) seeds(row SweepRow) []int {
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
func (s *Sweep) Jobs() ([]SweepJob, error) {
	combinations, err := s.combinations()
	if err != nil {
		return nil, err
	}
	var jobs []SweepJob
	for _, combination := range combinations {
		for _, folds := range append(slices.Clone(s.Folds), "")[:max(len(s.Folds), 1)] {
			variant := slices.Clone(combination)
			if folds != "" {
				variant = append(variant, "folds="+filepath.Base(folds))
			}
			for _, row := range s.Rows {
				row.Name = cmp.Or(row.Name, row.Recipe)
				for _, seed := range s.seeds(row) {
					settings := slices.Concat(s.Set.settings(), row.Set.settings(), combination, s.Overrides, []string{fmt.Sprint("seed=", seed)})
					recipe, err := Load(cmp.Or(row.Recipe, "default"), cmp.Or(row.Task, s.Task), settings...)
					if err != nil {
						return nil, fmt.Errorf("row %s: %w", row.Name, err)
					}
					job := SweepJob{Request{Recipe: recipe, Data: s.Data, Extra: s.Extra, Folds: folds}, row, strings.Join(variant, " ")}
					job.Out = filepath.Join(s.folder(job.variant, row.Name), fmt.Sprint("seed-", seed))
					jobs = append(jobs, job)
				}
			}
		}
	}
	return jobs, s.check(jobs)
}

func (s *Sweep) folder(variant, name string) string {
	if variant == "" {
		return filepath.Join(s.Out, folderName(name))
	}
	return filepath.Join(s.Out, folderName(variant), folderName(name))
}

func (s *Sweep) check(jobs []SweepJob) error {
	folders, members := map[string]bool{}, map[string]bool{}
	for _, job := range jobs {
		if folders[job.Out] {
			return fmt.Errorf("two runs would share %s: give each row its own name", job.Out)
		}
		folders[job.Out], members[job.member()] = true, true
	}
	for _, ensemble := range s.Ensembles {
		if len(ensemble.Members) == 0 || slices.ContainsFunc(ensemble.Members, func(member string) bool { return !members[member] }) {
			return fmt.Errorf("ensemble %s: each of its members must be ROW/SEED, with the name of a row", ensemble.Name)
		}
	}
	return nil
}

func (j SweepJob) member() string { return fmt.Sprintf("%s/%d", j.row.Name, j.Recipe.Seed) }

// Finished reports whether the job's folder holds a finished run.
func (j SweepJob) Finished() bool { return Folder(j.Out).has(recordFile) }

// Shard returns part I of N, written I/N and counted from 0. An empty spec is all.
func Shard(jobs []SweepJob, spec string) ([]SweepJob, error) {
	first, second, _ := strings.Cut(cmp.Or(spec, "0/1"), "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return nil, fmt.Errorf("--shard %s: want I/N, with I from 0 to N-1", spec)
	}
	var part []SweepJob
	for i, job := range jobs {
		if i%count == index {
			part = append(part, job)
		}
	}
	return part, nil
}

// Sweep carries out jobs. One that fails does not stop the others, and one that
// another process has is left to it.
func (r *Runner) Sweep(ctx context.Context, jobs []SweepJob) error {
	var failures []error
	for i, job := range jobs {
		r.Notef("run %d of %d: %s", i+1, len(jobs), job.Out)
		switch _, err := r.Run(ctx, job.Request); {
		case err == nil:
		case ctx.Err() != nil:
			return err
		case errors.Is(err, ErrBusy):
			r.Notef("%v", err)
		default:
			r.Notef("failed: %v", err)
			failures = append(failures, err)
		}
	}
	if len(failures) > 0 {
		return fmt.Errorf("%d of %d runs failed; the first: %w", len(failures), len(jobs), failures[0])
	}
	return nil
}
