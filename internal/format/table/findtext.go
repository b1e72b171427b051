package table

import (
	"slices"
	"strings"

	"hearsay/internal/format"
)

// rareTexts hold a post's text where nothing else does.
const rareTexts = "posttext postcontent postbody post selftext caption captiontext description desc comments"

// mayBeText is false for flags, numbers, dates and links, whatever their name.
func (c *column) mayBeText() bool {
	return c.kind == phrase || c.kind == token && (c.length <= 8 || !c.all(hasDigit) || c.is("text")) &&
		!(c.has(replyWords) && c.all(func(value string) bool { return format.Scalar(value).Answer() != nil }))
}

// isOtherProse reports whether the name says that the words are not a post's.
func (c *column) isOtherProse() bool {
	return c.foreign() || c.has(personWords, otherWords, settingWords, timeWords, titleWords) || c.says("parent") ||
		c.says("translated") || c.says("translation") || c.says("to") || c.says("is") || c.says("has")
}

// chooseText finds the prose that differs from row to row. It returns two columns between which it cannot choose.
func (m *mapping) chooseText() (rivals []*column) {
	m.takeFirst("title", keepIf(m.named(usualNames("title")), (*column).mayBeText))
	m.takeFirst("title", m.free(func(c *column) bool {
		return c.mayBeText() && c.endsIn(titleWords) && !c.foreign() && !c.has(personWords, settingWords) ||
			c.isProse() && len(c.words) == 2 && c.words[1] == "name" && c.has(subjectWords, threadWords)
	}))
	if m.settled("text") {
		return nil
	}
	tiers := m.textTiers()
	all := slices.Concat(slices.Concat(tiers...)...)
	// A text that repeats beside another, which does not, is that of the source.
	repeats := func(group []*column) bool {
		return slices.ContainsFunc(all, func(other *column) bool {
			return group[0].variety() < 0.7*other.variety() && m.differ(other, group[0]) &&
				(other.isProse() || other.endsIn(textWords)) && 2*m.cover(other) > m.cover(group[0]) &&
				!slices.Contains(group, other)
		})
	}
	for rank, tier := range tiers {
		if tier = slices.DeleteFunc(tier, repeats); len(tier) == 0 {
			continue
		}
		best := tier[0]
		for _, other := range tier[1:] {
			byName, byValues := rank == 0, rank == len(tiers)-1 && 2*other[0].length > best[0].length
			if rivals == nil && (byName || byValues) && m.differ(best[0], other[0]) &&
				len(best[0].outer) == len(other[0].outer) {
				rivals = []*column{best[0], other[0]}
			}
		}
		m.take("text", append(best, m.fillGaps(best, all)...)...)
		return rivals
	}
	// A file of numbers or flags has no posts, but one that is named and empty, as for pictures, has.
	if m.maps("title") || m.Has("id", "commentid") {
		m.takeFirst("text", m.free(func(c *column) bool { return c.kind == empty && c.key == "text" }))
	}
	return nil
}

// checkTitle drops a title that is only the start of its row's text, or that is of something attached to a few rows.
func (m *mapping) checkTitle() {
	title, text := m.first("title"), m.first("text")
	if _, given := m.given["title"]; given || !m.maps("title") || text.kind == empty {
		return
	}
	starts := 0
	for _, row := range m.probe {
		start := strings.TrimRight(title.value(row), ".… ")
		starts += format.One(start != "" && strings.HasPrefix(text.value(row), start))
	}
	isStart := starts > 1 && float64(starts) >= nearlyAll*float64(len(title.values)) && m.cover(title) >= nearlyAll
	if isStart || title.has(commentWords) || len(title.outer) > len(text.outer) && m.cover(title) < nearlyAll {
		delete(m.fields, "title")
	}
}

// textTiers returns the candidates: with a usual name, with a word for text in it, with a rare name, and with any.
// Each candidate is a group of columns that mean the same.
func (m *mapping) textTiers() [][][]*column {
	var usual [][]*column
	for keys := range strings.SplitSeq(fields[0].usual, ",") {
		if group := keepIf(m.named(keys), (*column).mayBeText); len(group) > 0 {
			// A namesake further inside is another post's, such as the one that this answers.
			depth := len(slices.MinFunc(group, func(a, b *column) int { return len(a.outer) - len(b.outer) }).outer)
			usual = append(usual, keepIf(group, func(c *column) bool {
				return len(c.outer) == depth || strings.Contains(keys, c.key)
			}))
		}
	}
	slices.SortStableFunc(usual, func(a, b []*column) int { return len(a[0].outer) - len(b[0].outer) })
	ofSource := func(c *column) bool { return c.isAny(usualNames("source")) && !c.isAny(rareTexts) }
	outer := slices.DeleteFunc(slices.Clone(usual), func(group []*column) bool {
		return anyOf(group[0].outer, subjectWords)
	})
	if len(outer) > 0 { // post.text stands beside the comment's own
		usual = outer
	}
	worded := m.free(func(c *column) bool {
		return c.mayBeText() && c.endsIn(textWords) && !c.isOtherProse() && !ofSource(c) &&
			(c.has(commentWords, replyWords) || !c.has(subjectWords) || len(c.words) == 1)
	})
	prose := m.free(func(c *column) bool { return c.isProse() && !c.isOtherProse() && !ofSource(c) })
	byLength := func(c *column) int { return int(c.length * float64(c.groups())) }
	tiers := [][][]*column{usual}
	for _, tier := range [][]*column{worded, keepIf(m.named(rareTexts), (*column).mayBeText), ranked(prose, byLength)} {
		tiers = append(tiers, slices.Collect(slices.Chunk(tier, 1)))
	}
	return tiers
}

// fillGaps returns the candidates that are filled only where the text is not, as where posts and
// comments share a table.
func (m *mapping) fillGaps(text, candidates []*column) (fillers []*column) {
	for _, c := range candidates {
		chosen := slices.Concat(text, fillers)
		if !slices.Contains(chosen, c) && m.cover(append(chosen, c)...) > m.cover(chosen...) &&
			!slices.ContainsFunc(chosen, func(other *column) bool { return m.differ(other, c) }) {
			fillers = append(fillers, c)
		}
	}
	return fillers
}

// chooseSource finds the prose that the rows of a thread share.
func (m *mapping) chooseSource() {
	if m.settled("source") {
		return
	}
	if claim := m.first("claim"); claim.kind == phrase {
		delete(m.fields, "claim")
		m.take("source", claim)
		return
	}
	thread := m.first("thread")
	shared := func(c *column) bool { return c.mayBeText() && (!m.maps("thread") || m.follows(c, thread)) }
	keys := usualNames("source")
	if m.first("text").has(replyWords) {
		keys += " source"
	}
	m.takeFirst("source", keepIf(m.named(keys), func(c *column) bool {
		return shared(c) && (!c.says("parent") || !m.maps("parent"))
	}))
	m.takeFirst("source", ranked(m.free(func(c *column) bool {
		switch {
		case !shared(c) || c.isOtherProse() || c.variety() == 1 && !m.maps("thread") || m.cover(c) < 0.5:
			return false
		case c.is("source"): // on X, the app
			return c.wordCount >= 5
		case c.endsIn(textWords) || c.isAny("caption captiontext tweet") || c.has(subjectWords) && c.isProse():
			return c.variety() < 0.7 || c.variety() < m.first("text").variety() || c.has(subjectWords) || c.is("caption")
		}
		// With no name to go by, it must tell the threads apart.
		return c.isProse() && c.wordCount >= 4 && c.variety() < 1 && !m.maps("title") &&
			(m.maps("thread") && 2*c.groups() > thread.groups() ||
				!m.maps("thread") && c.inRuns() && c.variety() <= 0.5 && (m.ofComments() || c.groups() > 1 && !m.ofMessages()))
	}), func(c *column) int { return format.One(c.has(subjectWords, textWords)) }))
}

// dropSharedByAll gives up a guess at the threads' sources where it would give several threads one.
func (m *mapping) dropSharedByAll(names ...string) {
	for _, name := range names {
		c := m.first(name)
		if _, given := m.given[name]; !given && c.groups() == 1 && m.first("thread").groups() > 1 && m.cover(c) == 1 &&
			!c.isAny(usualNames("source")+" claim") {
			delete(m.fields, name)
		}
	}
}
