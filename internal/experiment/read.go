package experiment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"hearsay/corpus"
	"hearsay/data"
	"hearsay/internal/config"
	"hearsay/internal/desk"
	"hearsay/learner"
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

// isBuiltIn lets a file or a folder keep the two names that came after the first release.
func isBuiltIn(name string) bool {
	_, missing := os.Stat(name)
	return name == SampleData || (name == WrittenData || name == ChecksData) && missing != nil
}

// ReadData reads paths, desks, and what the names of data among them stand for, as one input.
func ReadData(ctx context.Context, options corpus.Options, names ...string) (*corpus.Corpus, error) {
	all := &corpus.Corpus{Repairs: map[string]int{}, Skipped: map[string]int{}}
	isWhole := func(name string) bool { return isBuiltIn(name) || desk.Exists(name) }
	if paths := slices.DeleteFunc(slices.Clone(names), isWhole); len(paths) > 0 {
		var err error
		if all, err = readPaths(ctx, options, paths); err != nil {
			return nil, err
		}
	}
	for i, name := range names {
		if isWhole(name) && !slices.Contains(names[:i], name) {
			readWhole := readDesk
			if isBuiltIn(name) {
				readWhole = readBuiltIn
			}
			read, err := readWhole(ctx, options, name)
			if err != nil {
				return nil, err
			}
			join(all, read)
		}
	}
	return all, nil
}

// StreamData is corpus.Options.Stream that also knows the built-in data. A file of such a name comes first.
func StreamData(
	ctx context.Context, options corpus.Options, names []string, visit func(thread.Thread) error,
) (all *corpus.Corpus, err error) {
	all = &corpus.Corpus{Repairs: map[string]int{}, Skipped: map[string]int{}}
	builtIn := func(name string) bool {
		_, missing := os.Stat(name)
		return missing != nil && isBuiltIn(name)
	}
	if paths := slices.DeleteFunc(slices.Clone(names), builtIn); len(paths) > 0 {
		if all, err = options.Stream(ctx, paths, visit); err != nil {
			return nil, err
		}
	}
	for i, name := range names {
		if !builtIn(name) || slices.Contains(names[:i], name) {
			continue
		}
		read, err := readBuiltIn(ctx, options, name)
		for i := 0; err == nil && i < len(read.Threads); i++ {
			err = visit(read.Threads[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readPaths(ctx context.Context, options corpus.Options, paths []string) (*corpus.Corpus, error) {
	for i, path := range paths {
		if path != OfficialData {
			continue
		}
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		paths[i], err = corpus.Download(ctx, corpus.RumourEvalURL, corpus.RumourEvalMD5, filepath.Join(cache, "hearsay"))
		if err != nil {
			return nil, err
		}
	}
	return options.Read(ctx, paths...)
}

func readBuiltIn(ctx context.Context, options corpus.Options, name string) (read *corpus.Corpus, err error) {
	content := map[string][]byte{SampleData: sample.Threads, ChecksData: data.Checks}[name]
	if name == WrittenData {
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
	for i := 0; err == nil && name == WrittenData && i < len(read.Threads); i++ {
		read.Threads[i].Corpus = WrittenData
	}
	return read, err
}

// readDesk reads the stances that a user corrected or confirmed, in their threads.
func readDesk(ctx context.Context, options corpus.Options, dir string) (*corpus.Corpus, error) {
	lines, err := desk.ReadLabels(ctx, dir)
	if err != nil {
		return nil, err
	}
	return options.Parse(ctx, "the desk "+dir, bytes.NewReader(lines), int64(len(lines))+1)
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

// ReadOptions has the readers accept a recipe's classes. Where the user names them, or the model
// reads no stances, they also accept any label of the kind that is not predicted.
func ReadOptions(r config.Recipe) (options corpus.Options) {
	t := r.Task()
	if r.Labels == "" && (t.Posts || r.Stances != learner.NoStances) {
		return options
	}
	switch options = corpus.AnyLabels(); {
	case t.Posts:
		options.Stances = t.Classes
	case t.Own:
		options.Labels = t.Classes
	default:
		options.Labels = nil
	}
	return options
}

func (j *job) readOptions() corpus.Options {
	options := ReadOptions(j.Recipe)
	options.Columns, options.SkipBad = j.Columns, j.SkipBad
	return options
}

// read is ReadData that remembers, since the runs of a sweep share their data.
func (j *job) read(ctx context.Context, paths ...string) (*corpus.Corpus, error) {
	options := j.readOptions()
	key := fmt.Sprintf("%q %v", paths, options)
	if c, found := j.corpora[key]; found {
		return c, nil
	}
	c, err := ReadData(ctx, options, paths...)
	if errors.Is(err, corpus.ErrUnknownLabel) {
		return nil, fmt.Errorf("%w; name your own classes with --set labels=A,B,C", err)
	} else if err != nil {
		return nil, err
	}
	j.Account(c)
	j.corpora[key] = c
	return c, nil
}
