// Package plain makes text safe to show, and puts numbers and dates into words.
package plain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line that a terminal shows and does not obey.
// Line breaks and tabs become spaces; other controls and bidirectional
// overrides are spelled out, as in \u001b. The isolates and embeddings that
// platforms set around names are dropped.
func Line(text string) string {
	return Visible(strings.Map(func(r rune) rune {
		switch {
		case isLayout(r):
			return ' '
		case isBidi(r) && !isOverride(r):
			return -1
		}
		return r
	}, text))
}

// Visible spells out every control, and keeps line breaks.
func Visible(text string) string {
	return SpellOut(text, func(r rune) bool { return IsControl(r) || isBidi(r) })
}

// SpellOut writes the runes that match as JSON would, and mends invalid UTF-8.
func SpellOut(text string, match func(rune) bool) string {
	if !strings.ContainsFunc(text, match) && utf8.ValidString(text) {
		return text
	}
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

// IsControl matches the controls that are no line break or tab.
func IsControl(r rune) bool { return unicode.IsControl(r) && !isLayout(r) }

// isBidi leaves out the direction marks, which right-to-left text needs
// and which reach no further than a letter does.
func isBidi(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// isOverride matches the two controls that can show a word's letters backwards.
func isOverride(r rune) bool { return r == '\u202d' || r == '\u202e' }

// Cell returns text that a spreadsheet will not run as a formula. It also spells out controls,
// since a CSV is often printed to a terminal.
func Cell(text string) string {
	text = SpellOut(text, IsControl)
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

// IDCell is Cell for an id. A spreadsheet shows a long number as 1.2E+11, and saves it so.
func IDCell(id string) string {
	if longNumber.MatchString(id) {
		return "'" + id
	}
	return Cell(id)
}

var longNumber = regexp.MustCompile(`^[0-9]{12,}$`)

// Decimal has four places.
func Decimal(value float64) string { return strconv.FormatFloat(value, 'f', 4, 64) }

var formula = regexp.MustCompile(`^'*[=+\-@\t\r]`)
