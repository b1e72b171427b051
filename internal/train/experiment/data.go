package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/task"
	"hearsay/thread"
)

const (
	shallowDepth = 3
	heldOutShare = 0.2
)

// partition is the threads of a run, each in its place.
type partition struct {
	Train, Dev, Test []thread.Thread
	Labelled         []thread.Thread // train and dev, which folds divide anew
	Folds            []int           // of Labelled; nil without --folds
	Extra            []thread.Thread // more threads to train on, for A and B
	Sets             []string        // the paths of the expansion sets
}

func (j *job) dataset(ctx context.Context) (*partition, error) {
	d, r, name := &partition{}, j.Recipe, strings.Join(j.Data, ", ")
	extra, err := j.readExtra(ctx)
	if err != nil {
		return nil, err
	}
	read, err := j.read(ctx, slices.Concat(j.Data, extra.sideFiles)...)
	if err != nil {
		return nil, err
	}
	threads, err := choose(r, slices.Clone(read.Threads))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if j.task.Posts && dataset.QualifyPostIDs(threads) {
		j.Notef("note: threads share post ids, so answers name a post as THREAD/POST")
	}
	for _, t := range threads {
		d.place(t, r)
	}
	if len(d.Train) < 2 {
		return nil, fmt.Errorf("%s: task %s needs at least two labelled training threads, and there are %d",
			name, j.task.Name, len(d.Train))
	}
	if j.Folds != "" {
		if d.Folds, err = j.assignFolds(d.Labelled); err != nil {
			return nil, err
		}
	} else if len(d.Dev) == 0 && r.TrainOn == thread.Train {
		d.Train, d.Dev = corpus.HoldOut(d.Train, heldOutShare, uint64(r.Seed))
		j.Notef("the data has no dev split: %d of %d labelled threads are held out as dev", len(d.Dev), len(d.Labelled))
	}
	if d.Extra, d.Sets = unseen(extra.threads, d.Labelled, j.teaches), extra.sets; len(d.Extra) < len(extra.threads) {
		j.Notef("%d of the %d threads in --extra are left out, with no label or an id that was read before",
			len(extra.threads)-len(d.Extra), len(extra.threads))
	}
	return d, j.checkClasses(d)
}

func (d *partition) place(t thread.Thread, r config.Recipe) {
	switch {
	case t.Split == thread.Test || !r.Task().Labelled(t):
		d.Test = append(d.Test, t)
		return
	case t.Split == thread.Dev && r.TrainOn == thread.Train:
		d.Dev = append(d.Dev, t)
	default:
		d.Train = append(d.Train, t)
	}
	d.Labelled = append(d.Labelled, t)
}

// checkClasses holds the setting labels against the data.
func (j *job) checkClasses(d *partition) error {
	labels := j.Recipe.LabelList()
	if labels == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, t := range d.Labelled {
		for _, label := range j.task.Gold([]thread.Thread{t}) {
			if seen[label] = true; !slices.Contains(labels, label) {
				return fmt.Errorf("thread %.60q has the label %q, which is not in labels=%s", t.ID, label, j.Recipe.Labels)
			}
		}
	}
	for _, label := range labels {
		if !seen[label] {
			j.Notef("warning: labels names %s, and no %s in the data has it", label, j.task.Unit())
		}
	}
	return nil
}

// choose applies the settings corpus and depth, and gives PHEME its two classes.
func choose(r config.Recipe, threads []thread.Thread) ([]thread.Thread, error) {
	threads = slices.DeleteFunc(threads, func(t thread.Thread) bool {
		return (r.Corpus != "" && !strings.EqualFold(t.Corpus, r.Corpus)) ||
			(r.Depth != "all" && (t.Depth() <= shallowDepth) != (r.Depth == "shallow"))
	})
	if len(threads) == 0 {
		return nil, fmt.Errorf("no thread is left with corpus=%s and depth=%s", r.Corpus, r.Depth)
	}
	if err := dataset.CheckThreadIDs(threads); err != nil {
		return nil, err
	}
	twoClasses := slices.ContainsFunc(threads, func(t thread.Thread) bool {
		return t.Corpus == corpus.PHEME || t.Label == thread.Rumour
	})
	if t := r.Task(); t.Detects() && (t.Classes == nil && twoClasses || t.MergesRumours()) {
		task.MergeRumours(threads)
	}
	return threads, nil
}

// teaches reports whether a model can learn from a thread: by its labels, or from a teacher.
func (j *job) teaches(t thread.Thread) bool { return j.task.Labelled(t) || j.Recipe.Teacher != "" }

// unseen returns the useful extra threads whose ids are new, each once.
func unseen(extra, known []thread.Thread, useful func(thread.Thread) bool) (kept []thread.Thread) {
	seen := map[string]bool{}
	for _, one := range known {
		seen[one.ID] = true
	}
	for _, one := range extra {
		if !seen[one.ID] && useful(one) {
			seen[one.ID], kept = true, append(kept, one)
		}
	}
	return kept
}

// split returns the threads that a split scores.
func (d *partition) split(name string) []thread.Thread {
	if name == model.FoldsSplit && d.Folds == nil {
		return nil
	}
	return map[string][]thread.Thread{model.FoldsSplit: d.Labelled, thread.Dev: d.Dev, thread.Test: d.Test}[name]
}
