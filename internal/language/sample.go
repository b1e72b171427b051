package language

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"hearsay/preprocess"
	"hearsay/thread"
)

// No one post decides, and a long thread takes no longer than a short one.
const (
	postBytes   = 1000
	postWords   = 40
	threadWords = 600
)

var (
	// unspoken finds hashtags, and what stands for a link after preprocess.Light or in a corpus.
	unspoken    = regexp.MustCompile(`#[\p{Latin}\d_]+|#[\pL\pM\d_]{1,20}#?|http|\bURL\b`)
	apostrophes = strings.NewReplacer("'", "", "’", "")
	unspaced    = []*unicode.RangeTable{
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Khmer, unicode.Myanmar,
	}
)

// sample is the words of a post or of several, in lower case.
type sample struct {
	latin, other []string
	plain        []string // the Latin words that may not be names
	otherSize    float64  // in words, also for scripts that have no blanks
}

// samplesOf returns a thread's first posts that have words, less exact copies, and all of them together.
func samplesOf(t thread.Thread) (posts []sample, all sample) {
	seen := map[string]bool{}
	for i := 0; i < min(len(t.Posts), threadWords) && all.size() < threadWords; i++ {
		text := preprocess.Light(t.Posts[i].Text[:min(len(t.Posts[i].Text), postBytes)])
		if strings.Contains(text, "#") || strings.Contains(text, "http") || strings.Contains(text, "URL") {
			text = unspoken.ReplaceAllString(text, " ") // slow, so only where it may find something
		}
		text = norm.NFKC.String(text) // plain letters for ornate ones
		if post := sampleOf(text); !t.Posts[i].Blank() && !seen[text] && post.size() > 0 {
			seen[text], posts = true, append(posts, post)
			all.latin, all.other = append(all.latin, post.latin...), append(all.other, post.other...)
			all.plain, all.otherSize = append(all.plain, post.plain...), all.otherSize+post.otherSize
		}
	}
	return posts, all
}

func sampleOf(text string) (s sample) {
	between := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
	words := strings.FieldsFunc(apostrophes.Replace(text), between)
	for i, word := range words {
		latin, letters, lower := countIn(word, unicode.Latin), countIn(word, unicode.Letter), strings.ToLower(word)
		switch {
		case s.size() >= postWords:
			return s
		case letters == 0:
		case latin == letters:
			if !isCapitalised(word) || i == 0 && (len(words) == 1 || !isCapitalised(words[1])) {
				s.plain = append(s.plain, lower)
			}
			s.latin = append(s.latin, lower)
		case letters > 1 || countIn(word, unicode.Han, unicode.Cyrillic, unicode.Devanagari) > 0: // not a face, as in ಠ_ಠ
			s.other = append(s.other, lower)
			s.otherSize += min(max(1, float64(countIn(word, unspaced...))/2), postWords)
		}
	}
	return s
}

func isCapitalised(word string) bool {
	return word != strings.ToLower(word) && word != strings.ToUpper(word)
}

func (s sample) size() float64 { return float64(len(s.latin)) + s.otherSize }

func countIn(text string, scripts ...*unicode.RangeTable) (count int) {
	for _, r := range text {
		if unicode.In(r, scripts...) {
			count++
		}
	}
	return count
}
