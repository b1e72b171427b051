package desk

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"hearsay/internal/copies"
)

// words returns a text's words, without case and accents. In a script with no blanks, each letter is one.
// None holds a sign of ASCII, so none can be taken for the syntax of a query.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range cases.Fold().String(norm.NFKD.String(text)) {
		switch {
		case unicode.Is(unicode.Inherited, r): // accents; the vowel signs of a script are not of this kind
		case copies.Unspaced(r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// searchFor turns what a user typed into a query of FTS5: a phrase for each run between blanks.
func searchFor(typed string) string {
	const mostCharacters = 500
	var phrases []string
	for field := range strings.FieldsSeq(start(typed, mostCharacters)) {
		if found := words(field); len(found) > 0 {
			phrases = append(phrases, `"`+strings.Join(found, " ")+`"*`)
		}
	}
	if len(phrases) == 0 && strings.TrimSpace(typed) != "" {
		return `""` // only signs, which nothing matches
	}
	return strings.Join(phrases, " ")
}

// common are frequent words of some languages, and of rumours, which say nothing of a claim.
var common = strings.Fields(`the and are was were has have had been being not for with that this from will its they
	their there you your but just all out about after into over now what who how can does did says said say new any
	breaking true false fake news los las del por para con una que dos das nao com uma les des est pas pour dans sur
	qui der die und ist nicht ein eine den dem von mit hat wird`)

// gist returns the stems of a claim's telling words: their first letters, or pairs of unspaced letters.
func gist(claim string) map[string]bool {
	const mostCharacters, shortest, stem = 400, 3, 5
	fields := slices.DeleteFunc(strings.Fields(start(claim, mostCharacters)), func(field string) bool {
		return field[0] == '@' || strings.Contains(field, "://")
	})
	stems, before := map[string]bool{}, ""
	for _, word := range words(strings.Join(fields, " ")) {
		if first, _ := utf8.DecodeRuneInString(word); copies.Unspaced(first) {
			if before != "" {
				stems[before+word] = true
			}
			before = word
			continue
		}
		if before = ""; utf8.RuneCountInString(word) >= shortest && !slices.Contains(common, word) {
			stems[start(strings.TrimSuffix(word, "s"), stem)] = true
		}
	}
	return stems
}

func start(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at]
		}
	}
	return text
}

func (t *transaction) indexWords(s stored) {
	texts := []string{s.Reading.ID, s.Reading.Event, s.Reading.Restated, s.note}
	for _, post := range s.Reading.Posts {
		texts = append(append(texts, post.Author, post.Text), post.Links...)
	}
	t.exec("DELETE FROM words WHERE rowid = ?", s.ID)
	t.exec("INSERT INTO words (rowid, gist, text) VALUES (?, ?, ?)", s.ID,
		strings.Join(slices.Sorted(maps.Keys(gist(claim(s.Reading)))), " "),
		strings.Join(words(strings.Join(texts, " ")), " "))
}
