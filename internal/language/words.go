package language

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"hearsay/internal/copies"
	"hearsay/preprocess"
)

// wordsText has a line for each language, with the words of our written threads. `go test -update` makes it.
//
//go:embed words.txt
var wordsText string

// lists gives each word a bit for every language that has it: the first for English, then those of Checked.
var lists = sync.OnceValue(func() map[string]uint16 {
	languages, bit := make(map[string]uint16, strings.Count(wordsText, " ")), uint16(1)
	for line := range strings.Lines(wordsText) {
		for word := range strings.FieldsSeq(line) {
			languages[word] |= bit
		}
		bit <<= 1
	}
	return languages
})

// bestList returns the checked language whose list has most of the words, its share of them, and that of English.
func bestList(words []string) (name string, share, english float64) {
	counts := make([]float64, 1+len(Checked))
	for _, word := range words {
		for i, bits := 0, lists()[word]; bits != 0; i, bits = i+1, bits>>1 {
			counts[i] += float64(bits & 1)
		}
	}
	size := float64(max(len(words), 1))
	for i, count := range counts[1:] {
		if count/size > share {
			name, share = Checked[i], count/size
		}
	}
	return name, share, counts[0] / size
}

// hasForeignWords wants two that English lacks, and of three bytes or more, so that "la la" and "fr fr" are none.
func hasForeignWords(words []string) bool {
	count := 0
	for _, word := range words {
		if len(word) > 2 && lists()[word]&1 == 0 {
			count++
		}
	}
	return count >= 2
}

var (
	// unspoken finds hashtags, and what stands for a link after preprocess.Light or in a corpus.
	unspoken    = regexp.MustCompile(`#[\p{Latin}\d_]+|#[\pL\pM\d_]{1,20}#?|http|\bURL\b`)
	apostrophes = strings.NewReplacer("'", "", "’", "")
)

// wordsOf returns the first words of a post in lower case, less names and single letters.
// In a script without blanks, each letter is a word.
func wordsOf(text string) (words []string) {
	const mostBytes, mostWords = 1000, 40 // no one post decides
	text = preprocess.Light(text[:min(len(text), mostBytes)])
	if strings.Contains(text, "#") || strings.Contains(text, "http") || strings.Contains(text, "URL") {
		text = unspoken.ReplaceAllString(text, " ") // slow, so only where it may find something
	}
	text = apostrophes.Replace(norm.NFKC.String(text)) // plain letters for ornate ones
	fields := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	for i, field := range fields {
		lower := strings.ToLower(field)
		switch {
		case len([]rune(field)) < 2:
		case strings.ContainsFunc(field, copies.Unspaced):
			words = append(words, strings.Split(lower, "")...)
		case !isCapitalised(field) || lists()[lower]&1 == 1 || i == 0 && (len(fields) == 1 || !isCapitalised(fields[1])):
			words = append(words, lower)
		}
	}
	return words[:min(len(words), mostWords)]
}

func isCapitalised(word string) bool {
	return word != strings.ToLower(word) && word != strings.ToUpper(word)
}

// isJapanese makes up for the library, which counts the scripts of Japanese against each other.
func isJapanese(text string) bool {
	kana, han := 0, 0
	for _, r := range text {
		if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
			kana++
		} else if unicode.Is(unicode.Han, r) {
			han++
		}
	}
	return kana > han/5
}
