package table

import (
	"regexp"
	"slices"

	"hearsay/internal/format"
)

var (
	handleWords = wordsOf("username screen screenname handle unique login acct")
	shownWords  = wordsOf("name nickname nick uname display displayname full")
	// Someone whom a post names, or who wrote another.
	otherPeople = wordsOf("to parent target op is has flair file sec", otherWords, settingWords, countWords, timeWords)
	// A handle or a full name, which a category is not.
	personal = regexp.MustCompile(`^(@|u/)\S+$|^\pL+[\d_.][\w.]*$|^\p{Lu}\p{Ll}+( \p{Lu}[\pL.'-]*)+$`)
)

// authorRank prefers a handle, which is one person's, to a name, and that to a number.
func authorRank(c *column) int {
	named := c.has(personWords) || c.leaf == "uniqueid"
	switch {
	case !named || c.kind != token && c.kind != phrase && c.kind != number &&
		(c.kind != link || !c.isAny("user author actor")) || c.length > 80:
		return 0
	case c.has(otherPeople) && !c.isAny("authorchannelid") || anyOf(c.outer, replyWords) || c.says("replied"):
		return 0
	case c.is("name") && c.all(func(value string) bool { return format.BareID(format.Scalar(value)) != value }):
		return 0 // Reddit's name is the post's
	case c.endsIn(shownWords) && len(c.words) > 1 &&
		!anyOf(c.words[:len(c.words)-1], personWords, handleWords, shownWords, commentWords, replyWords):
		return 0 // the name of a thing
	case c.has(handleWords) || c.isAny("author"):
		return 4
	case c.endsIn(idWords) || c.says("uid") || c.kind == number && c.endsIn(personWords):
		return 1
	case c.endsIn(shownWords, personWords) && c.kind != number:
		return 2 + format.One(c.leaf != "name" || len(c.words) > 1)
	}
	return 0
}

// chooseAuthor finds what is short, and differs among the rows of a thread.
func (m *mapping) chooseAuthor() {
	if m.settled("author") {
		return
	}
	ofThread := func(c *column) bool {
		return c.groups() == 1 && len(c.values) > 1 || m.maps("thread") && c.variety() < 1 && m.follows(c, m.first("thread"))
	}
	named := ranked(m.free(func(c *column) bool {
		return authorRank(c) > 0 && (!c.has(subjectWords) || c.has(commentWords) || !m.ofComments())
	}), func(c *column) int {
		return 100*format.One(!ofThread(c)) + 50*format.One(m.cover(c) >= 0.5) +
			20*format.One(c.has(commentWords) && authorRank(c) > 1) + authorRank(c)
	})
	if len(named) > 0 {
		// Others stand in where it is empty, as where posts and comments share a table, or not all have a handle.
		authors := named[:1:1]
		for _, c := range named[1:] {
			if m.cover(append(authors, c)...) > m.cover(authors...) && (!ofThread(c) || !m.differ(c, named[0])) {
				authors = append(authors, c)
			}
		}
		m.take("author", authors...)
		return
	}
	// On YouTube a person is a channel.
	m.takeFirst("author", m.free(func(c *column) bool {
		return c.isAny("channelname channelid") && m.ofComments() && m.maps("thread") && !ofThread(c)
	}))
	m.takeFirst("author", ranked(m.free(func(c *column) bool {
		if c.kind != token && c.kind != phrase || c.length > 32 || c.wordCount > 3.5 ||
			threadRank(c) == 0 && !c.has(personWords) ||
			c.has(settingWords, otherWords) || c.says("to") || c.says("parent") || c.says("path") ||
			c.endsIn(idWords, textWords) || m.cover(c) < 0.75 || len(c.values) < 2 || ofThread(c) ||
			c.inRuns() && c.variety() < 0.6 {
			return false
		}
		if slices.Contains(m.first("id").values, c.sample[0]) {
			return false
		}
		// A few words that recur are categories, and would make a few people of a crowd.
		return c.groups()*c.groups() >= 2*len(c.values) || c.mostly(personal.MatchString)
	}), func(c *column) int { return 2*format.One(c.variety() < 1) + format.One(c.mostly(personal.MatchString)) }))
}

// chooseTime prefers a column whose times can be read, since a scraper may also keep "2 days ago".
func (m *mapping) chooseTime() {
	usual := m.named(usualNames("time"))
	others := m.free(func(c *column) bool {
		return (c.kind == date || c.has(timeWords)) && !c.foreign() && !c.has(personWords, laterWords) &&
			(!c.has(subjectWords) || !m.ofComments())
	})
	times := keepIf(slices.Concat(usual, others, m.named("updatedat")), func(c *column) bool {
		return c.isTime() || c.kind == number && slices.Contains(usual, c) && !c.isSmall()
	})
	// One that all rows share is when they were collected.
	m.takeFirst("time", ranked(times, func(c *column) int { return format.One(c.groups() > 1) }))
	m.takeFirst("time", usual)
	// Slack's time is its id too.
	m.takeFirst("time", keepIf(slices.Clone(m.columns), func(c *column) bool { return c.is("ts") && c.isTime() }))
}
