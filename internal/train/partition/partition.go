// Package partition reads the threads of a run, and puts each in its place: train, dev, test, a fold, or extra.
package partition

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/task"
	"hearsay/thread"
)

const shallowDepth = 3

// HeldOutShare of the training threads are set aside where nothing else can be scored.
const HeldOutShare = 0.2

// devSeed is not the run's, so that runs of different seeds are scored on the same threads.
const devSeed = 1

// Request names the data of a run.
type Request struct {
	Recipe config.Recipe
	Data   []string // paths, or names of data; none is RumourEval 2019, downloaded
	Extra  []string // more threads for A and B, or expansion sets for A; side files for rumour
	Folds  string   // event, random, a file, or empty

	// Columns and SkipBad are those of corpus.Options, for Data and Extra.
	Columns map[string]string
	SkipBad bool
}

// Loader reads each input once, since the runs of a sweep share their data.
type Loader struct {
	Log     progress.Log
	corpora map[string]*corpus.Corpus
}

// loading is one request under way.
type loading struct {
	*Loader
	Request
	task task.Task
}

// Data is the threads of a run, each in its place.
type Data struct {
	Request Request

	Train, Dev, Test []thread.Thread
	Labelled         []thread.Thread // train and dev, which folds divide anew
	Folds            []int           // of Labelled; nil without --folds
	Extra            []thread.Thread // more threads to train on, for A and B
	Sets             []string        // the paths of the expansion sets
}

// Load reads and divides the threads that a request names.
func (l *Loader) Load(ctx context.Context, request Request) (*Data, error) {
	return (&loading{l, request, request.Recipe.Task()}).load(ctx)
}

func (l *loading) load(ctx context.Context) (*Data, error) {
	d, r, name := &Data{Request: l.Request}, l.Recipe, strings.Join(l.Data, ", ")
	extra, err := l.readExtra(ctx)
	if err != nil {
		return nil, err
	}
	read, err := l.read(ctx, slices.Concat(l.Data, extra.sideFiles)...)
	if err != nil {
		return nil, err
	}
	threads, err := choose(r, slices.Clone(read.Threads))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if threads = l.splitLoneThread(threads); l.task.Posts && dataset.QualifyPostIDs(threads) {
		l.Log.Notef("note: threads share post ids, so answers name a post as THREAD/POST")
	}
	for _, t := range threads {
		d.place(t, r)
	}
	if len(d.Train) < 2 {
		return nil, fmt.Errorf("%s: task %s needs at least two labelled training threads, and there are %d",
			name, l.task.Name, len(d.Train))
	}
	if l.Folds != "" {
		if d.Folds, err = l.assignFolds(d.Labelled); err != nil {
			return nil, err
		}
	} else if len(d.Dev) == 0 && r.TrainOn == thread.Train {
		d.Train, d.Dev = dataset.HoldOut(d.Train, HeldOutShare, devSeed)
		l.Log.Notef("the data has no dev split: %d of %d labelled threads are held out as dev", len(d.Dev), len(d.Labelled))
	}
	if d.Extra, d.Sets = Unseen(extra.threads, d.Labelled, d.teaches), extra.sets; len(d.Extra) < len(extra.threads) {
		l.Log.Notef("%d of the %d threads in --extra are left out, with no label or an id that was read before",
			len(extra.threads)-len(d.Extra), len(extra.threads))
	}
	return d, l.checkClasses(d)
}

func (d *Data) place(t thread.Thread, r config.Recipe) {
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
func (l *loading) checkClasses(d *Data) error {
	labels := l.Recipe.LabelList()
	if labels == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, t := range d.Labelled {
		for _, label := range l.task.Gold([]thread.Thread{t}) {
			if seen[label] = true; !slices.Contains(labels, label) {
				return fmt.Errorf("thread %.60q has the label %q, which is not in labels=%s", t.ID, label, l.Recipe.Labels)
			}
		}
	}
	for _, label := range labels {
		if !seen[label] {
			l.Log.Notef("warning: labels names %s, and no %s in the data has it", label, l.task.Unit())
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
func (d *Data) teaches(t thread.Thread) bool {
	return d.Request.Recipe.Task().Labelled(t) || d.Request.Recipe.Teacher != ""
}

// Unseen returns the useful extra threads whose ids are new, each once.
func Unseen(extra, known []thread.Thread, useful func(thread.Thread) bool) (kept []thread.Thread) {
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

// Split returns the threads that a split scores.
func (d *Data) Split(name string) []thread.Thread {
	if name == model.FoldsSplit && d.Folds == nil {
		return nil
	}
	return map[string][]thread.Thread{model.FoldsSplit: d.Labelled, thread.Dev: d.Dev, thread.Test: d.Test}[name]
}

func (l *loading) readOptions() corpus.Options {
	options := dataset.Options(l.Recipe)
	options.Columns, options.SkipBad = l.Columns, l.SkipBad
	return options
}

// read is dataset.Read that remembers.
func (l *loading) read(ctx context.Context, paths ...string) (*corpus.Corpus, error) {
	options := l.readOptions()
	key := fmt.Sprintf("%q %v", paths, options)
	if c, found := l.corpora[key]; found {
		return c, nil
	}
	c, err := dataset.Read(ctx, options, paths...)
	if errors.Is(err, corpus.ErrUnknownLabel) {
		return nil, fmt.Errorf("%w; name your own classes with --set labels=A,B,C", err)
	} else if err != nil {
		return nil, err
	}
	dataset.Account(l.Log, c)
	if l.corpora == nil {
		l.corpora = map[string]*corpus.Corpus{}
	}
	l.corpora[key] = c
	return c, nil
}

// HasFinalModel reports whether the run trains a model on all its training threads.
func (d *Data) HasFinalModel() bool { return d.Folds == nil || !d.Request.Recipe.FoldsOnly }
