package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"hearsay/thread"
)

// folderSplits lacks twitter-english, which only the keys divide.
var folderSplits = map[string]string{
	"reddit-training-data":        thread.Train,
	"reddit-dev-data":             thread.Dev,
	"reddit-test-data":            thread.Test,
	"twitter-en-test-data":        thread.Test,
	"semeval2017-task8-test-data": thread.Test,
}

func (r *reader) describeRumourEval(f *folder) {
	parent := ancestor(f.path, 1)
	f.Split = cmp.Or(folderSplits[parent], folderSplits[ancestor(f.path, 2)])
	if f.Platform == twitter && folderSplits[parent] == "" && parent != "." && parent != "/" {
		f.Event = parent
	}
}

// A Reddit thread's folder repeats its posts in raw.json. Whether a file of that
// name lies in such a folder is known only at the end.
func isRawPage(rec record) bool { return rec.base() == "raw.json" && !rec.named && isRedditThing(rec) }

func (r *reader) holdRawPage(rec record) error {
	rec.raw = rec.raw.Clone()
	r.rawPages = append(r.rawPages, rec)
	return nil
}

func (r *reader) readRawPages() error {
	repeats := map[string]bool{}
	for _, rec := range r.rawPages {
		if r.folders[path.Dir(rec.path)] != nil {
			repeats[rec.path] = true
		} else if err := r.readRedditListing(rec); errors.Is(err, errUnknownFormat) {
			r.Skipped[skippedRecord]++
		} else if err != nil {
			return fmt.Errorf("%s: %w", rec.name, err)
		}
	}
	count(r.Skipped, "raw.json that repeats its thread", len(repeats))
	return nil
}
