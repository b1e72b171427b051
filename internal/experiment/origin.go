package experiment

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"hearsay/corpus"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/learner"
	"hearsay/models"
	"hearsay/shipped"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// ShippedModel names the model that ships, where a run's folder is expected.
const ShippedModel = "shipped"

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

// Origin is the model that a run went on from, and what the run changed.
type Origin struct {
	Model string `json:"model"`
	// Before are its figures on the run's own splits.
	Before Scores `json:"before"`
	// The figures on the model-written checks show what was forgotten.
	ChecksBefore *submission.Figures `json:"checks_before,omitempty"`
	ChecksAfter  *submission.Figures `json:"checks_after,omitempty"`
}

// origin is the model that Request.From names.
type origin struct {
	learner.Stored
	written []thread.Thread // if it learnt from them, and the run has no extra threads
	figures Origin
}

// ShippedRun returns the run that the binary embeds.
func ShippedRun() rundir.Dir { return rundir.Dir{Files: shipped.Run(), Name: "the shipped model"} }

// StanceRun returns the run of A that a name stands for: ShippedModel, a run of A, or the one inside a run of B.
func StanceRun(name string) rundir.Dir {
	run := rundir.At(name)
	if name == ShippedModel {
		run = ShippedRun()
	}
	if inner, found := run.StanceRun(); found {
		return inner
	}
	return run
}

func findOrigin(from string) (learner.Stored, error) {
	stored, err := learner.FindWhole(StanceRun(from))
	if err != nil {
		return stored, fmt.Errorf("--from: %w", err)
	}
	r := stored.Recipe
	if !r.Task().Posts || !learner.KindOf(r).Continues || r.Members > 1 || stored.Fitted.Features != nil {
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
	j.origin = &origin{Stored: stored, figures: Origin{Model: j.From}}
	if len(j.data.Extra) > 0 || j.task.Own || !slices.Contains(stored.Fitted.Corpora, WrittenData) {
		return nil
	}
	written, err := readBuiltIn(ctx, corpus.Options{}, WrittenData)
	if err != nil {
		return err
	}
	j.origin.written = unseen(written.Threads, slices.Concat(j.data.Labelled, j.data.Test), task.A.Labelled)
	return nil
}

// rehearsal mixes what the origin knew among the new posts, so that it is not erased.
func (o *origin) rehearsal(p plan) []models.Corpus {
	if o == nil || o.written == nil {
		return nil
	}
	weight := float64(rehearsedPerPost*len(task.A.Gold(p.train))) / float64(len(task.A.Gold(o.written)))
	return []models.Corpus{{Name: WrittenData, Threads: o.written, Weight: min(weight, 1)}}
}

// compareWithOrigin scores the origin on the run's splits, and both it and the final model on the checks.
func (j *job) compareWithOrigin(ctx context.Context) (err error) {
	if j.origin == nil || !j.Recipe.Floor {
		return nil
	}
	checks := &corpus.Corpus{}
	if !j.task.Own {
		if checks, err = readBuiltIn(ctx, corpus.Options{}, ChecksData); err != nil {
			return err
		}
	}
	sets := [][]thread.Thread{j.data.split(foldsSplit), j.data.Dev, j.data.Test, checks.Threads}
	before, err := j.scoreStored(ctx, j.origin.Dir, sets...)
	if err != nil {
		return err
	}
	figures := &j.origin.figures
	figures.Before, figures.ChecksBefore = Scores{Folds: before[0], Dev: before[1], Test: before[2]}, before[3]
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
	model, err := learner.OpenFolder(ctx, &j.library, dir)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	figures := make([]*submission.Figures, len(sets))
	for i, threads := range sets {
		if gold := j.task.Gold(threads); len(gold) > 0 {
			predicted, err := j.predict(ctx, model, threads, "", j.log().Meter("before and after"))
			if err != nil {
				return nil, err
			}
			figures[i] = new(predicted.Figures(gold))
		}
	}
	return figures, nil
}

// change sets a run's figures beside its origin's. It has no rows without --from.
func (m Metrics) change() (table report.Breakdown) {
	if m.From == nil {
		return table
	}
	table.Title, table.Header = "Before and after", []string{"from " + m.From.Model, "posts", "before", "after"}
	add := func(name string, before, after *submission.Figures) {
		if before != nil && after != nil {
			row := []string{name, strconv.Itoa(after.Count), SpellFigures(*before), SpellFigures(*after)}
			table.Rows = append(table.Rows, row)
		}
	}
	for _, split := range splits {
		add(split, m.From.Before.of(split), m.of(split))
	}
	add("checks (model-written)", m.From.ChecksBefore, m.From.ChecksAfter)
	return table
}
