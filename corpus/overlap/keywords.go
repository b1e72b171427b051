package overlap

import (
	"slices"
	"strings"
)

const (
	// A keyword is in at least this many of its event's sources, and this share of them,
	keywordSources = 3
	keywordShare   = 0.15
	// and that share is this many times its mean share in other stories.
	keywordLift = 30
	// A word of the event's name needs less of a lift.
	nameLift     = 10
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

// findKeywords returns the words that mark a scored event: common in it and rare elsewhere.
func findKeywords(scored, extra []source) map[string]bool {
	stories := gatherStories(slices.Concat(scored, extra))
	keywords := map[string]bool{}
	for _, own := range gatherStories(scored) {
		for word, n := range own.counts {
			if own.event == "" || len(word) < shortestWord || own.share(word) < keywordShare {
				continue
			}
			lift := own.share(word) / shareElsewhere(word, own.event, stories)
			if lift >= keywordLift && n >= keywordSources || lift >= nameLift && strings.Contains(own.event, word) {
				keywords[word] = true
			}
		}
	}
	return keywords
}

// shareElsewhere is a word's mean share in the other stories. It leaves out the
// one that uses the word most, which may be the same event under another name.
func shareElsewhere(word, event string, stories []*story) float64 {
	var sum, most float64
	for _, other := range stories {
		if other.event != event {
			sum += other.share(word)
			most = max(most, other.share(word))
		}
	}
	return (sum - most) / float64(max(1, len(stories)-2))
}
