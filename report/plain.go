package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Plain returns text as one line that a terminal shows and does not obey.
// Line breaks and tabs become spaces; other controls and bidirectional
// overrides are spelled out, as in \u001b. The isolates and embeddings that
// platforms set around names are dropped.
func Plain(text string) string {
	return visible(strings.Map(func(r rune) rune {
		switch {
		case isLayout(r):
			return ' '
		case isBidi(r) && !isOverride(r):
			return -1
		}
		return r
	}, text))
}

// visible spells out every control, and keeps line breaks.
func visible(text string) string {
	return spellOut(text, func(r rune) bool { return isControl(r) || isBidi(r) })
}

// spellOut writes the runes that match as JSON would, and mends invalid UTF-8.
func spellOut(text string, match func(rune) bool) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if match(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isLayout(r rune) bool {
	return r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029'
}

func isControl(r rune) bool { return unicode.IsControl(r) && !isLayout(r) }

// isBidi leaves out the direction marks, which right-to-left text needs
// and which reach no further than a letter does.
func isBidi(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// isOverride matches the two controls that can show a word's letters backwards.
func isOverride(r rune) bool { return r == '\u202d' || r == '\u202e' }
