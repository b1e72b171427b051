package features

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jdkato/prose/v2"
)

const (
	taggerReach  = 3   // words on each side that the tagger is shown
	taggedWords  = 512 // of a post: no model reads more
	longestTaken = 30  // bytes of a word; prose is slow on long runs of punctuation
)

var (
	mayCompare  = regexp.MustCompile(`^(?:[a-z]{2,20}(?:er|est)|more|most|less|least|best|worse|worst)$`)
	comparisons = []string{"JJR", "JJS", "RBR", "RBS"}
)

// tagger is loaded once: unless it is handed a model, prose loads one for every text.
var tagger = sync.OnceValue(func() *prose.Model { return tag("", nil).Model })

func tag(text string, model *prose.Model) *prose.Document {
	document, _ := prose.NewDocument(
		text, prose.UsingModel(model), prose.WithSegmentation(false), prose.WithExtraction(false),
	) // never fails
	return document
}

// hasComparative is the part-of-speech feature: a comparative or a superlative,
// such as "bigger" but not "officer". Only words that may be one are tagged.
func hasComparative(words []string) bool {
	words = words[:min(len(words), taggedWords)]
	for i, word := range words {
		if !mayCompare.MatchString(word) {
			continue
		}
		around := slices.Clone(words[max(i-taggerReach, 0):min(i+taggerReach+1, len(words))])
		around = slices.DeleteFunc(around, func(word string) bool { return len(word) > longestTaken })
		for _, token := range tag(strings.Join(around, " "), tagger()).Tokens() {
			if token.Text == word && slices.Contains(comparisons, token.Tag) {
				return true
			}
		}
	}
	return false
}
