package plain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Cells measures text alike in every locale, so that output is reproducible.
var Cells = &runewidth.Condition{StrictEmojiNeutral: true}

// Cut returns text as a Line and cut to width cells.
func Cut(text string, width int) string { return Excerpt(Line(text), width) }

// Excerpt is Cut for text that has yet to be made safe.
func Excerpt(text string, width int) string {
	return Cells.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
}

// Wrap makes text a Line and breaks it into lines of at most width cells, at
// spaces where there are any.
func Wrap(text string, width int) []string {
	var lines []string
	line, used := "", 0
	for word := range strings.FieldsSeq(Line(text)) {
		size := Cells.StringWidth(word)
		if line != "" && used+1+size <= width {
			line, used = line+" "+word, used+1+size
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		for size > width {
			head := Cells.Truncate(strings.ToValidUTF8(word[:min(len(word), maxLineBytes)], ""), width, "")
			if head == "" {
				break
			}
			lines, word, size = append(lines, head), word[len(head):], size-Cells.StringWidth(head)
		}
		line, used = word, size
	}
	return append(lines, line)
}

// maxLineBytes keeps the breaking of one endless word linear in its length.
const maxLineBytes = 4096

// Counted returns a number with its noun, as in "2 replies".
func Counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

var english = message.NewPrinter(language.English)

// Number groups the thousands.
func Number(n int) string { return english.Sprint(n) }

// Date is empty for a time that is not known.
func Date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2 Jan 2006 15:04 UTC")
}

// Percent has no decimals.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Confidence never rounds up to 0.50, which would contradict "unverified".
func Confidence(value float64) string {
	if value < 0.5 {
		value = math.Min(value, 0.49)
	}
	return fmt.Sprintf("%.2f", value)
}

const day = 24 * time.Hour

// Span says a duration in its largest fitting unit.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d d", d/day)
}

// Joined joins the parts that are not empty.
func Joined(parts ...string) string { return strings.Join(NonEmpty(parts), " · ") }

// NonEmpty leaves out the empty texts.
func NonEmpty(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

// Ordered returns a map's keys: the usual ones in their order, then the others sorted.
func Ordered[V any](byName map[string]V, usual []string) []string {
	rank := func(name string) int {
		if i := slices.Index(usual, name); i >= 0 {
			return i
		}
		return len(usual)
	}
	return slices.SortedFunc(
		maps.Keys(byName), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) },
	)
}

// commandLine matches a clause that names a flag or a command, with the purpose or condition before it.
var commandLine = regexp.MustCompile(
	"(^|[;:,.] )(?i:(?:to|if) [^;:,.]*, )?(?:[^;:,.]|[;:,.]\\S)*(?:\\B--[a-z]|`pipeline )(?:[^;.]|[;.]\\S)*")

// WithoutFlags leaves out the clauses of a message that speak of the command line, for a page.
func WithoutFlags(message string) string {
	return strings.TrimLeft(commandLine.ReplaceAllString(message, ""), ";:,. ")
}
