package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearsay/internal/format"
)

const (
	// A quotation that was cut short must keep this many bytes to name a post.
	leastQuoted = 20
	// Of the posts that begin alike, only the nearest are tried.
	mostAlike = 50
)

// cited finds a quotation that follows its author and date.
var cited = regexp.MustCompile(`(?s)^[^«“]{1,100}: [«“](.+)[»”]$`)

// bare drops the marks with which tools quote a text or cut it short.
func bare(text string) string {
	if strings.HasSuffix(text, "»") || strings.HasSuffix(text, "”") {
		text = cited.ReplaceAllString(text, "$1")
	}
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word == ">" })
	return strings.TrimRight(strings.Join(words, " "), ".… ")
}

func startOf(text string) string { return text[:min(len(text), leastQuoted)] }

// chooseQuoted takes as the parent a column that repeats other rows' texts, as Signal's exports do.
func (m *mapping) chooseQuoted() {
	if m.isLinkedByIDs() {
		return
	}
	starts := sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for _, row := range m.probe {
			all[startOf(bare(m.get(row, "text").Present()))] = true
		}
		return all
	})
	mayQuote := func(value string) bool { return bare(value) != "" && starts()[startOf(bare(value))] }
	m.takeFirst("parent", m.free(func(c *column) bool {
		// What every row has is the source beside its replies.
		if !c.mayBeText() || c.says("retweeted") || c.says("forwarded") || len(c.values) == len(m.probe) ||
			!slices.ContainsFunc(c.sample, mayQuote) || m.cover(c) == 1 {
			return false
		}
		found := len(m.quoted(c, m.probe))
		named := c.has(parentWords) || c.says("quote") || c.says("quoted")
		return found > 0 && (named || c.kind == phrase && 2*found > len(c.values))
	}))
}

// quoted returns the row that each of the rows quotes in a column. An export may list the newest first.
func (m *mapping) quoted(c *column, rows []int) map[int]int {
	reversed := slices.Clone(rows)
	slices.Reverse(reversed)
	forwards, backwards := m.quotedBefore(c, rows), m.quotedBefore(c, reversed)
	if len(backwards) > len(forwards) {
		return backwards
	}
	return forwards
}

// quotedBefore finds the nearest earlier row of the same thread whose text a row quotes.
func (m *mapping) quotedBefore(c *column, rows []int) map[int]int {
	type post struct {
		row  int
		text string
	}
	parents, seen := map[int]int{}, map[[2]string][]post{}
	for _, row := range rows {
		key := func(text string) [2]string {
			return [2]string{m.get(row, "thread").Trimmed(), startOf(text)}
		}
		text := bare(m.get(row, "text").Present())
		if quote := bare(c.value(row)); quote != "" && quote != text {
			alike := seen[key(quote)]
			for _, earlier := range slices.Backward(alike[max(len(alike)-mostAlike, 0):]) {
				if strings.HasPrefix(earlier.text, quote) {
					parents[row] = earlier.row
					break
				}
			}
		}
		seen[key(text)] = append(seen[key(text)], post{row, text})
	}
	return parents
}

// byValues reads a column that quotes each row's parent, or lists it. It is nil where the column names no row.
func (s *sheet) byValues(c *column) []int32 {
	if c.kind != nested && !c.mayBeText() {
		return nil
	}
	rows, quoting := make([]int, s.Len()), 0
	for row := range rows {
		rows[row], quoting = row, quoting+format.One(c.value(row) != "")
	}
	var found map[int]int
	if c.kind == nested {
		found = s.listed(c, rows)
	} else if found = s.quoted(c, rows); len(found) > 0 && len(found) < quoting {
		s.file.Doubt(fmt.Sprintf("In %d of the %d rows that quote a post in the column %.40q, that post is missing, "+
			"so they were read as answers to no other row.", quoting-len(found), quoting, c.Name))
	}
	if len(found) == 0 {
		return nil
	}
	parents := slices.Clone(s.parents)
	for row, parent := range found {
		parents[row] = int32(parent)
	}
	return parents
}
