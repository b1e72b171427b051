package table

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
)

// Why a row is no post.
const (
	retweet = iota + 1
	totals
	notice
	blank
	standIn // it is blank, and its replies are the comments on a post
)

var skipReasons = []string{
	retweet: format.SkippedRetweet, totals: "row of totals", notice: format.SkippedNotice, blank: "row with no post",
}

var (
	totalWord = regexp.MustCompile(`(?i)^((grand |sub)?totals?|totale|sum|summe|gesamt|somme|suma):?$`)
	// What chats call a message that nobody wrote.
	noticeKind = regexp.MustCompile(`(?i)^(message)?(service|empty|system)(.?message)?$|join$|leave$|pinned.?message|` +
		`recipient.?(add|remove)|^call$|^channel.*(change|topic|purpose)$|thread.?created|boost|^offcut$`)
)

// isKind reports whether a column says what sort of thing each row is.
func (c *column) isKind() bool {
	return (c.key == "_" || c.endsIn(wordsOf("type kind subtype")) && len(c.outer) == 0 && !c.has(personWords)) &&
		c.mayBeText()
}

// markSkipped finds the rows that are no posts. Their replies then answer none.
func (s *sheet) markSkipped() {
	s.skipped = make([]uint8, s.Len())
	kinds := keepIf(slices.Clone(s.columns), (*column).isKind)
	answered, notices := make([]bool, s.Len()), map[string]bool{}
	isNotice := func(kind string) bool {
		if _, seen := notices[kind]; !seen {
			notices[kind] = noticeKind.MatchString(kind)
		}
		return notices[kind]
	}
	holders := s.holders()
	for row := range s.skipped {
		switch {
		case s.Bad[row] != nil:
		case s.isRetweet(row):
			s.skipped[row] = retweet
		case slices.ContainsFunc(kinds, func(c *column) bool { return isNotice(c.value(row)) }):
			s.skipped[row] = notice
		case !s.isBlank(row):
		case totalWord.MatchString(s.get(row, "id").Trimmed()) || totalWord.MatchString(s.get(row, "thread").Trimmed()):
			s.skipped[row] = totals
		case s.get(row, "time").Present() == "" && !holders[row]:
			s.skipped[row] = blank
		}
		if parent := s.parents[row]; parent >= 0 && s.skipped[row] == 0 {
			answered[parent] = true
		}
	}
	// A blank row with replies is a deleted comment, or a post that was not collected, or the page that holds posts.
	pages := map[int32]bool{}
	for row, parent := range s.parents {
		if parent >= 0 && s.skipped[parent] == blank && s.skipped[row] == 0 {
			said := func(set words) bool {
				return slices.ContainsFunc(kinds, func(c *column) bool { return anyOf(splitWords(c.value(row)), set) })
			}
			isComment := said(commentWords) || said(replyWords) || s.ofComments()
			pages[parent] = pages[parent] || !isComment && (answered[row] || said(wordsOf("posts feed videos")))
		}
	}
	for row, isPage := range pages {
		if above := s.parents[row]; above >= 0 && s.skipped[above] == 0 {
			s.skipped[row] = 0
		} else if !isPage {
			s.skipped[row], s.parents[row] = standIn, -1
		}
	}
	for row, parent := range s.parents {
		if parent >= 0 && s.skipped[parent] != 0 && s.skipped[parent] != standIn {
			s.parents[row] = -1
		}
	}
}

// holders returns the rows that have rows of other sheets below them.
func (s *sheet) holders() map[int]bool {
	rows := map[int]bool{}
	for _, lower := range s.below {
		for row := range lower.Len() {
			if upper := lower.upper(row); upper.sheet == s {
				rows[upper.row] = true
			}
		}
	}
	return rows
}

func (s *sheet) isBlank(row int) bool {
	return s.get(row, "text").Trimmed() == "" && s.get(row, "title").Present() == "" &&
		s.get(row, "author").Present() == "" &&
		s.get(row, "source").Present() == ""
}

func (s *sheet) isRetweet(row int) bool {
	mark := s.get(row, "retweet")
	if answer := mark.Answer(); answer != nil {
		return *answer
	}
	kind := strings.ToLower(s.unquoted(s.get(row, "kind")).Trimmed())
	return mark.Present() != "" || kind == "retweet" || kind == "retweeted" ||
		s.platform == format.Twitter && !s.maps("retweet") && platform.RetweetText.MatchString(string(s.get(row, "text")))
}
