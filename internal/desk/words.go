package desk

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"hearsay/internal/copies"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// words returns a text's words, without case and accents. In a script with no blanks, each letter is one.
// None holds a sign of ASCII, so none can be taken for the syntax of a query.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range cases.Fold().String(norm.NFKD.String(text)) {
		switch {
		case unicode.Is(unicode.Inherited, r): // accents; the vowel signs of a script are not of this kind
		case r == '\u02bc': // an apostrophe, though Unicode calls it a letter
			spaced.WriteByte(' ')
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

// phrases has the words of each run between blanks that a user typed.
func phrases(typed string) (all []string) {
	const mostCharacters = 500
	for field := range strings.FieldsSeq(start(typed, mostCharacters)) {
		if found := words(field); len(found) > 0 {
			all = append(all, strings.Join(found, " "))
		}
	}
	return all
}

// searchFor turns what a user typed into a query of FTS5.
func searchFor(typed string) string {
	switch all := phrases(typed); {
	case len(all) > 0:
		return `"` + strings.Join(all, `"* "`) + `"*`
	case strings.TrimSpace(typed) != "":
		return `""` // only signs, which nothing matches
	}
	return ""
}

// found counts the phrases that a text has.
func found(text string, phrases []string) (count int) {
	if len(phrases) == 0 {
		return 0
	}
	text = " " + strings.Join(words(text), " ")
	for _, phrase := range phrases {
		if strings.Contains(text, " "+phrase) {
			count++
		}
	}
	return count
}

// bestMatch returns the first post that has the most of some phrases, from shortly before the first of them.
func bestMatch(posts []thread.PostReading, phrases []string) (best string) {
	const wordsBefore, mostShown = 12, 240
	most := 0
	for _, post := range posts {
		for _, text := range append([]string{post.Text}, post.History.Earlier...) {
			if count := found(post.Author+" "+text, phrases); count > most {
				best, most = text, count
			}
		}
		if most == len(phrases) {
			break
		}
	}
	fields := strings.Fields(best)
	if at := slices.IndexFunc(fields, func(field string) bool { return found(field, phrases) > 0 }); at > wordsBefore {
		fields = append([]string{"…"}, fields[at-wordsBefore:]...)
	}
	return plain.Excerpt(strings.Join(fields, " "), mostShown)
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
	texts := []string{s.Reading.ID, s.Reading.Event, s.Reading.Restated, s.note.text}
	for _, post := range s.Reading.Posts {
		texts = append(append(append(texts, post.Author, post.Text), post.Links...), post.History.Earlier...)
	}
	t.exec("DELETE FROM words WHERE rowid = ?", s.ID)
	t.exec("INSERT INTO words (rowid, claim, text) VALUES (?, ?, ?)", s.ID,
		strings.Join(words(claim(s.Reading)), " "), strings.Join(words(strings.Join(texts, " ")), " "))
}
