// Package readings gives the benchmarks real threads with their readings, which are made once for all of them.
package readings

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/corpus"
	"hearsay/thread"
)

// Read is a thread with its labels, and what the models made of it.
type Read struct {
	Thread  thread.Thread
	Reading thread.Reading
}

// Of joins the threads of an input to the lines that `pipeline predict --json` printed for it.
func Of(ctx context.Context, path, printed string) ([]Read, error) {
	threads, err := corpus.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(printed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	all, lines := make([]Read, len(threads.Threads)), jsontext.NewDecoder(file)
	for i, t := range threads.Threads {
		all[i].Thread = t
		if err := json.UnmarshalDecode(lines, &all[i].Reading); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		if all[i].Reading.ID != t.ID {
			return nil, fmt.Errorf("%s: reading %d is not of thread %s", file.Name(), i+1, t.ID)
		}
	}
	return all, nil
}

// OfPart reads a part of the threads that `make trainset` set aside in a folder.
func OfPart(ctx context.Context, trainset, part string) ([]Read, error) {
	return Of(ctx, filepath.Join(trainset, part+".jsonl"), filepath.Join(trainset, part+".readings"))
}

// Group joins the corpora that were collected alike.
func (r Read) Group() string {
	switch name := r.Thread.Corpus; {
	case strings.HasPrefix(name, "weibo"):
		return "weibo"
	case strings.HasPrefix(name, "twitter"), name == "disbelief":
		return "twitter"
	default:
		return name
	}
}

// Truth is the thread's label. Weibo's corpora mark their ordinary posts as true.
func (r Read) Truth() string {
	if r.Thread.Label == thread.True && r.Group() == "weibo" {
		return thread.NonRumour
	}
	return r.Thread.Label
}
