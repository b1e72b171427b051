package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/thread"
)

// keys holds the gold labels of all the shared task's key files, by id.
type keys struct {
	stances, veracities map[string]*gold
	files               []keyFile
}

type gold struct {
	label, split string
	used         bool
}

type keyFile struct {
	name    string
	entries []*gold
}

type keyTables struct {
	Stances    map[string]scalar `json:"subtaskaenglish"`
	Veracities map[string]scalar `json:"subtaskbenglish"`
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

func (r *reader) readKey(rec record) (err error) {
	var tables keyTables
	name := strings.ToLower(rec.base())
	switch {
	case !isTableOfIDs(rec):
		tables, err = decode[keyTables](rec.raw)
	case strings.Contains(name, "subtaska"):
		tables.Stances, err = decode[map[string]scalar](rec.raw)
	default:
		tables.Veracities, err = decode[map[string]scalar](rec.raw)
	}
	if err != nil {
		return fmt.Errorf("not a key: %w", err)
	}
	var split string
	if i := slices.IndexFunc(splits, func(split string) bool { return strings.Contains(name, split) }); i >= 0 {
		split = splits[i]
	}
	stances, stanceErr := merge(r.keys.stances, tables.Stances, split, "stance", thread.Stances)
	veracities, veracityErr := merge(r.keys.veracities, tables.Veracities, split, "veracity", thread.Veracities)
	r.keys.files = append(r.keys.files, keyFile{rec.name, append(stances, veracities...)})
	return cmp.Or(stanceErr, veracityErr)
}

// merge adds a key's table to what is known, and returns the entries for its ids.
func merge(known map[string]*gold, table map[string]scalar, split, what string, choices []string) ([]*gold, error) {
	var entries []*gold
	for _, id := range slices.Sorted(maps.Keys(table)) {
		entry := cmp.Or(known[id], &gold{})
		label, err := oneOf(what, table[id], choices)
		if err != nil {
			return nil, fmt.Errorf("id %.60q: %w", id, err)
		}
		if entry.label != "" && entry.label != label {
			return nil, fmt.Errorf("id %.60q: the %s is %q here and %q in another key", id, what, label, entry.label)
		}
		entry.label, entry.split = label, cmp.Or(entry.split, split)
		known[id], entries = entry, append(entries, entry)
	}
	return entries, nil
}

// apply fills in the labels and the split that a thread lacks.
func (k keys) apply(t *thread.Thread) {
	fill := func(label *string, entry *gold) {
		if entry != nil {
			*label, t.Split, entry.used = cmp.Or(*label, entry.label), cmp.Or(t.Split, entry.split), true
		}
	}
	fill(&t.Label, k.veracities[t.ID])
	for i := range t.Posts {
		if post := &t.Posts[i]; !post.StandIn {
			fill(&post.Stance, k.stances[post.ID])
		}
	}
}

func (r *reader) warnOfUnusedKey() {
	for _, key := range r.keys.files {
		if !slices.ContainsFunc(key.entries, func(entry *gold) bool { return entry.used }) {
			r.warn("the key %q labels no post or thread of the input", key.name)
			return
		}
	}
}
