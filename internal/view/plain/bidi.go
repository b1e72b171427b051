package plain

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// The controls that end an embedding and an isolate.
const (
	popEmbedding = '\u202c'
	popIsolate   = '\u2069'
)

// handle matches what says nothing of a post's language: mentions in any script, addresses and the mark of a repost.
var handle = regexp.MustCompile(`https?://[!-~]+|@\w([\w.@-]*\w)?|@\pL[\pL\pM\pN_]*|\bRT\b`)

// Direction is rtl for a text that, handles aside, starts in a right-to-left script or is mostly in one.
func Direction(text string) string {
	if !strings.ContainsFunc(text, rightToLeft) {
		return "ltr"
	}
	lead := 0 // of right-to-left letters over the others
	started := false
	for _, r := range handle.ReplaceAllString(text, "") {
		switch kind, _ := bidi.LookupRune(r); {
		case rightToLeft(r) && !started:
			return "rtl"
		case rightToLeft(r):
			lead++
		case kind.Class() == bidi.L && r != '\u200e':
			lead, started = lead-1, true
		}
	}
	if lead > 0 {
		return "rtl"
	}
	return "ltr"
}

func rightToLeft(r rune) bool {
	kind, _ := bidi.LookupRune(r)
	return kind.Class() == bidi.R || kind.Class() == bidi.AL
}

// Harmless spells out controls and overrides. It keeps isolates and embeddings, which right-to-left text needs,
// and pairs them up within each line, so that none reaches into the page around it.
func Harmless(text string) string {
	text = SpellOut(text, func(r rune) bool { return IsControl(r) || isOverride(r) })
	if !strings.ContainsFunc(text, isBidi) {
		return text
	}
	const deepest = 8
	var out strings.Builder
	var owed []rune // the ends of what is open, the innermost first
	settle := func(count int) {
		out.WriteString(string(owed[:count]))
		owed = owed[count:]
	}
	for _, r := range text {
		switch {
		case r == popIsolate:
			settle(slices.Index(owed, r) + 1)
		case r == popEmbedding:
			if len(owed) > 0 && owed[0] == r {
				settle(1)
			}
		case isBidi(r) && len(owed) == deepest:
		case isBidi(r):
			end := popIsolate
			if r < popEmbedding {
				end = popEmbedding
			}
			out.WriteRune(r)
			owed = slices.Insert(owed, 0, end)
		default:
			if r != '\t' && isLayout(r) {
				settle(len(owed))
			}
			out.WriteRune(r)
		}
	}
	settle(len(owed))
	return out.String()
}

// Handles returns where a text with right-to-left letters has mentions, addresses and the mark of a repost.
func Handles(text string) [][]int {
	if !strings.ContainsFunc(text, rightToLeft) {
		return nil
	}
	return handle.FindAllStringIndex(text, -1)
}

// Isolated returns text that has right-to-left letters between controls that keep it from reordering what is around it.
func Isolated(text string) string {
	switch {
	case !strings.ContainsFunc(text, rightToLeft):
		return text
	case Direction(text) == "rtl":
		return "\u2067" + text + string(popIsolate)
	}
	return "\u2066" + text + string(popIsolate)
}

// Quoted returns text Isolated between quotation marks, for a sentence of ours.
func Quoted(text string) string { return "“" + Isolated(text) + "”" }
