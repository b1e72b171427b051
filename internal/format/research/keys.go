package research

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/format"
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
	Stances    map[string]format.Scalar `json:"subtaskaenglish"`
	Veracities map[string]format.Scalar `json:"subtaskbenglish"`
}

// Matches tells a key from a submission, which has its shape, by the file's name.
// The keys of 2017 are one bare table a subtask.
func (*keys) Matches(p format.Piece) bool {
	if p.Members == nil {
		return false
	}
	name := strings.ToLower(p.Base())
	if p.Has("subtaskaenglish", "subtaskbenglish") {
		return strings.Contains(name, "key") || p.Named && !strings.Contains(name, "answer")
	}
	return strings.Contains(name, "subtask") && format.IsTableOfIDs(p)
}

func (k *keys) Read(_ *format.Input, p format.Piece) (err error) {
	var tables keyTables
	name := strings.ToLower(p.Base())
	switch {
	case !format.IsTableOfIDs(p):
		tables, err = format.Decode[keyTables](p.Raw)
	case strings.Contains(name, "subtaska"):
		tables.Stances, err = format.Decode[map[string]format.Scalar](p.Raw)
	default:
		tables.Veracities, err = format.Decode[map[string]format.Scalar](p.Raw)
	}
	if err != nil {
		return fmt.Errorf("not a key: %w", err)
	}
	var split string
	if i := slices.IndexFunc(format.Splits, func(split string) bool { return strings.Contains(name, split) }); i >= 0 {
		split = format.Splits[i]
	}
	stances, stanceErr := merge(k.stances, tables.Stances, split, "stance", thread.Stances)
	veracities, veracityErr := merge(k.veracities, tables.Veracities, split, "veracity", thread.Veracities)
	k.files = append(k.files, keyFile{p.Name, append(stances, veracities...)})
	return cmp.Or(stanceErr, veracityErr)
}

// merge adds a key's table to what is known, and returns the entries for its ids.
func merge(known map[string]*gold, table map[string]format.Scalar, split, what string,
	choices []string) ([]*gold, error) {
	var entries []*gold
	for _, id := range slices.Sorted(maps.Keys(table)) {
		entry := cmp.Or(known[id], &gold{})
		label, err := format.OneOf(what, table[id], choices)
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

// Label fills in the labels and the split that a thread lacks.
func (k *keys) Label(t *thread.Thread) {
	if t.Corpus == format.PHEME || t.Corpus == format.Twitter15 || t.Corpus == format.Twitter16 || t.Cascade != nil {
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

func (k *keys) Account(in *format.Input) {
	for _, key := range k.files {
		if !slices.ContainsFunc(key.entries, func(entry *gold) bool { return entry.used }) {
			in.Warn("the key %q labels no post or thread of the input", key.name)
			return
		}
	}
}
