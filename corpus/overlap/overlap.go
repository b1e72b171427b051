// Package overlap keeps extra training threads apart from the threads being
// scored. It reads ids, event names and sources, and never a label.
package overlap

import (
	"hearsay/thread"
)

// The reasons for which Remove drops a thread. Each thread counts under the first that applies.
const (
	SameID        = "same id"
	NearDuplicate = "near-duplicate source"
	SameEvent     = "same event"
)

const (
	// The cosines from which two sources are copies, or tell the same story.
	duplicateCosine = 0.7
	storyCosine     = 0.4
	// An extra event goes whole once this share of its threads has gone.
	eventShare = 1.0 / 3
)

// Remove returns the extra threads that share no id, near-duplicate source or
// event with a scored thread, in their order, and counts the others by reason.
//
// Corpora name one event differently, so a thread also counts as of a scored
// event if its source has one of that event's keywords, if it is close to a
// scored source, or if many threads of its own event were removed.
func Remove(extra, scored []thread.Thread) (kept []thread.Thread, removed map[string]int) {
	extraSources, scoredSources := readSources(extra), readSources(scored)
	ids, events := map[string]bool{}, map[string]bool{}
	for i, t := range scored {
		ids[t.ID], events[scoredSources[i].event] = true, true
	}
	delete(ids, "")
	delete(events, "")
	index := newIndex(scoredSources, extraSources)
	keywords := findKeywords(scoredSources, extraSources)

	reasons := make([]string, len(extra))
	sizes, gone := map[string]float64{}, map[string]float64{}
	for i, s := range extraSources {
		switch cosine := index.nearest(s); {
		case ids[extra[i].ID]:
			reasons[i] = SameID
		case cosine >= duplicateCosine:
			reasons[i] = NearDuplicate
		case events[s.event] || cosine >= storyCosine || s.hasAny(keywords):
			reasons[i] = SameEvent
		}
		sizes[s.event]++
		if reasons[i] != "" {
			gone[s.event]++
		}
	}

	removed = map[string]int{}
	for i, s := range extraSources {
		switch {
		case reasons[i] != "":
			removed[reasons[i]]++
		case s.event != "" && gone[s.event] >= eventShare*sizes[s.event]:
			removed[SameEvent]++
		default:
			kept = append(kept, extra[i])
		}
	}
	return kept, removed
}
