// Package experiment is the one place that joins the stages: it reads a corpus,
// splits it, fits and scores a learner, and leaves a folder that stands alone.
package experiment

import (
	"context"
	"errors"
	"fmt"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/task"
)

// Request is one run.
type Request struct {
	Recipe config.Recipe
	Data   []string // paths, or names of data; none is RumourEval 2019, downloaded
	Extra  []string // more threads for A and B, or expansion sets for A; side files for rumour
	Folds  string   // event, random, a file, or empty
	Out    string
	From   string // a run of A to go on from, or a built-in model; empty starts afresh

	// Columns and SkipBad are those of corpus.Options, for Data and Extra.
	Columns map[string]string
	SkipBad bool
}

// Runner carries out runs one after another. They share their backbones, and their data, which it reads once.
type Runner struct {
	Console
	library model.Library
	corpora map[string]*corpus.Corpus
}

// NewRunner returns a runner that talks to console.
func NewRunner(console Console) *Runner {
	return &Runner{console, model.Library{Progress: console.Progress}, map[string]*corpus.Corpus{}}
}

// Close frees what the runs shared.
func (r *Runner) Close() { r.library.Close() }

// job is a run under way.
type job struct {
	*Runner
	Request
	task     task.Task
	versions rundir.Versions
	data     *partition
	stances  *stanceRun // nil unless the recipe takes stances from a run
	origin   *origin    // nil without Request.From
	folder   *rundir.Lock
}

// Run trains and scores, and returns the figures. Given a folder with the same
// run in it, it goes on from where that stopped, or returns its figures if it finished.
func (r *Runner) Run(ctx context.Context, request Request) (metrics model.Metrics, err error) {
	j := &job{Runner: r, Request: request, task: request.Recipe.Task()}
	record, err := j.prepare(ctx)
	if err != nil {
		return metrics, err
	}
	if j.folder, err = rundir.Acquire(j.Out, record); err != nil {
		return metrics, err
	}
	defer func() { err = errors.Join(err, j.folder.Release()) }()
	if j.folder.Finished {
		err = j.acceptFinished(ctx, record)
	} else if err = j.carryOut(ctx); err != nil && ctx.Err() != nil && j.folder.Resumable() {
		r.Notef("interrupted; the same command goes on from here")
	}
	if err != nil {
		return metrics, err
	}
	return model.ReadMetrics(rundir.At(j.Out))
}

// acceptFinished checks what it can of a run that has no checksums.
func (j *job) acceptFinished(ctx context.Context, record rundir.Record) error {
	if j.folder.Unsealed {
		if err := j.checkComplete(ctx); err != nil {
			return rundir.Incomplete(j.Out, err)
		}
		if len(record.Inputs) > 0 {
			j.Notef("warning: %s is of an earlier release, which kept no fingerprint of inputs other than threads", j.Out)
		}
	}
	j.Notef("%s holds this run already, finished; it stays as it is", j.Out)
	return nil
}

func (j *job) checkComplete(ctx context.Context) error {
	run, names := rundir.At(j.Out), []string{rundir.MetricsFile, rundir.ReportFile}
	for _, split := range model.Splits {
		if len(j.data.split(split)) > 0 && (split == model.FoldsSplit || j.hasFinalModel()) {
			names = append(names, answerFile(split), probabilitiesFile(split))
		}
	}
	for _, name := range names {
		if !run.Has(name) {
			return fmt.Errorf("%s is missing", run.Path(name))
		}
	}
	if !j.hasFinalModel() {
		return nil
	}
	trained, err := model.Open(ctx, &j.library, run)
	if err == nil {
		trained.Close()
	}
	return err
}

func (j *job) hasFinalModel() bool { return j.data.Folds == nil || !j.Recipe.FoldsOnly }

func (j *job) carryOut(ctx context.Context) (err error) {
	if model.TakesStances(j.Recipe) {
		if j.stances, err = j.openStanceRun(ctx); err != nil {
			return err
		}
		defer j.stances.model.Close()
	}
	j.Notef("task %s, recipe %s: %d threads to train on, %d dev, %d test",
		j.task.Name, j.Recipe.Name, len(j.data.Train), len(j.data.Dev), len(j.data.Test))
	own := plan{recipe: j.Recipe, work: j.folder.Work()}
	if j.origin != nil {
		own.origin = &j.origin.Stored
	}
	ours, err := j.stages(ctx, own)
	if err != nil {
		return err
	}
	var floor []stage
	if j.Recipe.Floor && !model.KindOf(j.Recipe).Floor {
		recipe, err := config.Load(bagFloor, j.task.Name, "labels="+j.Recipe.Labels)
		if err != nil {
			return err
		}
		if floor, err = j.stages(ctx, plan{recipe: recipe, work: j.folder.Work("floor")}); err != nil {
			return err
		}
	}
	if err := j.compareWithOrigin(ctx); err != nil {
		return err
	}
	return j.folder.Publish(func(dir string) error { return j.write(dir, ours, floor) })
}
