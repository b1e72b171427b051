// Package language tells what language a thread is written in. It errs towards
// English: a thread is called foreign only on clear evidence.
package language

import (
	"slices"
	"strings"
	"unicode"

	"github.com/RadhiFadlillah/whatlanggo"

	"hearsay/thread"
)

const (
	// English is also the answer for a thread that has too few words to tell.
	English = "English"
	// Unknown is a language that is not English, and cannot be named.
	Unknown = "an unidentified language"
)

// Checked are the languages, beside English, that the multilingual model was trained and checked on.
var Checked = []string{
	"Arabic", "Chinese", "French", "German", "Hindi", "Indonesian", "Italian", "Portuguese", "Russian", "Spanish",
}

// Shares of a thread's words. About half of those in plain English are common ones.
const (
	plainlyEnglish = 0.25
	hardlyEnglish  = 0.1
	otherScript    = 0.25
	plainlyChecked = 0.2
	perhapsChecked = 0.1
)

const (
	// fewestWords, all different and names apart, are needed to call Latin letters foreign by their spelling alone.
	fewestWords = 12
	// fewestReplies in another language are needed to outvote a source in English.
	fewestReplies = 3
)

// Of returns the name of a thread's language.
func Of(t thread.Thread) string {
	posts, s := samplesOf(t)
	english := s.englishWords()
	switch {
	case english >= plainlyEnglish*s.size() || staysEnglish(posts):
		return English
	case s.otherSize >= otherScript*s.size() && s.otherSize >= 2:
		return ofOtherScript(s)
	}
	text := strings.Join(s.latin, " ")
	spelled := whatlanggo.DetectWithOptions(text, lookalikes)
	if best := likeliest(s.plain); best.count > english && best.settles(len(s.plain), spelled) {
		return best.name
	}
	different := len(slices.Compact(slices.Sorted(slices.Values(s.plain))))
	if different < fewestWords || english >= hardlyEnglish*s.size() || !beatsEnglish(text, spelled) {
		return English
	}
	return nameOf(spelled)
}

// staysEnglish says whether the first post is English, and too few of the others are not.
func staysEnglish(posts []sample) bool {
	if !posts[0].isEnglish() {
		return false
	}
	english, others := 0, 0
	for _, post := range posts {
		if post.isEnglish() {
			english++
		} else if len(post.plain) > 2 || post.otherSize > 0 {
			others++
		}
	}
	return others < max(fewestReplies, 2*english)
}

// isEnglish judges one post. A headline has few common words, and is known by its spelling.
func (s sample) isEnglish() bool {
	english, text := s.englishWords(), strings.Join(s.latin, " ")
	switch {
	case max(s.otherSize, likeliest(s.plain).own) > english:
		return false
	case english >= plainlyEnglish*s.size():
		return true
	}
	return len(s.latin) > 3 && !beatsEnglish(text, whatlanggo.DetectWithOptions(text, lookalikes))
}

func ofOtherScript(s sample) string {
	text := strings.Join(s.other, " ")
	if kana := countIn(text, unicode.Hiragana, unicode.Katakana); kana > countIn(text, unicode.Han)/5 {
		return whatlanggo.Jpn.String() // the library counts the two scripts against each other
	}
	if strings.ContainsAny(text, "ыэ") && !strings.ContainsAny(text, "іўөүңәҗӣ") {
		return whatlanggo.Rus.String() // the other languages with the first letters have some of the second
	}
	spelled := whatlanggo.DetectWithOptions(text, lookalikes)
	if best := likeliest(s.other); best.settles(len(s.other), spelled) {
		return best.name
	}
	return nameOf(spelled)
}

// lookalikes are left out because posts in a larger language are often taken for them.
var lookalikes = whatlanggo.Options{Blacklist: map[whatlanggo.Lang]bool{
	whatlanggo.Bho: true, whatlanggo.Mai: true, whatlanggo.Skr: true, whatlanggo.Epo: true, whatlanggo.Jav: true,
}}

func beatsEnglish(text string, spelled whatlanggo.Info) bool {
	if spelled.Lang == whatlanggo.Eng || spelled.Lang < 0 {
		return false
	}
	pair := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{spelled.Lang: true, whatlanggo.Eng: true}}
	return whatlanggo.DetectWithOptions(text, pair).Confidence >= 0.5
}

// nameOf trusts only a clear winner: a language that the library lacks is a little like several.
func nameOf(spelled whatlanggo.Info) string {
	switch {
	case spelled.Confidence < 0.5:
		return Unknown
	case spelled.Lang == whatlanggo.Cmn:
		return "Chinese"
	case spelled.Lang == whatlanggo.Nob || spelled.Lang == whatlanggo.Nno:
		return "Norwegian"
	}
	return spelled.Lang.String()
}

// settles says whether the common words, among so many in all, leave no doubt.
func (m match) settles(all int, spelled whatlanggo.Info) bool {
	share, other := m.count/float64(all), nameOf(spelled)
	contradicted := other != Unknown && other != English && !slices.Contains(Checked, other)
	return m.count >= 3 && m.own >= 2 && (share >= plainlyChecked || share >= perhapsChecked && !contradicted)
}
