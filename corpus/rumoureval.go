package corpus

import (
	"cmp"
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

func (f *folder) describeRumourEval() {
	parent := ancestor(f.path, 1)
	f.Split = cmp.Or(folderSplits[parent], folderSplits[ancestor(f.path, 2)])
	if f.Platform == twitter && folderSplits[parent] == "" && parent != "." && parent != "/" {
		f.Event = parent
	}
}

// A Reddit thread's folder repeats its posts in raw.json. Whether a file of that
// name lies in such a folder is known only at the end.
func isRawPage(p piece) bool { return p.base() == "raw.json" && !p.named && isRedditThing(p) }

func (all *folders) readRawPages(in *input) error {
	repeats := map[string]bool{}
	for _, p := range all.rawPages {
		if all.byPath[path.Dir(p.path)] != nil {
			repeats[p.path] = true
		} else if err := in.bad(p.place, "record", (redditListings{}).read(in, p)); err != nil {
			return err
		}
	}
	count(in.Skipped, "raw.json that repeats its thread", len(repeats))
	return nil
}
