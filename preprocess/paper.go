package preprocess

import (
	"regexp"
	"strings"

	"github.com/jdkato/prose/v2"
)

const (
	initials  = `(?:[a-z]\.){2,}`
	number    = `\d+(?:[.,:/]\d+)+[a-z]*`
	plainWord = `#?[\pL\pN][\pL\pN\pM]*(?:['-][\pL\pN][\pL\pN\pM]*)*`
	marks     = `\.+|!+|\?+|,+|[:;"()@$£€%&]`

	// prose takes quadratic time on a word, and no contraction is this long.
	longestContraction = 40
)

var (
	// piece finds what is kept; emoji and uncommon punctuation fall between.
	piece    = regexp.MustCompile(initials + `|` + number + `|` + plainWord + `|` + marks)
	emoticon = regexp.MustCompile(
		`[:;=]['^-]?(?:[()\[\]|\\/*]+|[DPpOo]\b)|\B\(-?[:;]|\B</?3+\b|\b[xX]D+\b|\b[oO][_.][oO]\b|@_@`,
	)
	// The last two turn a digit into an emoji, and count as accents.
	typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "…", "...", "\uFE0F", "", "\u20E3", "")
)

// Words tokenises text as section 2.1 of the BLCU_NLP paper does: lower-case
// words and common punctuation, "urlurlurl" for a link and "@" for a mention,
// without emoticons and emoji. A run of one mark is one word.
func Words(text string) []string {
	text = typography.Replace(mask(text, " urlurlurl ", " @ "))
	text = strings.ToLower(emoticon.ReplaceAllLiteralString(text, " "))
	var words []string
	// Punctuation is cut off ahead of prose, which leaves "wait...what?is"
	// whole and drops the "n't" of "don't!".
	for _, found := range piece.FindAllString(text, -1) {
		switch {
		case strings.HasPrefix(found, ".."):
			words = append(words, "...")
		case strings.ContainsAny(found[:1], "!?,"):
			words = append(words, found[:1])
		default:
			words = append(words, splitContraction(found)...)
		}
	}
	return words
}

// Paper returns Words, joined by blanks.
func Paper(text string) string { return strings.Join(Words(text), " ") }

// splitContraction cuts a lower-case word as the Penn Treebank does.
func splitContraction(word string) []string {
	if len(word) > longestContraction || !strings.Contains(word, "'") {
		return []string{word}
	}
	for _, clitic := range []string{"'ve", "'d"} { // the two that prose does not know
		if stem, found := strings.CutSuffix(word, clitic); found {
			return append(splitContraction(stem), clitic)
		}
	}
	// With any of these on, prose loads its models anew for every call.
	document, err := prose.NewDocument(
		word, prose.WithTagging(false), prose.WithExtraction(false), prose.WithSegmentation(false),
	)
	if err != nil {
		return []string{word}
	}
	var parts []string
	for _, token := range document.Tokens() {
		parts = append(parts, token.Text)
	}
	if strings.Join(parts, "") != word { // prose keeps only the "o" of "o'sullivan"
		return []string{word}
	}
	return parts
}
