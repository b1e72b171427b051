package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/task"
	"hearsay/thread"
)

// LabelMap renames labels, once, in the data and in the model's answers alike.
type LabelMap map[string]string

// ParseMap reads pairs of the form FROM=TO.
func ParseMap(pairs []string) (LabelMap, error) {
	m := LabelMap{}
	for _, pair := range pairs {
		from, to, _ := strings.Cut(strings.ToLower(pair), "=")
		if from, to = strings.TrimSpace(from), strings.TrimSpace(to); from == "" || to == "" {
			return nil, fmt.Errorf("--map %s: want FROM=TO", pair)
		} else if earlier := m[from]; earlier != "" && earlier != to {
			return nil, fmt.Errorf("--map gives %s both to %s and to %s", from, earlier, to)
		}
		m[from] = to
	}
	return m, nil
}

func (m LabelMap) of(label string) string { return cmp.Or(m[label], label) }

// classes returns a model's classes under their new names, each once.
func (m LabelMap) classes(classes []string) (mapped []string) {
	for _, class := range classes {
		if !slices.Contains(mapped, m.of(class)) {
			mapped = append(mapped, m.of(class))
		}
	}
	return mapped
}

// ReadOptions has the readers accept what the task or the map knows, and any label that is not the task's.
func (m LabelMap) ReadOptions(t task.Task) corpus.Options {
	known := t.Classes
	if !t.Posts && !t.Own {
		known = task.ThreadLabels
	}
	known = slices.Concat(known, slices.Sorted(maps.Keys(m)), slices.Sorted(maps.Values(m)))
	options, known := corpus.AnyLabels(), LabelMap{}.classes(known)
	if t.Posts {
		options.Stances, options.Separate = known, true
	} else {
		options.Labels = known
	}
	return options
}

// check refuses a name that would map nothing, such as a mistyped one.
func (m LabelMap) check(t task.Task, threads []thread.Thread) error {
	seen := map[string]bool{}
	for _, label := range (task.Task{Posts: t.Posts}).Gold(threads) {
		seen[label] = true
	}
	for _, from := range slices.Sorted(maps.Keys(m)) {
		if !seen[from] && !seen[m[from]] && !slices.Contains(t.Classes, from) && !slices.Contains(t.Classes, m[from]) {
			return fmt.Errorf("--map %s=%s: neither is a label of the data, or one of the model's: %s",
				from, m[from], strings.Join(t.Classes, ", "))
		}
	}
	return nil
}

// apply returns copies of the threads, with the task's labels renamed.
func (m LabelMap) apply(t task.Task, threads []thread.Thread) []thread.Thread {
	threads = slices.Clone(threads)
	for i := range threads {
		if !t.Posts {
			threads[i].Label = m.of(threads[i].Label)
			continue
		}
		threads[i].Posts = slices.Clone(threads[i].Posts)
		for j, post := range threads[i].Posts {
			threads[i].Posts[j].Stance = m.of(post.Stance)
		}
	}
	return threads
}
