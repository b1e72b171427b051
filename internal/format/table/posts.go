package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
)

// postID returns the id under which a row becomes a post. Tables of a database number their posts and their
// comments alike, so the upper of two rows with one id gives way.
func (s *sheet) postID(row int) string {
	id := s.index.id(row)
	switch {
	case id == "" && s.ofPosts && s.threadOf(row) != "":
		return s.threadOf(row)
	case id == "" && (!s.maps("id") || s.nesting != nil):
		return "row-" + strconv.Itoa(s.numbers+row+1)
	case slices.ContainsFunc(s.below, func(lower *sheet) bool { return lower.hasID(id) }):
		return "post-" + id
	}
	return id
}

func (s *sheet) hasID(id string) bool {
	if s.ids == nil {
		s.ids = map[string]bool{}
		for row := range s.Len() {
			s.ids[s.index.id(row)] = true
		}
	}
	return s.ids[id]
}

// postInLink finds the address of a post in that of a comment on it.
var postInLink = regexp.MustCompile(`^(.+?)[?&#](?i:lc|comment_?(?:id|urn)?)[=-]`)

// threadOf returns the thread that a row names, if any.
func (s *sheet) threadOf(row int) string {
	cell := s.get(row, "thread")
	if s.own {
		id, _ := format.CellID("thread_id", cell)
		return id
	}
	id := plainID(cell)
	if len(id) > 12 && s.first("thread").kind == number {
		id, _ = s.index.unrounded(id)
	}
	if id != "" && s.first("thread").kind != link || id == "" && s.settled("thread") && !s.maps("thread") {
		return id
	}
	address := platform.RedditAddress(format.Scalar(cmp.Or(id, s.get(row, "url").Present(),
		s.get(row, "source_url").Present())))
	if s.platform == format.Reddit {
		if submission, isTop := strings.CutPrefix(s.get(row, "parent").Trimmed(), format.RedditSubmission+"_"); isTop &&
			id == "" {
			return submission
		}
		return cmp.Or(format.Submatch(platform.RedditThreadInLink, address), id)
	} else if id == "" && strings.ContainsAny(address, "?#") {
		return format.Submatch(postInLink, address)
	}
	return id
}

// opens reports whether a row is the source of its thread.
func (s *sheet) opens(row int) bool {
	if s.parents[row] >= 0 {
		return false
	}
	id, threadID, absent := s.index.id(row), s.threadOf(row), s.absentParent(row)
	if absent != "" {
		return false
	} else if s.ofPosts {
		return true
	}
	titled := s.text(row, "title") != ""
	if s.upper(row).sheet != nil {
		return titled && s.ownTitles && s.list.endsIn(postWords) && !s.isLinked()
	}
	kind, source := strings.ToLower(s.get(row, "kind").Trimmed()), s.text(row, "source")
	return kind == "submission" || kind == "source" || kind == "post" && s.hasComments || titled && s.ownTitles ||
		id != "" && id == threadID && !s.isNamesake(row) ||
		(s.isLinked() || s.maps("thread")) && source != "" && s.text(row, "text") == source ||
		s.isLinked() && !s.oneThread && threadID == "" && source == "" && (!titled || s.ofMessages() && !s.ofComments())
}

// isNamesake reports whether a row with its thread's id is a reply all the same.
func (s *sheet) isNamesake(row int) bool {
	source, text := s.text(row, "source"), s.text(row, "text")
	return s.first("id").isSmall() && (source != "" && text != "" && text != source ||
		threadRank(s.first("thread")) == 3 && (!s.isLinked() || s.ofComments()) ||
		s.sourceless && threadRank(s.first("thread")) < 2)
}

// parentID returns the id of the post that a row answers. It is empty for the source of its thread.
func (s *sheet) parentID(row int, home *format.Pooled) string {
	if parent := int(s.parents[row]); parent >= 0 {
		return s.postID(parent)
	}
	absent, upper := s.absentParent(row), s.upper(row)
	if whole, err := s.index.unrounded(absent); err == nil {
		absent = whole
	}
	namesSource := absent == "" || absent == s.threadOf(row) || s.sources[absent]
	switch {
	case upper.sheet != nil && (namesSource || absent == upper.index.id(upper.row)):
		return upper.postID(upper.row)
	case namesSource && home != nil && (absent != "" || !s.opened) && home.SourceID != s.postID(row):
		return cmp.Or(home.SourceID, absent)
	}
	return absent
}
