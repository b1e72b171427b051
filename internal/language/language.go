// Package language tells what language a thread or a post is written in. The library whatlanggo decides wherever
// it is sure. It goes by spelling and is seldom sure of a short post, so lists of words decide there.
package language

import (
	"slices"
	"strings"
	"unicode"

	"github.com/RadhiFadlillah/whatlanggo"

	"hearsay/thread"
)

const (
	// English is also the answer for a text that has too few words to tell.
	English = "English"
	// Unknown is a language that is not English, and cannot be named.
	Unknown = "an unidentified language"
)

// Checked are the languages, beside English, that the multilingual model was trained and checked on.
var Checked = []string{
	"Arabic", "Chinese", "French", "German", "Hindi", "Indonesian", "Italian", "Portuguese", "Russian", "Spanish",
}

// Of returns the name of the language of most of a thread.
func Of(t thread.Thread) string {
	const enoughWords = 400
	var words []string
	seen := map[string]bool{}
	for _, post := range t.Posts[:min(len(t.Posts), enoughWords)] {
		if len(words) < enoughWords && !seen[post.Text] && !post.Blank() {
			seen[post.Text], words = true, append(words, wordsOf(post.Text)...)
		}
	}
	return identify(words)
}

// ForeignReplies returns the places of the replies that are not in English.
func ForeignReplies(t thread.Thread) (places []int) {
	for i, post := range t.Posts {
		if i > 0 && !post.Blank() && identify(wordsOf(post.Text)) != English {
			places = append(places, i)
		}
	}
	return places
}

// Shares of a text's different words that a list must have.
const (
	mostly = 0.6
	surely = 0.75
	half   = 0.5
)

func identify(words []string) string {
	text, different := strings.Join(words, " "), slices.Compact(slices.Sorted(slices.Values(words)))
	listed, share, english := bestList(different)
	if english >= mostly || !hasForeignWords(different) {
		return English
	}
	const fewWords = 5 // in so few Latin words, slang or a name passes for another language
	spelled := whatlanggo.DetectWithOptions(text, lookalikes)
	enough := len(different) >= fewWords || spelled.Script != unicode.Latin
	switch {
	case share >= surely:
		return listed
	case enough && spelled.IsReliable():
		return nameOf(spelled, text)
	case share >= half && share > english:
		return listed
	case !enough || !beatsEnglish(text, spelled):
		return English
	case spelled.Confidence < 0.05: // a language that the library lacks is a little like several
		return Unknown
	}
	return nameOf(spelled, text)
}

// lookalikes are left out because posts in a larger language are often taken for them.
var lookalikes = whatlanggo.Options{Blacklist: map[whatlanggo.Lang]bool{
	whatlanggo.Bho: true, whatlanggo.Mai: true, whatlanggo.Skr: true, whatlanggo.Epo: true, whatlanggo.Jav: true,
	whatlanggo.Afr: true, whatlanggo.Nno: true, whatlanggo.Hau: true,
}}

func beatsEnglish(text string, spelled whatlanggo.Info) bool {
	pair := whatlanggo.DetectWithOptions(text, whatlanggo.Options{
		Whitelist: map[whatlanggo.Lang]bool{spelled.Lang: true, whatlanggo.Eng: true},
	})
	return spelled.Lang != whatlanggo.Eng && pair.IsReliable()
}

func nameOf(spelled whatlanggo.Info, text string) string {
	switch {
	case spelled.Lang == whatlanggo.Cmn && isJapanese(text):
		return whatlanggo.Jpn.String()
	case spelled.Lang == whatlanggo.Cmn:
		return "Chinese"
	case spelled.Lang == whatlanggo.Nob:
		return "Norwegian"
	}
	return spelled.Lang.String()
}
