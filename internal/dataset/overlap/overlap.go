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
	// An extra event goes whole once this share of its threads points to one scored event.
	eventShare = 0.5
	// In an event of this size, a few threads with a keyword have it by chance.
	largeEvent = 30
)

// Remove returns the extra threads that share no id, near-duplicate source or
// event with a scored thread, in their order, and counts the others by reason.
//
// Corpora name one event differently, so a thread also counts as of a scored
// event if its source is close to a scored source, has a rare word of the
// event's name or, outside a large event, has one of its keywords. An extra
// event goes whole if half of its threads point to one scored event.
func Remove(extra, scored []thread.Thread) (kept []thread.Thread, removed map[string]int) {
	return remove(extra, scored, 0)
}

// RemoveForStances is Remove for a model that learns no veracity. A scored event of a few threads
// then takes two keywords to point to it, since its name is often an everyday word.
func RemoveForStances(extra, scored []thread.Thread) (kept []thread.Thread, removed map[string]int) {
	const fewThreads = 4
	return remove(extra, scored, fewThreads)
}

func remove(extra, scored []thread.Thread, smallEvent int) (kept []thread.Thread, removed map[string]int) {
	extraSources, scoredSources := readSources(extra), readSources(scored)
	ids, events := map[string]bool{}, map[string]bool{}
	for i, t := range scored {
		ids[t.ID], events[scoredSources[i].event] = true, true
	}
	delete(ids, "")
	delete(events, "")
	index := newIndex(scoredSources, extraSources)
	keywords, names := findKeywords(scoredSources, extraSources, smallEvent)

	reasons := make([]string, len(extra))
	sizes := map[string]float64{}
	pointers := map[[2]string]float64{} // [extra event, scored event]
	most := map[string]float64{}        // the most threads of an extra event that point to one scored event
	for i, s := range extraSources {
		nearest, cosine := index.nearest(s)
		switch {
		case ids[extra[i].ID]:
			reasons[i] = SameID
		case cosine >= duplicateCosine:
			reasons[i] = NearDuplicate
		case events[s.event] || cosine >= storyCosine || len(names.events(s)) > 0:
			reasons[i] = SameEvent
		}
		targets := keywords.events(s)
		if cosine >= storyCosine {
			targets[scoredSources[nearest].event] = true
		}
		sizes[s.event]++
		for target := range targets {
			pair := [2]string{s.event, target}
			pointers[pair]++
			most[s.event] = max(most[s.event], pointers[pair])
		}
	}

	removed = map[string]int{}
	for i, s := range extraSources {
		switch {
		case reasons[i] != "":
			removed[reasons[i]]++
		case (s.event == "" || sizes[s.event] < largeEvent) && len(keywords.events(s)) > 0,
			s.event != "" && most[s.event] >= eventShare*sizes[s.event]:
			removed[SameEvent]++
		default:
			kept = append(kept, extra[i])
		}
	}
	return kept, removed
}
