package recipe

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hearsay/corpus"
	"hearsay/expand"
	"hearsay/models"
	"hearsay/thread"
)

// Request is one run.
type Request struct {
	Recipe Recipe
	Data   string   // a path, or the name of data; empty is RumourEval 2019, downloaded
	Extra  []string // more threads for A and B, or expansion sets for A; side files for rumour
	Folds  string   // event, random, a file, or empty
	Out    string
	From   string // a run of A to go on from, or ShippedModel; empty starts afresh
}

// Runner carries out runs one after another, sharing their data and backbones.
type Runner struct {
	Console
	library models.Library
	corpora map[string]*corpus.Corpus
}

// NewRunner returns a runner that talks to console.
func NewRunner(console Console) *Runner {
	return &Runner{Console: console, library: models.Library{Progress: console.Progress}, corpora: map[string]*corpus.Corpus{}}
}

// Close frees what the runs shared.
func (r *Runner) Close() { r.library.Close() }

// job is a run under way.
type job struct {
	*Runner
	Request
	data    *dataset
	stances *stanceRun // nil unless the recipe takes stances from a run
	origin  *origin    // nil without Request.From
	folder  *runFolder
}

// Run trains and scores, and returns the figures. Given a folder with the same
// run in it, it goes on from where that stopped, or returns its figures if it finished.
func (r *Runner) Run(ctx context.Context, request Request) (metrics Metrics, err error) {
	j := &job{Runner: r, Request: request}
	record, err := j.prepare(ctx)
	if err != nil {
		return metrics, err
	}
	folder, err := claim(j.Out, record)
	if err != nil {
		return metrics, err
	}
	defer func() { err = errors.Join(err, folder.release()) }()
	if folder.finished {
		r.Notef("%s holds this run already, finished; it stays as it is", j.Out)
	} else if err := j.carryOut(ctx, folder); err != nil {
		if ctx.Err() != nil && folder.resumable() {
			r.Notef("interrupted; the same command goes on from here")
		}
		return metrics, err
	}
	return ReadMetrics(Folder(j.Out))
}

// prepare finds what is wrong with the request or its data before any training.
func (j *job) prepare(ctx context.Context) (record Record, err error) {
	if j.Data == "" && j.Recipe.Task == TaskRumour {
		return record, errors.New("task rumour needs --data: PHEME, Twitter15/16 (see docs/data.md) or your own threads")
	} else if j.Data == "" {
		j.Data = OfficialData
	}
	record = Record{Format: FormatVersion, Data: j.Data, Extra: j.Extra, Folds: j.Folds, From: j.From}
	if record.Versions, err = VersionsFor(j.Recipe.Device, j.Recipe.Precision); err != nil {
		return record, err
	}
	if j.data, err = j.dataset(ctx, j.Request); err != nil {
		return record, err
	}
	if err := j.openOrigin(ctx); err != nil {
		return record, err
	}
	if record.Checksum, err = j.checksum(); err != nil {
		return record, err
	}
	if err := j.checkExpansion(); err != nil {
		return record, err
	}
	if j.Recipe.usesBackbone() {
		j.Recipe.Backbone, err = j.pin(ctx, j.Recipe.Backbone)
	} else if j.Recipe.Entailment != "" {
		if j.Recipe.Entailment, err = j.pin(ctx, j.Recipe.Entailment); err == nil {
			_, err = openEntailment(ctx, &j.library, j.Recipe)
		}
	}
	record.Recipe = j.Recipe
	return record, err
}

func (j *job) checkExpansion() error {
	switch {
	case j.expands(j.Recipe):
		return j.checkJudge()
	case j.Recipe.Expand:
		j.Notef("no --extra was given, so this runs without expansion. %s", expand.Sources())
	case j.Recipe.Task == TaskA && len(j.Extra) > 0 && len(j.data.Extra) == 0:
		j.Notef("warning: --extra goes unused, since it holds no labelled thread and expand=false")
	}
	return nil
}

// pin downloads a pretrained model, and names it so that the run finds the same one from anywhere.
func (j *job) pin(ctx context.Context, name string) (pinned string, err error) {
	if info, missing := os.Stat(name); missing == nil && info.IsDir() {
		if name, err = filepath.Abs(name); err != nil {
			return "", err
		}
	}
	backbone, err := j.library.Backbone(ctx, name)
	if err != nil {
		return "", err
	}
	return backbone.Name, nil
}

func (j *job) checksum() (string, error) {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	for _, t := range slices.Concat(j.data.Train, j.data.Dev, j.data.Test, j.data.Extra) {
		if err := encoder.Encode(t); err != nil {
			return "", fmt.Errorf("thread %s: %w", t.ID, err)
		}
	}
	fmt.Fprintln(sum, j.data.Folds)
	if j.origin != nil {
		fmt.Fprintln(sum, j.origin.stored.Checksum)
	}
	for _, path := range j.Extra {
		if path == WrittenData {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", fmt.Errorf("--extra: %w", err)
		}
		fmt.Fprintln(sum, info.Size())
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func (j *job) carryOut(ctx context.Context, folder *runFolder) (err error) {
	j.folder = folder
	if j.Recipe.TakesStances() {
		if j.stances, err = openStanceRun(ctx, &j.library, j.Recipe.Stances); err != nil {
			return err
		}
		defer j.stances.model.Close()
	}
	j.Notef("task %s, recipe %s: %d threads to train on, %d dev, %d test", j.Recipe.Task, j.Recipe.Name, len(j.data.Train), len(j.data.Dev), len(j.data.Test))
	ours, err := j.stages(ctx, j.Recipe, folder.work())
	if err != nil {
		return err
	}
	var floor []stage
	if j.Recipe.Floor && j.Recipe.Model != "bag" {
		recipe, err := Load("bag", j.Recipe.Task)
		if err != nil {
			return err
		}
		if floor, err = j.stages(ctx, recipe, folder.work("floor")); err != nil {
			return err
		}
	}
	if err := j.compareWithOrigin(ctx); err != nil {
		return err
	}
	return folder.publish(func(dir string) error { return j.write(dir, folder.work(finalStage), ours, floor) })
}

const finalStage = "final"

// stages trains and applies a model for each fold, and then the final one.
func (j *job) stages(ctx context.Context, recipe Recipe, work string) ([]stage, error) {
	var stages []stage
	add := func(name string, l lesson, splits map[string][]thread.Thread) error {
		l.name, l.recipe, l.work = recipe.Name+", "+name, recipe, filepath.Join(work, name)
		done, err := once(l.work+".json", func() (stage, error) { return j.stage(ctx, l, splits) })
		done.Name = name
		stages = append(stages, done)
		if err == nil && name != finalStage {
			err = os.RemoveAll(l.work)
		}
		return err
	}
	for fold := range j.data.foldCount() {
		train, held := j.data.fold(fold)
		if err := add(fmt.Sprint("fold-", fold+1), lesson{train: train, scored: held}, map[string][]thread.Thread{foldsSplit: held}); err != nil {
			return nil, err
		}
	}
	final := lesson{train: j.data.Train, dev: j.data.Dev, scored: slices.Concat(j.data.Dev, j.data.Test)}
	if recipe.FitBiases && j.data.Folds != nil {
		final.biases = j.biasFolds(stages)
	} else if recipe.FitBiases {
		final.train, final.held = corpus.HoldOut(final.train, heldOutShare, uint64(recipe.Seed))
	}
	if j.data.Folds != nil && j.Recipe.FoldsOnly {
		return stages, nil
	}
	err := add(finalStage, final, map[string][]thread.Thread{thread.Dev: j.data.Dev, thread.Test: j.data.Test})
	return stages, err
}
