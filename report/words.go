package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// cells measures text alike in every locale, so that output is reproducible.
var cells = &runewidth.Condition{StrictEmojiNeutral: true}

// oneLine returns text made Plain and cut to width cells.
func oneLine(text string, width int) string { return excerpt(Plain(text), width) }

// excerpt is oneLine for text that has yet to be made safe.
func excerpt(text string, width int) string {
	return cells.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
}

// wrap makes text Plain and breaks it into lines of at most width cells, at
// spaces where there are any.
func wrap(text string, width int) []string {
	var lines []string
	line, used := "", 0
	for word := range strings.FieldsSeq(Plain(text)) {
		size := cells.StringWidth(word)
		if line != "" && used+1+size <= width {
			line, used = line+" "+word, used+1+size
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		for size > width {
			head := cells.Truncate(strings.ToValidUTF8(word[:min(len(word), maxLineBytes)], ""), width, "")
			if head == "" {
				break
			}
			lines, word, size = append(lines, head), word[len(head):], size-cells.StringWidth(head)
		}
		line, used = word, size
	}
	return append(lines, line)
}

// maxLineBytes keeps the breaking of one endless word linear in its length.
const maxLineBytes = 4096

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

var english = message.NewPrinter(language.English)

func number(n int) string { return english.Sprint(n) }

// date is empty for a time that is not known.
func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2 Jan 2006 15:04 UTC")
}

// first returns at most n items.
func first[T any](n int, items []T) []T { return items[:min(n, len(items))] }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// confidence never rounds up to 0.50, which would contradict "unverified".
func confidence(value float64) string {
	if value < 0.5 {
		value = math.Min(value, 0.49)
	}
	return fmt.Sprintf("%.2f", value)
}

const day = 24 * time.Hour

// span says a duration in its largest fitting unit.
func span(d time.Duration) string {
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

// joined joins the parts that are not empty.
func joined(parts ...string) string { return strings.Join(nonEmpty(parts), " · ") }

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}
