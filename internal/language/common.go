package language

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed common.txt
var commonText string

// common gives the languages in which a word is among the commonest. The library goes by
// spelling in formal prose, and so is unsure of short posts, slang and Hindi in Latin letters.
var common = sync.OnceValue(func() map[string][]string {
	languages := map[string][]string{}
	for paragraph := range strings.SplitSeq(commonText, "\n\n") {
		name, words, _ := strings.Cut(paragraph, ":")
		for word := range strings.FieldsSeq(words) {
			languages[word] = append(languages[word], name)
		}
	}
	return languages
})

// alsoEnglish names the words of other languages that English has too.
const alsoEnglish = "Also English"

func (s sample) englishWords() (count float64) {
	for _, word := range s.latin {
		if slices.Contains(common()[word], English) {
			count++
		}
	}
	return count
}

// match counts a language's common words in a text, and the different ones that English does not share.
type match struct {
	name       string
	count, own float64
}

// likeliest returns the checked language with the most common words among these.
// A word counts only so often, or "la la la" would decide.
func likeliest(words []string) (best match) {
	matches, seen := map[string]match{}, map[string]int{}
	for _, word := range words {
		if seen[word]++; seen[word] > 1+len(words)/40 {
			continue
		}
		names := common()[word]
		for _, name := range names {
			m := matches[name]
			if seen[word] == 1 && !slices.Contains(names, alsoEnglish) && !slices.Contains(names, English) {
				m.own++
			}
			matches[name] = match{name, m.count + 1, m.own}
		}
	}
	for _, name := range Checked {
		if m := matches[name]; m.count > best.count || m.count == best.count && m.own > best.own {
			best = m
		}
	}
	return best
}
