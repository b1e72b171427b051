package recipe

import (
	"context"
	"fmt"
	"slices"

	"hearsay/models"
	"hearsay/report"
	"hearsay/shipped"
	"hearsay/submission"
	"hearsay/thread"
)

// ShippedModel names the model that ships, where a run's folder is expected.
const ShippedModel = "shipped"

// rehearsedPerPost is how many written posts an epoch goes over again for each new one.
const rehearsedPerPost = 4

// shapeSettings are those that a run must share with the model that it goes on from.
var shapeSettings = []string{"model", "backbone", "layers", "tuning", "rank", "fixed_layers", "fixed_words", "normalise", "layout"}

// Origin is the model that a run went on from, and what the run changed.
type Origin struct {
	Model string `json:"model"`
	// Before are its figures on the run's own splits.
	Before Scores `json:"before"`
	// The figures on the model-written checks show what was forgotten.
	ChecksBefore *submission.Figures `json:"checks_before,omitempty"`
	ChecksAfter  *submission.Figures `json:"checks_after,omitempty"`
}

type storedNetwork struct {
	place  Place
	stored manifest
}

func (n storedNetwork) handOver(to *models.Model) error {
	content, err := readWeights(n.place, n.stored)
	if err != nil {
		return err
	}
	return to.StartFrom(n.place.path(weightsFile), content)
}

// origin is the model that Request.From names.
type origin struct {
	storedNetwork
	written []thread.Thread // if it learnt from them, and the run has no extra threads
	figures Origin
}

func shippedRun() Place { return Place{shipped.Run(), "the shipped model"} }

func findOrigin(from string) (n storedNetwork, err error) {
	run := Folder(from)
	if from == ShippedModel {
		run = shippedRun()
	}
	if inner, found := run.StanceRun(); found {
		run = inner
	}
	if _, err := run.Task(); err != nil {
		return n, fmt.Errorf("--from: %w", err)
	}
	n.place = run.sub(modelFolder)
	if n.stored, err = readManifest(n.place); err != nil {
		return n, err
	}
	if r := n.stored.Recipe; r.Task != TaskA || r.Model != "transformer" || r.Members > 1 || n.stored.Fitted.Features != nil {
		return n, fmt.Errorf("--from %s: want a run of task A with one transformer, and no features", from)
	}
	return n, nil
}

// Inherited returns the settings, as KEY=VALUE, that a run takes over from the model that it goes on from.
func Inherited(from string) (settings []string, err error) {
	n, err := findOrigin(from)
	if err != nil {
		return nil, err
	}
	keys := append([]string{"source_tokens", "reply_tokens", "chain_tokens", "basis_weight", "claim_weight"}, shapeSettings...)
	for _, setting := range n.stored.Recipe.List() {
		if slices.Contains(keys, setting.Key) {
			settings = append(settings, setting.Key+"="+setting.Value)
		}
	}
	return settings, nil
}

func (j *job) openOrigin(ctx context.Context) error {
	if j.From == "" {
		return nil
	}
	n, err := findOrigin(j.From)
	if err != nil {
		return err
	}
	theirs := n.stored.Recipe.List()
	for i, ours := range j.Recipe.List() {
		if slices.Contains(shapeSettings, ours.Key) && ours.Value != theirs[i].Value {
			return fmt.Errorf("--from %s has %s=%s, so the run cannot have %s", j.From, ours.Key, theirs[i].Value, ours.Value)
		}
	}
	j.origin = &origin{storedNetwork: n, figures: Origin{Model: j.From}}
	if len(j.data.Extra) > 0 || !slices.Contains(n.stored.Fitted.Corpora, WrittenData) {
		return nil
	}
	j.origin.written, err = j.readExtra(ctx, []string{WrittenData})
	return err
}

// rehearsal mixes what the origin knew among the new posts, so that it is not erased.
func (o *origin) rehearsal(l lesson) []models.Corpus {
	if o == nil || o.written == nil {
		return nil
	}
	weight := float64(rehearsedPerPost*len(goldOf(TaskA, l.train))) / float64(len(goldOf(TaskA, o.written)))
	return []models.Corpus{{Name: WrittenData, Threads: o.written, Weight: min(weight, 1)}}
}

// compareWithOrigin scores the origin on the run's splits, and both it and the final model on the checks.
func (j *job) compareWithOrigin(ctx context.Context) error {
	if j.origin == nil || !j.Recipe.Floor {
		return nil
	}
	checks, err := j.read(ctx, ChecksData)
	if err != nil {
		return err
	}
	figures := &j.origin.figures
	before := map[**submission.Figures][]thread.Thread{&figures.ChecksBefore: checks.Threads}
	for _, split := range splits {
		before[figures.Before.of(split)] = j.data.split(split)
	}
	if j.data.Folds == nil {
		delete(before, &figures.Before.Folds)
	}
	if err := j.scoreStored(ctx, j.origin.place, before); err != nil {
		return err
	}
	final := Folder(j.folder.work(finalStage, modelFolder))
	if !final.has(manifestFile) {
		return nil
	}
	return j.scoreStored(ctx, final, map[**submission.Figures][]thread.Thread{&figures.ChecksAfter: checks.Threads})
}

func (j *job) scoreStored(ctx context.Context, place Place, into map[**submission.Figures][]thread.Thread) error {
	model, err := openModel(ctx, &j.library, place)
	if err != nil {
		return err
	}
	defer model.Close()
	for figures, threads := range into {
		if gold := goldOf(TaskA, threads); len(gold) > 0 {
			predicted, err := j.predict(ctx, model, threads, "", &meter{Console: j.Console, name: "before and after"})
			if err != nil {
				return err
			}
			*figures = new(figuresOf(predicted, gold))
		}
	}
	return nil
}

func (c Console) printOrigin(m Metrics) error {
	var rows [][]string
	add := func(name string, before, after *submission.Figures) {
		if before != nil && after != nil {
			rows = append(rows, []string{name, fmt.Sprint(after.Count), spellFigures(*before), spellFigures(*after)})
		}
	}
	if m.From != nil {
		for _, split := range splits {
			add(split, *m.From.Before.of(split), *m.of(split))
		}
		add("checks (model-written)", m.From.ChecksBefore, m.From.ChecksAfter)
	}
	if rows == nil {
		return nil
	}
	return report.Table(c.Results, []string{"from " + m.From.Model, "posts", "before", "after"}, rows)
}
