package task

import (
	"slices"

	"hearsay/thread"
)

// Labelled reports whether a thread has a gold label that the task scores.
func (t Task) Labelled(one thread.Thread) bool {
	switch {
	case t.Posts:
		return slices.ContainsFunc(one.Posts, func(post thread.Post) bool { return post.Stance != "" })
	case t.Verdicts:
		return slices.Contains(thread.Veracities, one.Label)
	default:
		return one.Label != ""
	}
}

// Gold returns the gold labels, by post id or by thread id.
func (t Task) Gold(threads []thread.Thread) map[string]string {
	gold := map[string]string{}
	for _, one := range threads {
		if !t.Posts {
			if t.Labelled(one) {
				gold[one.ID] = one.Label
			}
			continue
		}
		for _, post := range one.Posts {
			if post.Stance != "" && !post.StandIn {
				gold[post.ID] = post.Stance
			}
		}
	}
	return gold
}

// ClassesIn returns the task's classes, or where it has none, those that the threads have.
func (t Task) ClassesIn(threads []thread.Thread) []string {
	if t.Classes != nil {
		return t.Classes
	}
	return slices.DeleteFunc(slices.Clone(ThreadLabels), func(class string) bool {
		return !slices.ContainsFunc(threads, func(one thread.Thread) bool { return one.Label == class })
	})
}

// Detects reports whether the task tells rumours from other threads.
func (t Task) Detects() bool { return !t.Posts && !t.Verdicts && !t.Own }

// MergesRumours reports whether the task's classes have rumour in place of the veracities.
func (t Task) MergesRumours() bool {
	return t.Detects() && sameSet(t.Classes, []string{thread.Rumour, thread.NonRumour})
}

// MergeRumours labels every thread that has a veracity as a rumour, in place.
func MergeRumours(threads []thread.Thread) {
	for i, one := range threads {
		if slices.Contains(thread.Veracities, one.Label) {
			threads[i].Label = thread.Rumour
		}
	}
}
