package table

import (
	"regexp"
	"slices"

	"hearsay/internal/format"
)

var (
	listedID = regexp.MustCompile(`[^\s"',\[\]{}]{6,}`)
	// A list with words in it may hold posts, which are read as a table of their own.
	wordsInList = regexp.MustCompile(`\pL \pL|(?i)["'](text|body|content|message|comment)["']\s*:`)
	// A list under such a name has posts that are neither above nor below its row.
	unrelatedWords = wordsOf("related suggested similar versions history", otherWords)
	childWords     = wordsOf("kids children replies comments answers")
)

// chooseListed takes as the parent a column of lists with other rows' ids: their ancestors, as in Nostr's tags,
// or their replies.
func (m *mapping) chooseListed() {
	if m.isLinkedByIDs() || !m.maps("id") || m.first("id").isSmall() {
		return
	}
	m.takeFirst("parent", keepIf(slices.Clone(m.columns), func(c *column) bool {
		return c.kind == nested && !c.has(unrelatedWords) && !slices.ContainsFunc(c.sample, wordsInList.MatchString) &&
			len(m.listed(c, m.probe)) > 0
	}))
	if m.maps("parent") && m.first("tags") == m.first("parent") {
		delete(m.fields, "tags")
	}
}

// listed returns the parent of each of the rows, as a column's lists give it.
func (m *mapping) listed(c *column, rows []int) map[int]int {
	x, lists := m.indexOf(rows), map[int][]int{}
	for _, row := range rows {
		for _, id := range listedID.FindAllString(c.value(row), format.MaxColumns) {
			if other := x.find(row, plainID(format.Scalar(id))); other >= 0 && x.id(other) != x.id(row) {
				lists[row] = append(lists[row], other)
			}
		}
	}
	parents := map[int]int{}
	for _, row := range rows {
		for _, other := range lists[row] {
			if c.has(childWords) {
				parents[other] = row
			} else if nearest, found := parents[row]; !found || len(lists[other]) >= len(lists[nearest]) {
				parents[row] = other // the nearest ancestor has the most of its own
			}
		}
	}
	return parents
}
