// Package dataset reads what a user names as data: paths, desks, and the names of the corpora that Hearsay knows.
package dataset

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/data"
	"hearsay/internal/config"
	"hearsay/internal/desk"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/sample"
	"hearsay/thread"
)

// The names that stand for data. A file or a folder of that name comes first.
const (
	Official = "rumoureval" // downloaded
	Sample   = "sample"
	Written  = "written" // Hearsay's model-written training threads
	Checks   = "checks"  // and those that no model is trained on
)

// IsBuiltIn reports whether a name stands for data that the binary embeds.
func IsBuiltIn(name string) bool {
	if name == Sample { // the folder of that name in a checkout is the same sample
		if content, err := os.ReadFile(filepath.Join(name, "threads.jsonl")); err == nil {
			return bytes.Equal(content, sample.Threads)
		}
	}
	return (name == Sample || name == Written || name == Checks) && !exists(name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Read reads all that the names stand for, as one input.
func Read(ctx context.Context, options corpus.Options, names ...string) (*corpus.Corpus, error) {
	paths, all, err := resolve(ctx, options, names)
	if err != nil || len(paths) == 0 {
		return all, err
	}
	read, err := options.Read(ctx, paths...)
	if err != nil {
		return nil, err
	}
	join(read, all)
	return read, nil
}

// Stream is Read that hands the threads to visit, and keeps none.
func Stream(
	ctx context.Context, options corpus.Options, names []string, visit func(thread.Thread) error,
) (*corpus.Corpus, error) {
	paths, named, err := resolve(ctx, options, names)
	all := empty()
	if err == nil && len(paths) > 0 {
		all, err = options.Stream(ctx, paths, visit)
	}
	for i := 0; err == nil && i < len(named.Threads); i++ {
		err = visit(named.Threads[i])
	}
	if err != nil {
		return nil, err
	}
	named.Threads = nil
	join(all, named)
	return all, nil
}

// resolve returns the paths for the readers, and the threads of the names that have none.
func resolve(ctx context.Context, options corpus.Options, names []string) ([]string, *corpus.Corpus, error) {
	var paths []string
	all := empty()
	for i, name := range names {
		var err error
		read := empty()
		switch {
		case name == Official && !exists(name):
			name, err = fetchOfficial(ctx)
			paths = append(paths, name)
		case !IsBuiltIn(name) && !desk.Exists(name):
			paths = append(paths, name)
		case slices.Contains(names[:i], name):
		case IsBuiltIn(name):
			read, err = ReadBuiltIn(ctx, options, name)
		default:
			read, err = readDesk(ctx, options, name)
		}
		if err != nil {
			return nil, nil, err
		}
		join(all, read)
	}
	return paths, all, nil
}

func empty() *corpus.Corpus {
	return &corpus.Corpus{Repairs: map[string]int{}, Skipped: map[string]int{}}
}

// readDesk reads the stances that a user corrected or confirmed, in their threads.
func readDesk(ctx context.Context, options corpus.Options, dir string) (*corpus.Corpus, error) {
	lines, err := desk.ReadLabels(ctx, dir)
	if err != nil {
		return nil, err
	}
	return options.Parse(ctx, "the desk "+dir, bytes.NewReader(lines), int64(len(lines))+1)
}

// ReadBuiltIn reads data that the binary embeds, whatever lies at a path of that name.
func ReadBuiltIn(ctx context.Context, options corpus.Options, name string) (read *corpus.Corpus, err error) {
	content := map[string][]byte{Sample: sample.Threads, Checks: data.Checks}[name]
	if name == Written {
		files, _ := fs.Glob(data.Written, "written/*.jsonl") // the pattern is well formed
		for _, file := range files {
			lines, err := data.Written.ReadFile(file)
			if err != nil {
				return nil, err
			}
			content = append(content, lines...)
		}
	}
	read, err = options.Parse(ctx, "the built-in data "+name, bytes.NewReader(content), int64(len(content))+1)
	for i := 0; err == nil && name == Written && i < len(read.Threads); i++ {
		read.Threads[i].Corpus = Written
	}
	return read, err
}

func join(all, more *corpus.Corpus) {
	all.Threads, all.Warnings = append(all.Threads, more.Threads...), append(all.Warnings, more.Warnings...)
	all.Notes = append(all.Notes, more.Notes...)
	for reason, count := range more.Repairs {
		all.Repairs[reason] += count
	}
	for reason, count := range more.Skipped {
		all.Skipped[reason] += count
	}
}

// Options has the readers accept a recipe's classes. Where the user names them, or the model
// reads no stances, they also accept any label of the kind that is not predicted.
func Options(r config.Recipe) (options corpus.Options) {
	t := r.Task()
	if r.Labels == "" && (t.Posts || r.Stances != model.NoStances) {
		return corpus.Options{Separate: t.Posts}
	}
	switch options = corpus.AnyLabels(); {
	case t.Posts:
		options.Stances, options.Separate = t.Classes, true
	case t.Own:
		options.Labels = t.Classes
	default:
		options.Labels = nil
	}
	return options
}

// Account tells what reading an input repaired and skipped.
func Account(log progress.Log, read *corpus.Corpus) {
	for _, note := range read.Notes {
		log.Notef("note: %s", note)
	}
	for _, warning := range read.Warnings {
		log.Notef("warning: %s", warning)
	}
	if len(read.Repairs) > 0 {
		log.Notef("repaired: %s", SpellCounts(read.Repairs))
	}
	if len(read.Skipped) > 0 {
		log.Notef("skipped: %s", SpellCounts(read.Skipped))
	}
}

// SpellCounts lists counts by their reasons.
func SpellCounts(counts map[string]int) string {
	if len(counts) == 0 {
		return "none"
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", reason, counts[reason]))
	}
	return strings.Join(parts, "; ")
}
