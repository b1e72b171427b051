package research

import (
	"cmp"
	"path"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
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
	parent := format.Ancestor(f.path, 1)
	f.Split = cmp.Or(folderSplits[parent], folderSplits[format.Ancestor(f.path, 2)])
	if f.Platform == format.Twitter && folderSplits[parent] == "" && parent != "." && parent != "/" {
		f.Event = parent
	}
}

// A Reddit thread's folder repeats its posts in raw.json. Whether a file of that
// name lies in such a folder is known only at the end.
func isRawPage(p format.Piece) bool {
	return p.Base() == "raw.json" && !p.Named && platform.IsRedditThing(p)
}

func (all *folders) readRawPages(in *format.Input) error {
	repeats := map[string]bool{}
	for _, p := range all.rawPages {
		if all.byPath[path.Dir(p.Path)] != nil {
			repeats[p.Path] = true
		} else if err := in.Bad(p.Place, "record", (platform.RedditListings{}).Read(in, p)); err != nil {
			return err
		}
	}
	format.Count(in.Skipped, "raw.json that repeats its thread", len(repeats))
	return nil
}
