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

func newKeys() *keys { return &keys{stances: map[string]*gold{}, veracities: map[string]*gold{}} }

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

// matches tells a key from a submission, which has its shape, by the file's name.
// The keys of 2017 are one bare table a subtask.
func (*keys) matches(p piece) bool {
	if p.members == nil {
		return false
	}
	name := strings.ToLower(p.base())
	if p.has("subtaskaenglish", "subtaskbenglish") {
		return strings.Contains(name, "key") || p.named && !strings.Contains(name, "answer")
	}
	return strings.Contains(name, "subtask") && isTableOfIDs(p)
}

func (k *keys) read(_ *input, p piece) (err error) {
	var tables keyTables
	name := strings.ToLower(p.base())
	switch {
	case !isTableOfIDs(p):
		tables, err = decode[keyTables](p.raw)
	case strings.Contains(name, "subtaska"):
		tables.Stances, err = decode[map[string]scalar](p.raw)
	default:
		tables.Veracities, err = decode[map[string]scalar](p.raw)
	}
	if err != nil {
		return fmt.Errorf("not a key: %w", err)
	}
	var split string
	if i := slices.IndexFunc(splits, func(split string) bool { return strings.Contains(name, split) }); i >= 0 {
		split = splits[i]
	}
	stances, stanceErr := merge(k.stances, tables.Stances, split, "stance", thread.Stances)
	veracities, veracityErr := merge(k.veracities, tables.Veracities, split, "veracity", thread.Veracities)
	k.files = append(k.files, keyFile{p.name, append(stances, veracities...)})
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

// label fills in the labels and the split that a thread lacks.
func (k *keys) label(t *thread.Thread) {
	if t.Corpus == PHEME || t.Corpus == Twitter15 || t.Corpus == Twitter16 || t.Cascade != nil {
		return // they share threads with RumourEval, and have labels of their own
	}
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

func (k *keys) account(in *input) {
	for _, key := range k.files {
		if !slices.ContainsFunc(key.entries, func(entry *gold) bool { return entry.used }) {
			in.warn("the key %q labels no post or thread of the input", key.name)
			return
		}
	}
}
