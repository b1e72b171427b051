package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/distil"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/stances"
)

// prepare finds what is wrong with the request or its data before any training.
func (j *job) prepare(ctx context.Context) (record rundir.Record, err error) {
	if len(j.Data) == 0 && !j.Recipe.Task().Official {
		return record, fmt.Errorf("task %s needs --data here: PHEME, Twitter15/16 (see docs/data.md) or your own threads",
			j.Recipe.TaskName)
	} else if len(j.Data) == 0 {
		j.Data = []string{dataset.Official}
	}
	record = rundir.Record{
		Format: rundir.FormatVersion, Data: j.Data[0], MoreData: j.Data[1:], Extra: j.Extra, Folds: j.Folds, From: j.From,
		Columns: j.Columns, SkipBad: j.SkipBad,
	}
	if err := cmp.Or(j.Recipe.Check(), learner.Check(j.Recipe)); err != nil {
		return record, err
	}
	if keys := learner.Unread(j.Recipe); len(keys) > 0 {
		j.Notef("warning: model=%s trains no network, so it ignores %s", j.Recipe.Model, strings.Join(keys, ", "))
	}
	if j.versions, err = VersionsFor(j.Recipe.Device, j.Recipe.Precision); err != nil {
		return record, err
	}
	if j.data, err = j.loader.Load(ctx, j.Request.Request); err != nil {
		return record, err
	}
	if j.origin, err = openOrigin(ctx, j.From, j.data); err != nil {
		return record, err
	}
	if j.origin != nil {
		if err := j.warnOfKnown(j.From, j.origin.Dir); err != nil {
			return record, err
		}
	}
	if err := j.chooseEncoder(); err != nil {
		return record, err
	}
	if record.Checksum, err = j.data.Checksum(j.origin.checksum()); err != nil {
		return record, err
	}
	if err := cmp.Or(j.data.CheckCorpora(j.Log), checkExpansion(j.Log, j.data), distil.Check(j.Recipe)); err != nil {
		return record, err
	}
	if err := j.pinModels(ctx); err != nil {
		return record, err
	}
	record.Recipe, record.Versions = j.Recipe, j.versions
	record.Inputs, err = j.fingerprints()
	return record, err
}

func (j *job) pinModels(ctx context.Context) (err error) {
	if model.UsesBackbone(j.Recipe) {
		j.Recipe.Backbone, err = j.pin(ctx, j.Recipe.Backbone)
	} else if j.Recipe.Entailment != "" {
		if j.Recipe.Entailment, err = j.pin(ctx, j.Recipe.Entailment); err == nil {
			_, err = j.library.EntailmentOf(ctx, j.Recipe)
		}
	}
	return err
}

// pin downloads a pretrained model, and names it so that the run finds the same one from anywhere.
func (j *job) pin(ctx context.Context, name string) (pinned string, err error) {
	if isFolder(name) {
		if name, err = filepath.Abs(name); err != nil {
			return "", err
		}
	}
	found, err := j.library.Encoders().Backbone(ctx, name)
	if err != nil {
		return "", err
	}
	return found.Name, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// fingerprints covers the inputs that are read after the threads, which the checksum of the data leaves out.
func (j *job) fingerprints() (map[string]string, error) {
	r, prints := j.Recipe, map[string]string{}
	paths := map[string]string{}
	for i, path := range j.data.Sets {
		paths[fmt.Sprint("--extra number ", i+1)] = path
	}
	if model.KindOf(r).Network && !model.UsesBackbone(r) {
		paths["vectors"] = r.Vectors
	}
	// A model from the hub is named with its commit.
	if model.UsesBackbone(r) && isFolder(r.Backbone) {
		paths["backbone"] = r.Backbone
	}
	if isFolder(r.Entailment) {
		paths["entailment"] = r.Entailment
	}
	for name, path := range paths {
		var err error
		if prints[name], err = rundir.Fingerprint(path); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for name, take := range j.modelPrints() {
		var err error
		if prints[name], err = take(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return prints, nil
}

// modelPrints returns what takes the fingerprint of each run or recipe that this run builds on.
func (j *job) modelPrints() map[string]func() (string, error) {
	prints := map[string]func() (string, error){}
	if j.origin != nil {
		prints["--from"] = j.origin.Dir.Fingerprint
	}
	if j.Recipe.Teacher != "" {
		prints["teacher="+j.Recipe.Teacher] = model.StanceRun(j.Recipe.Teacher).Sub(rundir.ModelFolder).Fingerprint
	}
	if model.LearnsFromStances(j.Recipe) {
		prints["stances="+j.Recipe.Stances] = func() (string, error) { return stances.Fingerprint(j.Recipe.Stances) }
	}
	if expands(j.Recipe, j.data) && j.Recipe.Judge != noJudge {
		prints["judge="+j.Recipe.Judge] = func() (string, error) {
			judge, named, err := judgeRecipe(j.Recipe)
			if err != nil || !named {
				return rundir.At(j.Recipe.Judge).Sub(rundir.ModelFolder).Fingerprint()
			}
			changed := judge.Differences(config.Base(judge.TaskName)) // which a setting of a later release is not
			return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, changed))), nil
		}
	}
	return prints
}
