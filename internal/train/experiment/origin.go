package experiment

import (
	"context"
	"fmt"
	"slices"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/partition"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// rehearsedPerPost is how many written posts an epoch goes over again for each new one.
const rehearsedPerPost = 4

var (
	// shapeSettings are those that a run must share with the model that it goes on from.
	shapeSettings = []string{
		"model", "backbone", "layers", "tuning", "rank", "fixed_layers", "fixed_words", "normalise", "layout",
	}
	// keptSettings are those that it takes over, and may change.
	keptSettings = []string{
		"source_tokens", "reply_tokens", "chain_tokens", "basis_weight", "claim_weight", "bag_share", "deny_boost",
		"tail_share", "labels",
	}
)

// origin is the model that Request.From names.
type origin struct {
	model.Stored
	written []thread.Thread // if it learnt from them, and the run has no extra threads
	name    string
}

func findOrigin(from string) (model.Stored, error) {
	stored, err := model.FindWhole(model.StanceRun(from))
	if err != nil {
		return stored, fmt.Errorf("--from: %w", err)
	}
	r := stored.Recipe
	if !r.Task().Posts || !model.KindOf(r).Continues || r.Members > 1 || stored.Fitted.Features != nil {
		return stored, fmt.Errorf("--from %s: want a run of task A with one transformer, and no features", from)
	}
	return stored, nil
}

// Inherited returns the settings, as KEY=VALUE, that a run takes over from the model that it goes on from.
func Inherited(from string) (settings []string, err error) {
	stored, err := findOrigin(from)
	if err != nil {
		return nil, err
	}
	for _, setting := range stored.Recipe.List() {
		if slices.Contains(shapeSettings, setting.Key) || slices.Contains(keptSettings, setting.Key) {
			settings = append(settings, setting.Key+"="+setting.Value)
		}
	}
	return settings, nil
}

// NeedsNewHead reports whether a recipe has other classes than the model that it goes on from.
func NeedsNewHead(from string, r config.Recipe) bool {
	stored, err := model.Find(model.StanceRun(from))
	return err == nil && !slices.Equal(stored.Classes, r.Task().Classes)
}

// openOrigin gives nil for a run that starts afresh.
func openOrigin(ctx context.Context, from string, data *partition.Data) (*origin, error) {
	if from == "" {
		return nil, nil
	}
	stored, err := findOrigin(from)
	if err != nil {
		return nil, err
	}
	recipe := data.Request.Recipe
	theirs := stored.Recipe.List()
	for i, ours := range recipe.List() {
		if slices.Contains(shapeSettings, ours.Key) && ours.Value != theirs[i].Value {
			return nil, fmt.Errorf("--from %s has %s=%s, so the run cannot have %s=%s",
				from, ours.Key, theirs[i].Value, ours.Key, ours.Value)
		}
	}
	o := &origin{Stored: stored, name: from}
	if len(data.Extra) > 0 || recipe.Task().Own || !slices.Contains(stored.Fitted.Corpora, dataset.Written) {
		return o, nil
	}
	written, err := dataset.ReadBuiltIn(ctx, corpus.Options{}, dataset.Written)
	if err != nil {
		return nil, err
	}
	o.written = partition.Unseen(written.Threads, slices.Concat(data.Labelled, data.Test), task.A.Labelled)
	return o, nil
}

func (o *origin) checksum() string {
	if o == nil {
		return ""
	}
	return o.Checksum
}

// rehearsal mixes what the origin knew among the new posts, so that it is not erased.
func (o *origin) rehearsal(p plan) []learner.Corpus {
	if o == nil || o.written == nil {
		return nil
	}
	weight := float64(rehearsedPerPost*len(task.A.Gold(p.train))) / float64(len(task.A.Gold(o.written)))
	return []learner.Corpus{{Name: dataset.Written, Threads: o.written, Weight: min(weight, 1)}}
}

// compare scores the origin on the run's splits, and both it and the final model on the checks.
func (o *origin) compare(ctx context.Context, t *trainer) (figures *model.Origin, err error) {
	if o == nil {
		return nil, nil
	}
	figures, checks := &model.Origin{Model: o.name}, &corpus.Corpus{}
	if !t.data.Request.Recipe.Floor || !slices.Equal(o.Classes, t.task().Classes) {
		return figures, nil
	}
	if !t.task().Own {
		if checks, err = dataset.ReadBuiltIn(ctx, corpus.Options{}, dataset.Checks); err != nil {
			return nil, err
		}
	}
	before, err := scoreStored(ctx, t, o.Dir, t.data.Split(model.FoldsSplit), t.data.Dev, t.data.Test, checks.Threads)
	if err != nil {
		return nil, err
	}
	figures.Before, figures.ChecksBefore = model.Scores{Folds: before[0], Dev: before[1], Test: before[2]}, before[3]
	if final := rundir.At(t.folder.Work(finalStage)); final.HasModel() {
		after, err := scoreStored(ctx, t, final.Sub(rundir.ModelFolder), checks.Threads)
		if err != nil {
			return nil, err
		}
		figures.ChecksAfter = after[0]
	}
	return figures, nil
}

// scoreStored gives nil for a set that has no labels.
func scoreStored(
	ctx context.Context, t *trainer, dir rundir.Dir, sets ...[]thread.Thread,
) ([]*submission.Figures, error) {
	trained, err := model.OpenFolder(ctx, t.library, dir)
	if err != nil {
		return nil, err
	}
	defer trained.Close()
	figures := make([]*submission.Figures, len(sets))
	for i, threads := range sets {
		if gold := t.task().Gold(threads); len(gold) > 0 {
			predicted, err := t.predict(ctx, trained, threads, "", t.Meter("before and after"))
			if err != nil {
				return nil, err
			}
			figures[i] = new(predicted.Figures(gold))
		}
	}
	return figures, nil
}
