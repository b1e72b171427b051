package partition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/expand"
	"hearsay/internal/dataset"
	"hearsay/thread"
)

// extraInput is --extra, sorted by what each path is to the task.
type extraInput struct {
	threads   []thread.Thread
	sideFiles []string // are read with --data, such as a table of events
	sets      []string // for expansion
}

func (l *loading) readExtra(ctx context.Context) (e extraInput, err error) {
	paths := slices.DeleteFunc(slices.Clone(l.Extra), dataset.IsBuiltIn)
	switch {
	case l.task.Detects():
		return extraInput{sideFiles: l.Extra}, nil
	case l.Recipe.Expand:
		e.sets = paths
	case len(paths) > 0:
		if e, err = l.readExtraPaths(ctx, paths); err != nil {
			return e, err
		}
	}
	for _, name := range l.Extra {
		if dataset.IsBuiltIn(name) {
			read, err := l.read(ctx, name)
			if err != nil {
				return e, err
			}
			e.threads = append(e.threads, l.inCorpus(read.Threads, func(thread.Thread) string { return name })...)
		}
	}
	return e, nil
}

// readExtraPaths reads the paths as one input, so that a table of labels finds its posts.
func (l *loading) readExtraPaths(ctx context.Context, paths []string) (e extraInput, err error) {
	read, err := l.read(ctx, paths...)
	// The readers may take an expansion set for a table of posts, or fail on it.
	if l.task.Posts && (err != nil || slices.ContainsFunc(read.Threads, l.isStray)) {
		if others := l.withoutSets(ctx, paths); len(others) == 0 {
			return e, nil
		} else if len(others) < len(paths) {
			paths = others
			read, err = l.read(ctx, paths...)
		}
	}
	switch {
	case errors.Is(err, corpus.ErrNoThreads) && !l.task.Posts:
		return extraInput{sideFiles: paths}, nil
	case errors.Is(err, corpus.ErrNoThreads):
		l.Log.Notef("warning: --extra goes unused: %v", err)
		return e, nil
	case err != nil:
		return e, err
	}
	return extraInput{threads: l.inCorpus(read.Threads, l.fileCorpora(ctx, paths, read.Threads))}, nil
}

// isStray reports whether a thread is of no known corpus and has no label, or is a lone post.
func (l *loading) isStray(t thread.Thread) bool {
	return t.Corpus == "" && (!l.task.Labelled(t) || len(t.Posts) == 1 || t.Source().StandIn)
}

// withoutSets leaves out the paths that hold an expansion set, and warns of each.
func (l *loading) withoutSets(ctx context.Context, paths []string) []string {
	found := errors.New("found a candidate")
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := expand.Read(ctx, []string{path}, func(expand.Candidate) error { return found })
		if errors.Is(err, found) {
			l.Log.Notef("warning: --extra %s goes unused, since it holds an expansion set and expand=false", path)
		}
		return errors.Is(err, found)
	})
}

// inCorpus gives each thread that names no corpus one, where the task tells corpora apart.
func (l *loading) inCorpus(threads []thread.Thread, nameOf func(thread.Thread) string) []thread.Thread {
	threads = slices.Clone(threads)
	for i, t := range threads {
		if l.task.Posts && t.Corpus == "" {
			threads[i].Corpus = nameOf(t)
		}
	}
	return threads
}

// fileCorpora returns what names a thread's corpus after the path that it came from.
func (l *loading) fileCorpora(ctx context.Context, paths []string, threads []thread.Thread) func(thread.Thread) string {
	names, open := corpusNames(paths), map[string]bool{}
	for _, t := range threads {
		if l.task.Posts && t.Corpus == "" {
			open[t.ID] = true
		}
	}
	// From the smallest up, so that a large corpus, which has a name, is seldom read again.
	paths = slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	nameOf, largest := map[string]string{}, paths[len(paths)-1]
	for _, path := range paths[:len(paths)-1] {
		if len(open) == 0 {
			break
		}
		alone, err := dataset.Read(ctx, l.readOptions(), path)
		for i := 0; err == nil && i < len(alone.Threads); i++ { // a side file alone is an error
			if id := alone.Threads[i].ID; open[id] {
				nameOf[id] = names[path]
				delete(open, id)
			}
		}
	}
	return func(t thread.Thread) string { return cmp.Or(nameOf[t.ID], names[largest]) }
}

// size takes a folder or a pipe to be larger than any file.
func size(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return math.MaxInt64
}

// corpusNames gives each path its own name: the file's up to the first dot, with a number where that is taken.
func corpusNames(paths []string) map[string]string {
	names := map[string]string{}
	for _, path := range paths {
		whole, _ := filepath.Abs(path) // empty only without a working folder
		stem, _, _ := strings.Cut(strings.ToLower(filepath.Base(whole)), ".")
		stem = cmp.Or(strings.NewReplacer(",", "-", ":", "-").Replace(strings.TrimSpace(stem)), "extra")
		name := stem
		for n := 2; name == dataset.Written || slices.Contains(slices.Collect(maps.Values(names)), name); n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		names[path] = cmp.Or(names[path], name)
	}
	return names
}
