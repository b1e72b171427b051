package overlap

import (
	"math"
	"slices"
	"strings"
)

const (
	// A keyword is in at least this many of its event's sources, and this share of them,
	keywordSources = 3
	keywordShare   = 0.15
	// and that share is this many times its mean share in other stories.
	keywordLift  = 20
	shortestWord = 4
)

// story is the sources of one event, or one source that has no event.
type story struct {
	event  string
	size   int
	counts map[string]int // how many of its sources have each word
}

func (s *story) share(word string) float64 { return float64(s.counts[word]) / float64(s.size) }

func gatherStories(sources []source) []*story {
	var stories []*story
	named := map[string]*story{}
	for _, s := range sources {
		if s.event == "" || named[s.event] == nil {
			named[s.event] = &story{event: s.event, counts: map[string]int{}}
			stories = append(stories, named[s.event])
		}
		named[s.event].size++
		for _, word := range s.words {
			named[s.event].counts[word]++
		}
	}
	return stories
}

// marks gives the scored events that a word points to.
type marks map[string][]mark

// mark points to an event once a source's marks add up to 1.
type mark struct {
	event  string
	weight float64
}

func (m marks) events(s source) map[string]bool {
	events, sums := map[string]bool{}, map[string]float64{}
	for _, word := range s.words {
		for _, one := range m[word] {
			if sums[one.event] += one.weight; sums[one.event] >= 1 {
				events[one.event] = true
			}
		}
	}
	return events
}

// findKeywords returns the words that mark a scored event, being common in it
// and rare elsewhere, and those among them that are part of its name.
func findKeywords(scored, extra []source, smallEvent int) (keywords, names marks) {
	stories := gatherStories(slices.Concat(scored, extra))
	keywords, names = marks{}, marks{}
	for _, own := range gatherStories(scored) {
		one := mark{own.event, 1}
		if own.size <= smallEvent {
			one.weight = 0.5
		}
		for word, n := range own.counts {
			if own.event == "" || len(word) < shortestWord {
				continue
			}
			inName, share := strings.Contains(own.event, word), own.share(word)
			common := inName || n >= keywordSources && share >= keywordShare
			if common && share >= keywordLift*shareElsewhere(word, own.event, stories) {
				keywords[word] = append(keywords[word], one)
				if inName {
					names[word] = append(names[word], one)
				}
			}
		}
	}
	return keywords, names
}

// shareElsewhere is a word's mean share in the other stories, large ones
// counting for more. It leaves out the story that adds most, which may be the
// same event under another name.
func shareElsewhere(word, event string, stories []*story) float64 {
	var sum, most, total float64
	for _, other := range stories {
		if other.event != event {
			weight := math.Sqrt(float64(other.size))
			sum += weight * other.share(word)
			most = max(most, weight*other.share(word))
			total += weight
		}
	}
	return (sum - most) / max(1, total)
}
