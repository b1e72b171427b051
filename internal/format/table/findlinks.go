package table

import (
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
)

// links is one way in which a table's rows may answer each other.
type links struct {
	*index
	parents []*reference // the nearest ancestor's first
	paths   bool
	rank    [3]int // whether the parent is named so, whether the id is, and how many rows it links
}

// reference is a column whose values are other rows' ids.
type reference struct {
	*column
	to map[int]int // rows, by the row that names them
}

// idRank is higher for a likelier name, and 0 for one that says nothing.
func (m *mapping) idRank(c *column) int {
	usual := strings.Fields(usualNames("id"))
	switch at := slices.IndexFunc(usual, c.is); {
	case at >= 0:
		return 100 - at - 10*len(c.outer)
	case c.foreign() || !c.endsIn(idWords) || c.has(parentWords) && !c.has(replyWords) || c.says("to"):
		return 0
	case c.has(commentWords, replyWords):
		return 3
	}
	return 1 + format.One(c.has(subjectWords, postWords))
}

// mayName reports whether a column could hold the rows' own ids, as far as its kind and its name tell.
func (m *mapping) mayName(c *column) bool {
	ofSubject := c.has(subjectWords, threadWords) && !c.has(commentWords) && !c.isAny(usualNames("id"))
	if ofSubject && m.inPost && m.list.has(commentWords, replyWords) {
		return false
	}
	return c.isAny("id commentid cid") && c.kind != empty || (c.mayBeID() || c.kind == date && c.length < 12) &&
		(!c.has(personWords, countWords, timeWords, laterWords, otherWords, settingWords) && !c.says("parent") ||
			c.is("name") && c.all(hasDigit)) &&
		!(ofSubject && m.first("text").has(commentWords, replyWords) && c.variety() == 1 && m.cover(c) == 1 &&
			!m.Has("parentid"))
}

// identify returns the index of columns that tell the probed rows apart, or nil. A row may be there twice.
func (m *mapping) identify(within *column, columns ...*column) *index {
	x := &index{columns: columns, within: within, rows: map[string]int32{}}
	text, spare := m.fields["text"], len(m.probe)/50
	for _, row := range m.probe {
		if earlier := x.add(row); earlier >= 0 && firstFilled(text, earlier) != firstFilled(text, row) &&
			firstFilled(text, row) != "" {
			if spare--; spare < 0 {
				return nil
			}
		}
	}
	if 4*len(x.rows) < len(m.probe) && m.idRank(columns[0]) == 0 {
		return nil
	}
	return x
}

// idCandidates returns the ways to tell the rows apart, by falling likelihood.
func (m *mapping) idCandidates() (candidates []*index) {
	const most = 8
	try := func(within *column, columns ...*column) bool {
		x := m.identify(within, columns...)
		if x != nil {
			candidates = append(candidates, x)
		}
		return x != nil
	}
	groups := ranked(m.free(func(c *column) bool {
		return (c.mayBeID() || c.kind == phrase) && c.variety() < 1 &&
			!c.has(personWords, countWords, timeWords, parentWords) &&
			m.cover(c) >= nearlyAll
	}), func(c *column) int { return 1e6*(threadRank(c)+format.One(c.inRuns())) - c.groups() })
	if m.maps("thread") {
		groups = m.fields["thread"]
	} else if m.maps("title") {
		groups = append(groups, m.first("title"))
	}
	tryInGroups := func(columns ...*column) bool {
		return try(nil, columns...) || slices.ContainsFunc(groups[:min(len(groups), most)], func(group *column) bool {
			return !slices.Contains(columns, group) && (m.idRank(columns[0]) > 0 || group.inRuns() || threadRank(group) > 1) &&
				try(group, columns...)
		})
	}
	if m.settled("id") {
		if m.maps("id") && !tryInGroups(m.fields["id"]...) {
			candidates = append(candidates, &index{columns: m.fields["id"], rows: map[string]int32{}})
			for _, row := range m.probe {
				candidates[0].add(row)
			}
		}
		return candidates
	}
	all := ranked(m.free(m.mayName), m.idRank)
	all = all[:min(len(all), 3*most)]
	for _, c := range all {
		if len(candidates) < most && m.cover(c) >= nearlyAll {
			tryInGroups(c)
		}
	}
	// Replies may have their ids in a column of their own, as comments may beside their posts.
	for _, sub := range all {
		if m.cover(sub) >= nearlyAll || sub.variety() < nearlyAll || m.idRank(sub) == 0 && !sub.all(isPath) {
			continue
		}
		for _, c := range all {
			if len(candidates) < 2*most && c != sub && c.kind != link && m.cover(sub, c) >= nearlyAll {
				try(nil, sub, c)
			}
		}
	}
	return candidates
}

func isPath(id string) bool { return strings.ContainsAny(id, pathSeparators) }

// chooseLinks finds the ids, and the columns that hold other rows' ids. It returns two of those between
// which it cannot choose.
func (m *mapping) chooseLinks() (rivals []*column) {
	candidates := m.idCandidates()
	var best links
	for _, x := range candidates {
		// Beside a true id, the numbers of the rows would match any small number.
		rowNumbers := x.columns[0].isSmall() && m.idRank(x.columns[0]) == 0 && m.idRank(candidates[0].columns[0]) > 3
		if found := m.linksOf(x); !rowNumbers && slices.Compare(found.rank[:], best.rank[:]) > 0 {
			best = found
		}
	}
	if best.index == nil {
		best.index = m.likeliestID(candidates)
	}
	if best.index != nil {
		m.take("id", best.columns...)
		m.within, m.paths = best.within, best.paths
	}
	if m.settled("parent") {
		return nil
	}
	var parents []*column
	for _, r := range best.parents {
		switch nearest := best.parents[0]; {
		case r == nearest || r.liesAbove(nearest) &&
			(r.namesParent() || !nearest.namesParent() || m.differ(r.column, nearest.column)):
			parents = append(parents, r.column)
		case r.namesParent() == nearest.namesParent() && rivals == nil:
			rivals = []*column{nearest.column, r.column}
		}
	}
	// The parents may all be absent, or lie in another file, while a column of threads names rows.
	if !m.paths && !slices.ContainsFunc(parents, func(c *column) bool { return threadRank(c) < 2 || c.namesParent() }) {
		named := ranked(m.free(func(c *column) bool {
			return c.isAny(usualNames("parent")) && c.kind != flag && c.kind != date && !c.isProse() && c.kind != nested ||
				c.namesParent() && c.endsIn(idWords) && !c.has(threadWords) && !c.is("replyid") &&
					(c.kind == empty || c.mayBeID() && m.maps("id"))
		}), func(c *column) int { return format.One(c.kind != empty) })
		parents = slices.Concat(named[:min(len(named), 1)], parents)
	}
	if len(parents) > 0 {
		m.take("parent", parents...)
	}
	return rivals
}

// likeliestID chooses where no row names another.
func (m *mapping) likeliestID(candidates []*index) *index {
	for _, fits := range []func(c *column, x *index) bool{
		func(c *column, x *index) bool { return m.settled("id") || m.idRank(c) > 3 && x.within == nil },
		func(c *column, x *index) bool {
			return m.idRank(c) > 3 && (threadRank(x.within) > 1 || x.within.kind == link)
		},
		func(c *column, x *index) bool { return m.idRank(c) > 0 && x.within == nil },
		func(c *column, x *index) bool {
			return x.within == nil && len(x.columns) == 1 && c.kind != link && !c.isTime() && c.variety() == 1 &&
				c.length >= 5 && c.all(hasDigit) && c.all(func(id string) bool { return !strings.ContainsAny(id, ".,") })
		},
	} {
		if i := slices.IndexFunc(candidates, func(x *index) bool { return fits(x.columns[0], x) }); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}

// namesParent judges by the name alone.
func (c *column) namesParent() bool {
	counted := c.has(countWords) || c.says("is") || c.says("has") || c.leaf == "reply" && c.isSmall() ||
		c.has(listWords) && !c.says("to") && !c.says("parent") || c.says("number") && len(c.words) == 2
	return c.isAny(usualNames("parent")) || c.has(parentWords) && !counted &&
		!c.has(personWords, otherWords, settingWords, timeWords)
}

// quotes reports whether the column names a quoted post, which in a chat is the parent, and on X is not.
func (c *column) quotes() bool { return (c.says("quote") || c.says("quoted")) && c.endsIn(idWords) }

func (m *mapping) linksOf(x *index) links {
	found := links{index: x}
	candidates := m.fields["parent"]
	if !m.settled("parent") {
		candidates = m.free(func(c *column) bool {
			return c.mayBeID() && c != x.columns[0] && c != x.within && (c.namesParent() ||
				c.quotes() || !c.has(personWords, countWords, timeWords, otherWords, settingWords, replyWords) &&
				(!c.isSmall() || threadRank(c) < 2))
		})
	}
	for _, c := range candidates {
		if r := m.referenceOf(c, x); r != nil {
			found.parents = append(found.parents, r)
		}
	}
	// A column of roots names rows that answer none, and a column of parents names replies too.
	depth := map[*reference]int{}
	for _, r := range found.parents {
		for _, target := range r.to {
			depth[r] += format.One(slices.ContainsFunc(found.parents, func(other *reference) bool {
				return other.links(target)
			}))
		}
		outranked := !r.namesParent() && slices.ContainsFunc(found.parents, func(other *reference) bool {
			return other.namesParent() && !other.liesAbove(r)
		})
		depth[r] = 4*format.One(depth[r] > 0 && !outranked) +
			2*format.One(r.namesParent() && !r.has(threadWords) && !r.says("top")) + format.One(threadRank(r.column) < 2)
	}
	slices.SortStableFunc(found.parents, func(a, b *reference) int { return depth[b] - depth[a] })
	named := format.One(m.idRank(x.columns[0]) > 0)
	if !m.maps("parent") && (len(found.parents) == 0 || !found.parents[0].namesParent()) {
		if linked := m.countPaths(x); linked > 0 {
			return links{index: x, paths: true, rank: [3]int{1, named, linked}}
		}
	}
	if len(found.parents) > 0 {
		found.rank = [3]int{format.One(found.parents[0].namesParent()), named, len(found.parents[0].to)}
	}
	return found
}

func (r *reference) links(row int) bool {
	_, found := r.to[row]
	return found
}

func (r *reference) names(row, target int) bool { return r.links(row) && r.to[row] == target }

// liesAbove reports whether the column names, wherever both are filled, the parent or one of its ancestors.
func (r *reference) liesAbove(parent *reference) bool {
	both, agree := 0, 0
	for row, above := range parent.to {
		if target, found := r.to[row]; found {
			both++
			agree += format.One(target == above || r.names(above, target) || parent.names(above, target))
		}
	}
	return float64(agree) >= nearlyAll*float64(both)
}

// referenceOf returns nil unless the column's values are ids, and by more than chance.
func (m *mapping) referenceOf(c *column, x *index) *reference {
	named := m.settled("parent") || c.namesParent()
	isID := func(id string) bool { return x.find(0, plainID(format.Scalar(id))) >= 0 }
	if x.within == nil && !named && !slices.ContainsFunc(c.sample, isID) {
		return nil
	}
	r := &reference{c, map[int]int{}}
	var blank, absent, own, later, near, zero int
	for _, row := range m.probe {
		id := plainID(c.At(row))
		switch target := x.findParent(row, id, named); {
		case id == "":
			blank++
		case target >= 0 && x.id(target) == x.id(row):
			own++
		case target >= 0:
			r.to[row] = target
			parent, _ := strconv.Atoi(id)
			child, _ := strconv.Atoi(x.id(row))
			later, near, zero = later+format.One(parent > child), near+format.One(4*parent >= child), zero+format.One(id == "0")
		case !meansNone(id):
			absent++
		}
	}
	hits := len(r.to)
	switch {
	case hits == 0 || hits == zero && blank == 0 && !m.settled("parent"):
		return nil
	case named || slices.Contains(x.columns, c):
		return r
	case c.quotes():
		m.suspect(x, c)
		return nil
	case !c.isSmall():
		if 5*hits < absent || r.hasManyCycles() {
			return nil
		}
		return r
	}
	// A count matches small ids too, but it stays small where they grow, and it is seldom blank.
	// The rows' numbers do too, where they start from 0.
	if later > 0 || own > 0 || 10*absent > hits || blank == 0 && (2*near < hits || c.variety() == 1) {
		return nil
	} else if blank == 0 && hits < 10 {
		m.suspect(x, c)
		return nil
	}
	return r
}

func (m *mapping) suspect(x *index, parent *column) {
	if m.unproven == nil {
		m.unproven = map[string]string{"id": x.columns[0].Name, "parent": parent.Name}
	}
}

func (r *reference) hasManyCycles() bool {
	cycles := 0
	for row, target := range r.to {
		cycles += format.One(r.names(target, row))
	}
	return 2*cycles > len(r.to)
}

// countPaths counts the rows whose id begins with another's, unless that is chance.
func (m *mapping) countPaths(x *index) int {
	c := x.columns[0]
	if m.idRank(c) == 0 && (c.kind == number && len(x.columns) == 1 &&
		!slices.ContainsFunc(c.sample, func(id string) bool { return !isNumber(id) }) ||
		!c.mostly(hasDigit)) {
		return 0 // decimals, or names
	}
	linked, long, separated := 0, 0, 0
	for _, row := range m.probe {
		separated += format.One(isPath(x.id(row)))
		if above := x.findAbove(row); above >= 0 {
			linked, long = linked+1, long+format.One(len(x.id(above)) >= longIDLength)
		}
	}
	if long == 0 && 2*linked < separated {
		return 0
	}
	return linked
}
