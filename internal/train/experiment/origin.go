package experiment

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/internal/train/learner"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// rehearsedPerPost is how many written posts an epoch goes over again for each new one.
const rehearsedPerPost = 4

var (
	// shapeSettings are those that a run must share with the model that it goes on from.
	shapeSettings = []string{
		"model", "labels", "backbone", "layers", "tuning", "rank", "fixed_layers", "fixed_words", "normalise", "layout",
	}
	// keptSettings are those that it takes over, and may change.
	keptSettings = []string{
		"source_tokens", "reply_tokens", "chain_tokens", "basis_weight", "claim_weight", "bag_share", "deny_boost",
	}
)

// origin is the model that Request.From names.
type origin struct {
	model.Stored
	written []thread.Thread // if it learnt from them, and the run has no extra threads
	figures model.Origin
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

func (j *job) openOrigin(ctx context.Context) error {
	if j.From == "" {
		return nil
	}
	stored, err := findOrigin(j.From)
	if err != nil {
		return err
	}
	theirs := stored.Recipe.List()
	for i, ours := range j.Recipe.List() {
		if slices.Contains(shapeSettings, ours.Key) && ours.Value != theirs[i].Value {
			return fmt.Errorf("--from %s has %s=%s, so the run cannot have %s", j.From, ours.Key, theirs[i].Value, ours.Value)
		}
	}
	j.origin = &origin{Stored: stored, figures: model.Origin{Model: j.From}}
	if len(j.data.Extra) > 0 || j.task.Own || !slices.Contains(stored.Fitted.Corpora, dataset.Written) {
		return nil
	}
	written, err := dataset.ReadBuiltIn(ctx, corpus.Options{}, dataset.Written)
	if err != nil {
		return err
	}
	j.origin.written = unseen(written.Threads, slices.Concat(j.data.Labelled, j.data.Test), task.A.Labelled)
	return nil
}

// rehearsal mixes what the origin knew among the new posts, so that it is not erased.
func (o *origin) rehearsal(p plan) []learner.Corpus {
	if o == nil || o.written == nil {
		return nil
	}
	weight := float64(rehearsedPerPost*len(task.A.Gold(p.train))) / float64(len(task.A.Gold(o.written)))
	return []learner.Corpus{{Name: dataset.Written, Threads: o.written, Weight: min(weight, 1)}}
}

// compareWithOrigin scores the origin on the run's splits, and both it and the final model on the checks.
func (j *job) compareWithOrigin(ctx context.Context) (err error) {
	if j.origin == nil || !j.Recipe.Floor {
		return nil
	}
	checks := &corpus.Corpus{}
	if !j.task.Own {
		if checks, err = dataset.ReadBuiltIn(ctx, corpus.Options{}, dataset.Checks); err != nil {
			return err
		}
	}
	sets := [][]thread.Thread{j.data.split(model.FoldsSplit), j.data.Dev, j.data.Test, checks.Threads}
	before, err := j.scoreStored(ctx, j.origin.Dir, sets...)
	if err != nil {
		return err
	}
	figures := &j.origin.figures
	figures.Before, figures.ChecksBefore = model.Scores{Folds: before[0], Dev: before[1], Test: before[2]}, before[3]
	if final := rundir.At(j.folder.Work(finalStage)); final.HasModel() {
		after, err := j.scoreStored(ctx, final.Sub(rundir.ModelFolder), checks.Threads)
		if err != nil {
			return err
		}
		figures.ChecksAfter = after[0]
	}
	return nil
}

// scoreStored gives nil for a set that has no labels.
func (j *job) scoreStored(ctx context.Context, dir rundir.Dir, sets ...[]thread.Thread) ([]*submission.Figures, error) {
	trained, err := model.OpenFolder(ctx, &j.library, dir)
	if err != nil {
		return nil, err
	}
	defer trained.Close()
	figures := make([]*submission.Figures, len(sets))
	for i, threads := range sets {
		if gold := j.task.Gold(threads); len(gold) > 0 {
			predicted, err := j.predict(ctx, trained, threads, "", j.log().Meter("before and after"))
			if err != nil {
				return nil, err
			}
			figures[i] = new(predicted.Figures(gold))
		}
	}
	return figures, nil
}

// change sets a run's figures beside its origin's. It has no rows without --from.
func change(m model.Metrics) (table report.Breakdown) {
	if m.From == nil {
		return table
	}
	table.Title, table.Header = "Before and after", []string{"from " + m.From.Model, "posts", "before", "after"}
	add := func(name string, before, after *submission.Figures) {
		if before != nil && after != nil {
			row := []string{name, strconv.Itoa(after.Count), evaluate.SpellFigures(*before), evaluate.SpellFigures(*after)}
			table.Rows = append(table.Rows, row)
		}
	}
	for _, split := range model.Splits {
		add(split, m.From.Before.Of(split), m.Of(split))
	}
	add("checks (model-written)", m.From.ChecksBefore, m.From.ChecksAfter)
	return table
}
