package table

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"hearsay/internal/format"
)

// kind is what most cells of a column are.
type kind int

const (
	empty  kind = iota
	flag        // true or false
	date        // with separators; Unix time is a number
	number      // which may be an id
	link
	nested // JSON, or its like in Python
	token  // no blanks: an id, a handle or one word
	phrase
)

// column is a table's, with what its name and its values suggest. Only the probed rows are looked at.
type column struct {
	*format.Column
	name
	kind      kind
	sample    []string // of its filled cells
	values    []string // all that are filled
	distinct  int      // see variety
	wordCount float64  // in a cell, on average
	length    float64
	taken     bool // by a field
}

// probeRows returns the rows that stand for a table: its two ends, since a reply is seldom far from its parent,
// and one end may hold only posts.
func probeRows(t *format.Table) (rows []int) {
	const end = 10_000
	for row := 0; row < t.Len(); row++ {
		if row == end {
			row = max(row, t.Len()-end)
		}
		if t.Bad[row] == nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func newColumn(stored *format.Column, probe []int, rows int) *column {
	const sampled = 200
	c := &column{Column: stored, name: nameOf(stored.Name)}
	for _, row := range probe {
		if value := c.value(row); value != "" {
			c.values = append(c.values, value)
		}
	}
	for row, none := 0, c.values == nil && len(probe) < rows; none && row < rows && len(c.values) < sampled; row++ {
		if value := c.value(row); value != "" {
			c.values = append(c.values, value)
		}
	}
	n := min(len(c.values), sampled)
	for i := range n {
		value := c.values[i*len(c.values)/n]
		c.sample = append(c.sample, value)
		c.wordCount += countWordsIn(value) / float64(n)
		c.length += float64(len(value)) / float64(n)
	}
	if c.leaf == "cid" && c.all(func(id string) bool { return strings.HasPrefix(id, "baf") }) {
		c.words[len(c.words)-1] = "id" // Bluesky's is a hash of the content, and says nothing of comments
	}
	c.kind = c.findKind()
	return c
}

func (c *column) findKind() kind {
	switch {
	case len(c.sample) == 0:
		return empty
	case c.all(isFlag):
		return flag
	case c.mostly(isNumber):
		return number
	case c.mostly(func(value string) bool { return format.IsDate(format.Scalar(value)) }):
		return date
	case c.mostly(isLink):
		return link
	case c.mostly(opensNested.MatchString):
		return nested
	case c.mostly(func(value string) bool { return countWordsIn(value) <= 1 }):
		return token
	}
	return phrase
}

var opensNested = regexp.MustCompile(`^(\[\s*(\]$|\d{6}[\d,\s]*\]$|` +
	`[{\[]\s*["'}]|["'].*["']\s*\]$|["'].*["'],?\s*\n)|\{\s*(\}$|` +
	`["'][^"']*["']\s*:))`)

func isFlag(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

func isNumber(value string) bool {
	_, err := strconv.ParseFloat(strings.TrimPrefix(value, "'"), 64)
	return err == nil && !strings.Contains(value, "_") || len(value) < 16 && format.Scalar(value).Tally() != nil
}

func isLink(value string) bool {
	return (format.IsLink(value) || strings.HasPrefix(value, "/r/")) && !strings.Contains(value, " ")
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

// countWordsIn takes two letters for a word in the scripts that have no blanks.
func countWordsIn(value string) (count float64) {
	for word := range strings.FieldsSeq(value[:min(len(value), 1000)]) {
		letters := 0.0
		for _, c := range word {
			if c >= 0xe00 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				letters++
			}
		}
		count += max(1, letters/2)
	}
	return count
}

// value is empty for a nil column.
func (c *column) value(row int) string {
	if c == nil {
		return ""
	}
	return c.At(row).Present()
}

// atLeast reports whether this share of the sample fits.
func (c *column) atLeast(share float64, fits func(string) bool) bool {
	spare := (1-share)*float64(len(c.sample)) + 1e-9
	for _, value := range c.sample {
		if !fits(value) {
			if spare--; spare < 0 {
				return false
			}
		}
	}
	return len(c.sample) > 0
}

func (c *column) all(fits func(string) bool) bool    { return c.atLeast(1, fits) }
func (c *column) mostly(fits func(string) bool) bool { return c.atLeast(0.8, fits) }

// groups counts the distinct values.
func (c *column) groups() int {
	if c.distinct == 0 {
		seen := map[string]bool{}
		for _, value := range c.values {
			seen[value] = true
		}
		c.distinct = len(seen)
	}
	return c.distinct
}

// variety is 1 where no value repeats.
func (c *column) variety() float64 { return float64(c.groups()) / float64(max(len(c.values), 1)) }

// inRuns reports whether equal values stand together, as the comments on one post do.
func (c *column) inRuns() bool {
	runs := 0
	for i, value := range c.values {
		runs += format.One(i == 0 || value != c.values[i-1])
	}
	return 4*runs <= 5*c.groups()
}

func (c *column) isProse() bool { return c.kind == phrase && c.wordCount >= 3 }

// isSmall reports whether the values are such as a count may have too, so that they match ids by chance.
func (c *column) isSmall() bool { return c.kind == number && c.length < 6.5 }

// isTime takes a number for Unix time within the years of social media.
func (c *column) isTime() bool {
	return c.kind == date || c.kind == number && c.mostly(func(value string) bool {
		year := format.Scalar(value).TimeOrZero().Year()
		return year >= 1995 && year <= 2040
	})
}

// mayBeID reports whether the values could name posts.
func (c *column) mayBeID() bool { return c.kind == number || c.kind == token || c.kind == link }
