// Package features turns a post into the word- and tweet-level features of
// Yang et al. (2019), each value of which is one added token of a model.
package features

import (
	"errors"
	"fmt"
	"slices"

	"hearsay/task"
	"hearsay/thread"
)

// Options says which features to use.
type Options struct {
	Word, Tweet bool
	Keep        int // the most word-level features to keep: the paper has 26 for A and 21 for B
}

// Example is a training post with the class that its features should predict.
type Example struct {
	Post  thread.Post
	Depth int
	Class string
}

// Examples returns the labelled posts by stance for task "A", and the sources
// by their thread's label for any other task.
func Examples(threads []thread.Thread, taskName string) []Example {
	byPost := task.Of(taskName, nil).Posts
	var examples []Example
	for _, t := range threads {
		for i, depth := range t.Depths() {
			post := t.Posts[i]
			class := ""
			if byPost {
				class = post.Stance
			} else if i == 0 {
				class = t.Label
			}
			if class != "" && !post.StandIn {
				examples = append(examples, Example{Post: post, Depth: depth, Class: class})
			}
		}
	}
	return examples
}

// Set is what was fitted on training data. It is safe for concurrent use.
type Set struct {
	// Words names the word-level features that were kept, the most telling first.
	Words []string `json:"words,omitempty"`
	// Edges holds, for each count, the upper edge of every group but the last.
	// It is empty where tweet-level features are off.
	Edges map[string][]int `json:"edges,omitempty"`
}

// Fit selects the word-level features and groups the counts. The examples must
// be training data alone.
func Fit(examples []Example, options Options) *Set {
	set := &Set{}
	if options.Word {
		for _, rate := range wordRates(examples, options.Keep) {
			if rate.Kept {
				set.Words = append(set.Words, rate.Feature)
			}
		}
	}
	if options.Tweet {
		set.Edges = fitEdges(examples)
	}
	return set
}

// Validate reports what is wrong with a set that was read from a file.
func (s *Set) Validate() error {
	for i, name := range s.Words {
		if _, known := wordIndex[name]; !known {
			return fmt.Errorf("features: %q is no word-level feature", name)
		}
		if slices.Contains(s.Words[:i], name) {
			return fmt.Errorf("features: %q is listed twice", name)
		}
	}
	counts := 0
	for _, feature := range s.tweetFeatures() {
		if feature.count == nil {
			continue
		}
		counts++
		edges, found := s.Edges[feature.name]
		if !found {
			return fmt.Errorf("features: the groups of %q are missing", feature.name)
		}
		for i := 1; i < len(edges); i++ {
			if edges[i] <= edges[i-1] {
				return fmt.Errorf("features: the groups of %q are out of order", feature.name)
			}
		}
	}
	if counts != len(s.Edges) {
		return errors.New("features: there are groups for an unknown count")
	}
	return nil
}

// Tokens lists every feature value that Of can give.
func (s *Set) Tokens() []string {
	tokens := slices.Clone(s.Words)
	for _, feature := range s.tweetFeatures() {
		for _, value := range feature.values(s.Edges) {
			if value != no {
				tokens = append(tokens, feature.token(value))
			}
		}
	}
	return tokens
}

// Of returns a post's features as rising indexes into Tokens.
//
// Tokens cost training time, so three things are said by having none: an absent
// word-level feature, a flag that is "no", and a platform whose features are all
// missing. Nothing is lost, since each platform has a feature that is no flag.
func (s *Set) Of(post thread.Post, depth int) []int {
	var indexes []int
	if len(s.Words) > 0 {
		words := readWords(post)
		for i, name := range s.Words {
			if words.has(wordIndex[name]) {
				indexes = append(indexes, i)
			}
		}
	}
	example := Example{Post: post, Depth: depth}
	told := map[platform]bool{anyPlatform: true}
	for _, feature := range s.tweetFeatures() {
		told[feature.platform] = told[feature.platform] || feature.value(example, s.Edges) != missing
	}
	next := len(s.Words)
	for _, feature := range s.tweetFeatures() {
		own := feature.value(example, s.Edges)
		for _, value := range feature.values(s.Edges) {
			if value == no {
				continue
			}
			if value == own && told[feature.platform] {
				indexes = append(indexes, next)
			}
			next++
		}
	}
	return indexes
}

func (s *Set) tweetFeatures() []tweetFeature {
	if len(s.Edges) == 0 {
		return nil
	}
	return tweetFeatures
}
