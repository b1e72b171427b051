package copies

import (
	"hash/crc32"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	shortWords = 6
	mostWords  = 120
)

// padding is what a copier varies for free, and what a reply quotes from another: mentions, links, quoted lines.
var padding = regexp.MustCompile(`(?m)https?://[!-~]+|@[\w.@-]+|\bu/[\w-]+|^(>|&gt;).*\n`)

// unspaced scripts have no blanks between words, so each of their letters is compared as one.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Unspaced reports whether a letter is of such a script.
func Unspaced(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unspaced...) }

// wording is a text less its case, accents, digits, signs and padding.
type wording struct {
	words  []rune  // a rune stands for a word, so that an edit distance counts words
	length float64 // in words, of which an unspaced letter is half
}

// Short reports whether strangers might write a text alike by chance, as they do "fake" and "can confirm".
func Short(text string) bool { return newWording(text).length < shortWords }

func newWording(text string) wording {
	var w wording
	var word []byte
	end := func(length float64) {
		if len(word) > 0 {
			w.words, w.length, word = append(w.words, runeFor(word)), w.length+length, word[:0]
		}
	}
	text = strings.ToLower(norm.NFKD.String(strings.TrimSpace(text)))
	unpadded := text
	if strings.ContainsAny(text, "/@\n") { // the pattern is slow, and all that it finds has one of these
		unpadded = padding.ReplaceAllString(text, " ")
	}
	for _, r := range unpadded {
		switch {
		case len(w.words) >= mostWords:
			return w
		case 'a' <= r && r <= 'z':
			word = append(word, byte(r))
		case r > unicode.MaxASCII && unicode.In(r, unicode.Mark, unicode.Cf) || r == '\'' || r == '’':
		case !unicode.IsLetter(r):
			end(1)
		case Unspaced(r):
			end(1)
			word = append(word, string(r)...)
			end(0.5)
		default:
			word = append(word, string(r)...)
		}
	}
	end(1)
	if len(w.words) == 0 { // only a link or an emoji, which is then what it says
		for field := range strings.FieldsSeq(text) {
			if field[0] != '@' && len(w.words) < mostWords {
				w.words = append(w.words, runeFor([]byte(field)))
			}
		}
	}
	return w
}

// runeFor hashes into the planes above the surrogates, which a string cannot hold.
func runeFor(word []byte) rune { return 0x10000 + rune(crc32.ChecksumIEEE(word)%0x100000) }
