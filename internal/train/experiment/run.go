// Package experiment is the one place that joins the stages: it reads a corpus,
// splits it, fits and scores a learner, and leaves a folder that stands alone.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
	"hearsay/internal/train/results"
	"hearsay/internal/train/stances"
)

// Request is one run.
type Request struct {
	partition.Request
	Out  string
	From string // a run of A or a built-in model to go on from; empty starts afresh
}

// Runner carries out runs one after another. They share their backbones, their data, and its stances.
type Runner struct {
	progress.Log
	library model.Library
	loader  partition.Loader
	stances stances.Shared
}

// NewRunner returns a runner that talks to log.
func NewRunner(log progress.Log) *Runner {
	return &Runner{log, model.Library{Progress: log.Out}, partition.Loader{Log: log}, stances.Shared{}}
}

// Close frees what the runs shared.
func (r *Runner) Close() { r.library.Close() }

// OwnClasses returns the labels of a request's posts where they are all the user's own and the recipe names none.
func (r *Runner) OwnClasses(ctx context.Context, request Request) ([]string, error) {
	return r.loader.OwnClasses(ctx, request.Request)
}

// job is a run from its request to its folder.
type job struct {
	*Runner
	Request
	versions rundir.Versions
	data     *partition.Data
	origin   *origin // nil without Request.From
	folder   *rundir.Lock
}

// Run trains and scores, and returns the figures. Given a folder with the same
// run in it, it goes on from where that stopped, or returns its figures if it finished.
func (r *Runner) Run(ctx context.Context, request Request) (metrics model.Metrics, err error) {
	j := &job{Runner: r, Request: request}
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
			j.Notef("warning: %s keeps no fingerprint of inputs other than threads", j.Out)
		}
	}
	j.Notef("%s holds this run already, finished; it stays as it is", j.Out)
	return nil
}

func (j *job) checkComplete(ctx context.Context) error {
	run, names := rundir.At(j.Out), []string{rundir.MetricsFile, rundir.ReportFile}
	for _, split := range model.Splits {
		if len(j.data.Split(split)) > 0 && (split == model.FoldsSplit || j.data.HasFinalModel()) {
			names = append(names, rundir.AnswerFile(split), rundir.ProbabilitiesFile(split))
		}
	}
	for _, name := range names {
		if !run.Has(name) {
			return fmt.Errorf("%s is missing", run.Path(name))
		}
	}
	if !j.data.HasFinalModel() {
		return nil
	}
	trained, err := model.Open(ctx, &j.library, run)
	if err == nil {
		trained.Close()
	}
	return err
}

func (j *job) carryOut(ctx context.Context) (err error) {
	t := &trainer{Log: j.Log, library: &j.library, data: j.data, origin: j.origin, folder: j.folder}
	if model.LearnsFromStances(j.Recipe) {
		if t.stances, err = j.stances.Open(ctx, &j.library, j.Log, j.data); err != nil {
			return err
		}
		defer t.stances.Close()
	}
	j.Notef("task %s, recipe %s: %d threads to train on, %d dev, %d test",
		j.Recipe.TaskName, j.Recipe.Name, len(j.data.Train), len(j.data.Dev), len(j.data.Test))
	own := plan{recipe: j.Recipe, work: j.folder.Work()}
	if j.origin != nil {
		own.origin = &j.origin.Stored
	}
	run, validation := results.Run{Recipe: j.Recipe, Data: j.data}, validator{t, j.versions}
	if run.Stages, err = validation.stages(ctx, own); err != nil {
		return err
	}
	if j.Recipe.Floor && !model.KindOf(j.Recipe).Floor {
		recipe, err := config.Load(results.BagFloor, j.Recipe.TaskName, "labels="+j.Recipe.Labels)
		if err != nil {
			return err
		}
		if run.Floor, err = validation.stages(ctx, plan{recipe: recipe, work: j.folder.Work("floor")}); err != nil {
			return err
		}
	}
	if run.From, err = j.origin.compare(ctx, t); err != nil {
		return err
	}
	return j.folder.Publish(func(dir string) error {
		if j.Recipe.Task().Posts && j.data.Folds != nil {
			err = stances.WriteDigests(dir, j.data.Labelled)
		}
		if err == nil {
			err = j.writeModel(dir, t.stances, &run)
		}
		if err != nil {
			return err
		}
		return run.Write(dir)
	})
}

// writeModel copies rather than moves, so that a run killed now still has its model.
func (j *job) writeModel(dir string, from *stances.Run, run *results.Run) error {
	final := rundir.At(j.folder.Work(finalStage))
	if !final.HasModel() {
		return nil
	}
	if err := os.CopyFS(filepath.Join(dir, rundir.ModelFolder), final.Sub(rundir.ModelFolder).Files); err != nil {
		return err
	}
	if model.TakesStances(j.Recipe) {
		return from.CopyInto(dir)
	}
	if !expands(j.Recipe, j.data) {
		return nil
	}
	var e expansion
	if err := rundir.ReadJSON(final, expansionWork, &e); err != nil {
		return err
	}
	run.Expansion = e.Table
	return rundir.WriteJSONLines(filepath.Join(dir, expansionFile), e.Added)
}
