package features

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/textio"
	"hearsay/preprocess"
	"hearsay/thread"
)

// wordFeature is present in a post that has one of its phrases or passes its test.
type wordFeature struct {
	name    string
	phrases []string
	test    func(postWords) bool
}

var (
	link     = regexp.MustCompile(`(?i)\b(?:https?://|www\.|pic\.twitter\.com/)\S+`)
	picture  = regexp.MustCompile(`(?i)pic\.twitter\.com/|imgur\.com/|i\.redd\.it/|/photo/\d|\.(?:jpe?g|png|gif|webp)\b`)
	hashtag  = regexp.MustCompile(`\B#[\d_]*\pL`)
	mention  = regexp.MustCompile(`\B@\w|\bu/\w`)
	capitals = regexp.MustCompile(`(?:^|[^@#\pL\d_])\p{Lu}{3,}(?:$|\PL)`)
)

var wordFeatures = slices.Concat([]wordFeature{
	{name: "question-mark", test: func(p postWords) bool { return strings.Contains(p.text, "?") }},
	{name: "exclamation-mark", test: func(p postWords) bool { return strings.Contains(p.text, "!") }},
	{name: "full-stop", test: func(p postWords) bool { return strings.Contains(p.text, ".") }},
	{name: "hashtag", test: func(p postWords) bool { return hashtag.MatchString(p.text) }},
	{name: "mention", test: func(p postWords) bool { return mention.MatchString(p.text) }},
	{name: "link", test: func(p postWords) bool { return len(p.links) > 0 }},
	{name: "picture", test: func(p postWords) bool { return slices.ContainsFunc(p.links, picture.MatchString) }},
	{name: "capitals", test: func(p postWords) bool { return capitals.MatchString(p.text) }},
	cues("retweet", "rt"),
	{name: "comparative", test: func(p postWords) bool { return hasComparative(p.words) }},
}, cueFeatures, verbFeatures)

// wordIndex gives a feature's place in wordFeatures, and lexicon the places of
// a phrase's features, a bit each.
var wordIndex, lexicon = indexWordFeatures()

func indexWordFeatures() (map[string]int, map[string]uint64) {
	places, phrases := map[string]int{}, map[string]uint64{}
	for i, feature := range wordFeatures {
		places[feature.name] = i
		for _, phrase := range feature.phrases {
			phrases[phrase] |= 1 << i
		}
	}
	return places, phrases
}

// cues makes a feature of phrases, each of one word or two.
func cues(name, list string) wordFeature {
	return wordFeature{name: name, phrases: strings.Split(list, ", ")}
}

// verbs is cues with the first word of each phrase inflected.
func verbs(group, list string) wordFeature {
	feature := wordFeature{name: "verb-" + group}
	for phrase := range strings.SplitSeq(list, ", ") {
		verb, _, _ := strings.Cut(phrase, " ")
		for _, form := range inflect(verb) {
			feature.phrases = append(feature.phrases, form+phrase[len(verb):])
		}
	}
	return feature
}

// postWords is a post as the word-level features see it.
type postWords struct {
	text   string // without links, whose punctuation says nothing
	links  []string
	words  []string
	listed uint64 // as in lexicon
}

func readWords(post thread.Post) postWords {
	if post.Blank() {
		return postWords{}
	}
	p := postWords{
		text:  textio.Unescape(link.ReplaceAllString(post.Text, " ")),
		links: append(link.FindAllString(post.Text, -1), post.Meta.Links...),
		words: preprocess.Words(post.Text),
	}
	previous := ""
	for _, word := range p.words {
		word = strings.TrimPrefix(strings.ToLower(word), "#")
		p.listed |= lexicon[word] | lexicon[previous+" "+word]
		previous = word
	}
	return p
}

func (p postWords) has(feature int) bool {
	if test := wordFeatures[feature].test; test != nil {
		return test(p)
	}
	return p.listed>>feature&1 == 1
}
