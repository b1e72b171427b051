package recipe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/corpus"
	owndata "hearsay/data"
	"hearsay/sample"
	"hearsay/thread"
)

// The names that stand for data in place of a path.
const (
	OfficialData = "rumoureval"
	SampleData   = "sample"
	WrittenData  = "written" // Hearsay's model-written training threads
	ChecksData   = "checks"  // and those that no model is trained on
)

const (
	shallowDepth = 3
	heldOutShare = 0.2
)

// ReadData reads paths, or what one of the names of data stands for.
func ReadData(ctx context.Context, data string, beside ...string) (*corpus.Corpus, error) {
	switch data {
	case SampleData:
		return parseEmbedded(ctx, "the sample", sample.Threads)
	case ChecksData:
		return parseEmbedded(ctx, "the checks", owndata.Checks)
	case WrittenData:
		return readWritten(ctx)
	case OfficialData:
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		if data, err = corpus.Download(ctx, corpus.RumourEvalURL, corpus.RumourEvalMD5, filepath.Join(cache, "hearsay")); err != nil {
			return nil, err
		}
	}
	return corpus.Read(ctx, append([]string{data}, beside...)...)
}

func parseEmbedded(ctx context.Context, name string, content []byte) (*corpus.Corpus, error) {
	return corpus.Parse(ctx, name, bytes.NewReader(content), int64(len(content))+1)
}

// read is ReadData that remembers, since the runs of a sweep share their data.
func (r *Runner) read(ctx context.Context, paths ...string) (*corpus.Corpus, error) {
	key := strings.Join(paths, "\x00")
	if c, found := r.corpora[key]; found {
		return c, nil
	}
	c, err := ReadData(ctx, paths[0], paths[1:]...)
	if err != nil {
		return nil, err
	}
	r.Account(c)
	r.corpora[key] = c
	return c, nil
}

// Account tells what reading an input repaired and skipped.
func (c Console) Account(read *corpus.Corpus) {
	for _, warning := range read.Warnings {
		c.Notef("warning: %s", warning)
	}
	if len(read.Repairs) > 0 {
		c.Notef("repaired: %s", spellCounts(read.Repairs))
	}
	if len(read.Skipped) > 0 {
		c.Notef("skipped: %s", spellCounts(read.Skipped))
	}
}

func spellCounts(counts map[string]int) string {
	parts := []string{}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", reason, counts[reason]))
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, "; ")
}

// dataset is the threads of a run, each in its place.
type dataset struct {
	Train, Dev, Test []thread.Thread
	Labelled         []thread.Thread // train and dev, which folds divide anew
	Folds            []int           // of Labelled; nil without --folds
	Extra            []thread.Thread // more threads to train on, for A and B
}

func (r *Runner) dataset(ctx context.Context, request Request) (*dataset, error) {
	d, recipe := &dataset{}, request.Recipe
	threads, extra, err := r.threads(ctx, request)
	if err != nil {
		return nil, err
	}
	if threads, err = recipe.choose(threads); err != nil {
		return nil, fmt.Errorf("%s: %w", request.Data, err)
	}
	if recipe.Task == TaskA && qualifyPostIDs(threads) {
		r.Notef("note: threads share post ids, so answers name a post as THREAD/POST")
	}
	for _, t := range threads {
		switch {
		case t.Split == thread.Test || !isLabelled(recipe.Task, t):
			d.Test = append(d.Test, t)
			continue
		case t.Split == thread.Dev && recipe.TrainOn == thread.Train:
			d.Dev = append(d.Dev, t)
		default:
			d.Train = append(d.Train, t)
		}
		d.Labelled = append(d.Labelled, t)
	}
	if len(d.Train) < 2 {
		return nil, fmt.Errorf("%s: task %s needs at least two labelled training threads, and there are %d", request.Data, recipe.Task, len(d.Train))
	}
	if request.Folds != "" {
		if d.Folds, err = corpus.Folds(d.Labelled, request.Folds, recipe.FoldCount, uint64(recipe.Seed)); err != nil {
			return nil, err
		}
	} else if len(d.Dev) == 0 && recipe.TrainOn == thread.Train {
		d.Train, d.Dev = corpus.HoldOut(d.Train, heldOutShare, uint64(recipe.Seed))
		r.Notef("the data has no dev split: %d of %d labelled threads are held out as dev", len(d.Dev), len(d.Labelled))
	}
	if d.Extra = unseen(extra, d.Labelled, recipe.Task); len(extra) > 0 {
		r.Notef("%d of the %d threads in --extra are left out, with no label or an id that was read before", len(extra)-len(d.Extra), len(extra))
	}
	return d, nil
}

// threads reads --data, and --extra as what it is to the task: side files of the
// corpus, or for A and B more threads. With expand=true it holds the expansion sets, read later.
func (r *Runner) threads(ctx context.Context, request Request) (threads, extra []thread.Thread, err error) {
	paths := []string{request.Data}
	switch {
	case request.Recipe.Task == TaskRumour:
		paths = append(paths, request.Extra...)
	case !request.Recipe.Expand:
		if extra, err = r.readExtra(ctx, request.Extra); err != nil && !errors.Is(err, corpus.ErrNoThreads) {
			return nil, nil, err
		} else if err != nil && request.Recipe.Task == TaskB {
			paths = append(paths, request.Extra...)
		}
	}
	c, err := r.read(ctx, paths...)
	if err != nil {
		return nil, nil, err
	}
	return slices.Clone(c.Threads), extra, nil
}

// choose applies the settings corpus and depth, and gives PHEME its two classes.
func (r Recipe) choose(threads []thread.Thread) ([]thread.Thread, error) {
	threads = slices.DeleteFunc(threads, func(t thread.Thread) bool {
		return (r.Corpus != "" && !strings.EqualFold(t.Corpus, r.Corpus)) ||
			(r.Depth != "all" && (t.Depth() <= shallowDepth) != (r.Depth == "shallow"))
	})
	if len(threads) == 0 {
		return nil, fmt.Errorf("no thread is left with corpus=%s and depth=%s", r.Corpus, r.Depth)
	}
	corpusOf := make(map[string]string, len(threads))
	for _, t := range threads {
		if other, repeated := corpusOf[t.ID]; repeated {
			return nil, fmt.Errorf("thread %s is in both %s and %s; choose one with --set corpus=%s", t.ID, other, t.Corpus, other)
		}
		corpusOf[t.ID] = t.Corpus
	}
	twoClasses := slices.ContainsFunc(threads, func(t thread.Thread) bool { return t.Corpus == corpus.PHEME || t.Label == thread.Rumour })
	for i, t := range threads {
		if r.Task == TaskRumour && twoClasses && slices.Contains(thread.Veracities, t.Label) {
			threads[i].Label = thread.Rumour
		}
	}
	return threads, nil
}

func (r Recipe) classes(threads []thread.Thread) []string {
	switch {
	case r.Task == TaskA:
		return thread.Stances
	case r.Task == TaskB && r.TrainUnverified:
		return thread.Veracities
	case r.Task == TaskB:
		return []string{thread.True, thread.False}
	}
	return slices.DeleteFunc([]string{thread.NonRumour, thread.Rumour, thread.False, thread.True, thread.Unverified}, func(class string) bool {
		return !slices.ContainsFunc(threads, func(t thread.Thread) bool { return t.Label == class })
	})
}

func isLabelled(task string, t thread.Thread) bool {
	switch task {
	case TaskA:
		return slices.ContainsFunc(t.Posts, func(post thread.Post) bool { return post.Stance != "" })
	case TaskB:
		return slices.Contains(thread.Veracities, t.Label)
	default:
		return t.Label != ""
	}
}

// unseen returns the labelled extra threads whose ids are new, each once.
func unseen(extra, known []thread.Thread, task string) []thread.Thread {
	seen := map[string]bool{}
	for _, t := range known {
		seen[t.ID] = true
	}
	var kept []thread.Thread
	for _, t := range extra {
		if !seen[t.ID] && isLabelled(task, t) {
			seen[t.ID], kept = true, append(kept, t)
		}
	}
	return kept
}

// qualifyPostIDs prefixes post ids with their thread's if two threads share one,
// as in a file that numbers each thread's posts from 1.
func qualifyPostIDs(threads []thread.Thread) bool {
	ids, posts := map[string]bool{}, 0
	for _, t := range threads {
		for _, post := range t.Posts {
			ids[post.ID] = true
		}
		posts += len(t.Posts)
	}
	if len(ids) == posts {
		return false
	}
	for i, t := range threads {
		threads[i].Posts = slices.Clone(t.Posts)
		for j, post := range t.Posts {
			threads[i].Posts[j].ID = t.ID + "/" + post.ID
			if j > 0 {
				threads[i].Posts[j].Parent = t.ID + "/" + post.Parent
			}
		}
	}
	return true
}

func (d *dataset) foldCount() int {
	if d.Folds == nil {
		return 0
	}
	return slices.Max(d.Folds) + 1
}

func (d *dataset) fold(fold int) (train, held []thread.Thread) {
	for i, t := range d.Labelled {
		if d.Folds[i] == fold {
			held = append(held, t)
		} else {
			train = append(train, t)
		}
	}
	return train, held
}
