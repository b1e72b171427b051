package table

import (
	"slices"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
)

// threadRank is 3 for a column named for what comments are on, 2 for one named for their thread,
// 1 for a name that says nothing, and 0 for one that says otherwise.
func threadRank(c *column) int {
	switch {
	case c == nil:
		return 0
	case c.isAny(usualNames("thread")):
		return 2 + format.One(!c.has(threadWords))
	case c.has(personWords, countWords, timeWords, laterWords, otherWords, settingWords) || c.says("to"),
		c.kind == link && (c.says("photo") || c.says("media")): // an avatar, or an attachment
		return 0
	case (c.has(commentWords, replyWords) || c.says("parent")) &&
		!anyOf(c.words[max(len(c.words)-2, 0):], subjectWords, threadWords):
		return 0
	case c.has(threadWords) && (c.endsIn(addressWords) || c.kind == number) || c.key == "id":
		return 2
	case c.has(subjectWords) && (c.endsIn(addressWords) && c.leaf != "link" ||
		len(c.words) == 1 && c.mostly(hasDigit) && c.leaf != "link"):
		return 3
	}
	return 1
}

// indexOf finds the given rows by their ids.
func (m *mapping) indexOf(rows []int) *index {
	x := &index{columns: m.fields["id"], within: m.within, rows: map[string]int32{}}
	for _, row := range rows {
		x.add(row)
	}
	return x
}

// edges returns the parent of each probed row that has one among them, and the rows that have none.
func (m *mapping) edges() (parents map[int]int, tops []int) {
	x := m.indexOf(m.probe)
	parents = map[int]int{}
	for _, row := range m.probe {
		if parent, _ := m.parentOf(x, row); parent >= 0 {
			parents[row] = parent
		} else {
			tops = append(tops, row)
		}
	}
	return parents, tops
}

// parentOf returns the row that a row answers, or else -1 and the id, if any, of the absent post that it names.
func (m *mapping) parentOf(x *index, row int) (parent int, absent string) {
	for _, c := range m.fields["parent"] {
		id := plainID(c.At(row))
		switch parent := x.findParent(row, id, true); {
		case id == "" || id == x.id(row) || parent == row:
		case parent >= 0:
			return parent, ""
		case !meansNone(id):
			absent = id
		}
	}
	if m.nesting != nil && m.nesting[row] >= 0 {
		return int(m.nesting[row]), ""
	} else if m.paths {
		return x.findAbove(row), ""
	}
	return -1, absent
}

// ofComments reports whether the names say that the rows are comments, so that one with no parent is no source.
func (m *mapping) ofComments() bool {
	names := []name{m.first("id").name, m.first("text").name, m.first("parent").name, m.list}
	return slices.ContainsFunc(names, func(n name) bool { return n.has(commentWords) }) ||
		m.first("text").isAny("textoriginal textdisplay") || m.list.endsIn(replyWords) ||
		!m.ofMessages() && !m.maps("title") && (m.paths || m.nestedAs.has(replyWords, commentWords))
}

// ofMessages reports whether the names say that the rows are posts or messages, any of which may open a thread.
func (m *mapping) ofMessages() bool {
	return m.first("id").has(postWords) || m.first("parent").has(postWords) || m.list.endsIn(postWords) ||
		m.first("text").isAny("tweet tweettext fulltext")
}

// chooseThread finds what a reply shares with its parent, and what parts the rows into groups.
func (m *mapping) chooseThread() {
	if m.settled("thread") {
		return
	}
	parents, tops := m.edges()
	ids := map[string]bool{}
	for _, row := range tops {
		ids[plainID(m.get(row, "id"))] = true
	}
	// A column of roots names rows of the table.
	namesRows := func(c *column) bool {
		return !c.isSmall() && slices.ContainsFunc(c.sample, func(id string) bool { return ids[plainID(format.Scalar(id))] })
	}
	candidates := keepIf(slices.Clone(m.columns), func(c *column) bool {
		usual, rank := c.isAny(usualNames("thread")), threadRank(c)
		switch isParent := slices.Contains(m.fields["parent"], c); {
		case c.taken && (!isParent || rank < 2) || rank == 0 || !c.mayBeID() && (!usual || c.kind != phrase):
			return false
		case isParent && len(m.fields["parent"]) == 1 && m.cover(c) < 1 && len(parents) > 0:
			return false // a source lacks it, and is found by its id alone
		case !usual && m.cover(c) < nearlyAll && !isParent && !m.fillsTops(c, tops) || !m.agrees(c, parents):
			return false
		case rank == 2 && namesRows(c) && m.ofComments() && !c.says("conversation"):
			return false // it names the comment at the top of a branch
		case rank > 1:
			return usual || (m.gathers(c) || m.ofComments() && c.key != "id" || isParent) &&
				(c.kind != token || c.atLeast(0.5, hasDigit) || c.endsIn(idWords))
		}
		return (m.ofComments() || !m.ofMessages()) && m.partsRows(c, parents, tops)
	})
	m.takeFirst("thread", ranked(candidates, func(c *column) int {
		// Of equals the finest, and an id before an address.
		return 1e7*threadRank(c) + 1e6*format.One(c.isAny(usualNames("thread"))) + 2*c.groups() +
			format.One(c.kind != link || c.all(platform.RedditThreadInLink.MatchString))
	}))
	if thread := m.first("thread"); slices.Contains(m.fields["parent"], thread) {
		if m.fields["parent"] = keepIf(m.fields["parent"], func(c *column) bool { return c != thread }); !m.maps("parent") {
			delete(m.fields, "parent")
		}
	}
}

// fillsTops allows for replies that lie inside their parents, and so need not name their thread.
func (m *mapping) fillsTops(c *column, tops []int) bool {
	return m.nesting != nil && !slices.ContainsFunc(tops, func(row int) bool {
		return c.value(row) == "" && m.get(row, "text") != ""
	})
}

// gathers reports whether different posts share a value, which those that are there twice do not prove.
func (m *mapping) gathers(c *column) bool {
	posts := map[[2]format.Scalar]bool{}
	for _, row := range m.probe {
		if value := c.At(row); value.Present() != "" {
			posts[[2]format.Scalar{value, m.get(row, "id") + m.get(row, "text")}] = true
		}
	}
	return len(posts) > c.groups() && c.variety() < 1
}

// agrees reports whether replies have their parent's value.
func (m *mapping) agrees(c *column, parents map[int]int) bool {
	same, named := 0, threadRank(c) > 1 // and so may be empty for a source
	for row, parent := range parents {
		here, above := plainID(c.At(row)), plainID(c.At(parent))
		same += format.One(here == above || here == "" || meansNone(above) && named && here == plainID(m.get(parent, "id")))
	}
	return float64(same) >= nearlyAll*float64(len(parents))
}

// partsRows judges a column with no telling name: its values must be ids or addresses that gather several branches.
func (m *mapping) partsRows(c *column, parents map[int]int, tops []int) bool {
	if c.groups() < 2 || c.isTime() || c.kind != link && !c.mostly(hasDigit) {
		return false
	}
	branches := map[string]bool{}
	for _, row := range tops {
		branches[c.value(row)] = true
	}
	switch {
	case c == m.within:
		return true
	case len(branches) == len(tops):
		return false
	case c.isSmall() || c.length < 5: // as a count is, or a rating
		return c.inRuns() && len(parents) >= 2 && !slices.Contains(c.sample, "0") ||
			len(parents) >= 20 && c.groups() >= 5 && c.kind == token
	}
	return len(parents) >= 3 || c.inRuns() && c.variety() <= 0.75 || c.kind == link && c.variety() <= 0.2
}
