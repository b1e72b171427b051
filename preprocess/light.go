package preprocess

import (
	"regexp"
	"strings"
	"unicode"

	"hearsay/internal/textio"
)

const (
	linkStart = `(?i:https?://|\bwww\.|\bpic\.twitter\.com/)`
	// Brackets belong to a link only in pairs, so Markdown keeps its own.
	linkPair = `\([^ ()]*\)`
	linkStop = ` ()\[\]<>"“”`
	// A link leaves the sentence its closing punctuation.
	linkPattern = linkStart + `(?:[^` + linkStop + `]|` + linkPair + `)*(?:[^.,!?;:'’*` + linkStop + `]|` + linkPair + `)`

	mastodonHandle = `\B@\w+@[\w-]+(?:\.[\w-]+)+`
	// Only well-known endings: in "@user1.That is false" the stop ends a sentence.
	blueskyHandle = `\B@[\w-]+(?:\.[\w-]+)*\.(?:social|app|com|org|net|gov|edu)\b`
	twitterHandle = `\B(?:@\w+)+`
	redditHandle  = `(?:\B/|\b)u/[\w-]{3,}`
)

var (
	link    = regexp.MustCompile(linkPattern)
	mention = regexp.MustCompile(mastodonHandle + `|` + blueskyHandle + `|` + twitterHandle + `|` + redditHandle)
)

// Light is the default recipe's normalisation. Links become "http" and
// mentions "@", HTML entities are decoded and blanks collapsed. Case,
// punctuation and emoji stay.
func Light(text string) string { return mask(text, "http", "@") }

// withHandles is Light that leaves mentions as they are.
func withHandles(text string) string { return maskLinks(text, "http") }

// mask returns text as one decoded line, with its links and mentions replaced.
func mask(text, forLink, forMention string) string {
	if text = maskLinks(text, forLink); mayMention(text) {
		text = mention.ReplaceAllLiteralString(text, forMention)
	}
	return text
}

func maskLinks(text, forLink string) string {
	text = textio.Unescape(strings.ToValidUTF8(text, "\uFFFD"))
	text = strings.Join(strings.FieldsFunc(text, isBlank), " ")
	if mayLink(text) {
		text = link.ReplaceAllLiteralString(text, forLink)
	}
	return text
}

// mayLink and mayMention spare most posts the patterns, which are slow.
func mayLink(text string) bool {
	return strings.Contains(text, "/") || strings.Contains(text, "w.") || strings.Contains(text, "W.")
}

func mayMention(text string) bool { return strings.Contains(text, "@") || strings.Contains(text, "u/") }

// isBlank includes the zero-width space with which Reddit fills empty paragraphs.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }
