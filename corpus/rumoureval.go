package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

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

// key holds gold labels in the shared task's shape.
type key struct {
	Stances    map[string]scalar `json:"subtaskaenglish"`
	Veracities map[string]scalar `json:"subtaskbenglish"`

	name, split string
	used        bool
}

// isKey tells a key from a submission, which has its shape, by the file's name.
// The keys of 2017 are one bare table a subtask.
func isKey(rec record) bool {
	name := strings.ToLower(rec.base())
	if rec.has("subtaskaenglish", "subtaskbenglish") {
		return strings.Contains(name, "key") || rec.named && !strings.Contains(name, "answer")
	}
	return strings.Contains(name, "subtask") && isTableOfIDs(rec)
}

func (r *reader) readKey(rec record) error {
	var (
		k   key
		err error
	)
	name := strings.ToLower(rec.base())
	switch {
	case !isTableOfIDs(rec):
		k, err = decode[key](rec.raw)
	case strings.Contains(name, "subtaska"):
		k.Stances, err = decode[map[string]scalar](rec.raw)
	default:
		k.Veracities, err = decode[map[string]scalar](rec.raw)
	}
	if err != nil {
		return fmt.Errorf("not a key: %w", err)
	}
	if err := cmp.Or(normalise(k.Stances, "stance", thread.Stances), normalise(k.Veracities, "veracity", thread.Veracities)); err != nil {
		return err
	}
	k.name = rec.name
	if i := slices.IndexFunc(splits, func(split string) bool { return strings.Contains(name, split) }); i >= 0 {
		k.split = splits[i]
	}
	r.keys = append(r.keys, &k)
	return nil
}

func normalise(table map[string]scalar, what string, choices []string) error {
	for _, id := range slices.Sorted(maps.Keys(table)) {
		label, err := oneOf(what, table[id], choices)
		if err != nil {
			return fmt.Errorf("id %.60q: %w", id, err)
		}
		table[id] = scalar(label)
	}
	return nil
}

// applyKeys fills in the labels and the split that a thread lacks.
func (r *reader) applyKeys(t *thread.Thread) {
	for _, k := range r.keys {
		label, listed := k.Veracities[t.ID]
		t.Label = cmp.Or(t.Label, string(label))
		for i := range t.Posts {
			post := &t.Posts[i]
			if stance, found := k.Stances[post.ID]; found && !post.StandIn {
				post.Stance, listed = cmp.Or(post.Stance, string(stance)), true
			}
		}
		if listed {
			t.Split, k.used = cmp.Or(t.Split, k.split), true
		}
	}
}

func (r *reader) warnOfUnusedKeys() {
	for _, k := range r.keys {
		if !k.used {
			r.warn("the key %q labels no post or thread of the input", k.name)
		}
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
		}
	}
	count(r.Skipped, "raw.json that repeats its thread", len(repeats))
	return nil
}
