package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Plain returns text as one line that a terminal shows and does not obey.
// Line breaks and tabs become spaces; other controls and bidirectional
// overrides are spelled out, as in \u001b.
func Plain(text string) string {
	return visible(strings.Map(func(r rune) rune {
		if isLayout(r) {
			return ' '
		}
		return r
	}, text))
}

// visible is Plain for places that keep line breaks.
func visible(text string) string {
	return spellOut(text, func(r rune) bool { return isControl(r) || isOverride(r) })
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

// isOverride leaves out the direction marks, which right-to-left text needs
// and which reach no further than a letter does.
func isOverride(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
