package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hearsay/internal/format"
)

// readSheets returns the sheets of posts in a table: its own rows, if they are posts, and then those in its lists.
// Where there is none, the error shows the largest table.
func readSheets(in *format.Input, m *mapping, depth int) ([]*sheet, error) {
	if !m.own {
		if err := m.unfold(in); err != nil {
			return nil, err
		}
	}
	question := m.choose()
	s := &sheet{mapping: m}
	unknown, rows := noText(m.file, m.Table), m.Len()
	var below []*sheet
	for _, c := range m.free(func(c *column) bool { return c.kind == nested && !m.own && depth < maxEnvelopes*2 }) {
		list, holders := m.listIn(c)
		if err := in.CheckSize(list); err != nil {
			return nil, err
		}
		inner := newMapping(list, m.file, m.given)
		inner.list, inner.inPost = c.name, m.inPost || m.holdsText() && !m.isWrapperOf(inner)
		sheets, err := readSheets(in, inner, depth+1)
		if other, told := errors.AsType[*format.ColumnsError](err); told && other.Readings == nil {
			if list.Len() >= rows {
				unknown, rows = other, list.Len()
			}
			continue
		} else if err != nil {
			return nil, err
		}
		for _, child := range sheets {
			child.hangFrom(s, holders)
		}
		below = append(below, sheets...)
	}
	switch {
	case s.holdsPosts(in, below) && question != nil:
		return nil, question
	case s.holdsPosts(in, below):
		return append([]*sheet{s}, below...), nil
	case len(below) == 0:
		if m.inPost && m.first("text").isProse() && !m.list.has(foreignWords) {
			format.Count(in.Skipped, fmt.Sprintf("record in the list %.40q, which holds no posts", m.list.whole), m.Len())
		}
		return nil, unknown
	}
	for _, child := range below {
		child.leave(s)
	}
	return below, nil
}

// unfold brings what lies inside cells into the table, as far as it is columns or rows like its own.
func (m *mapping) unfold(in *format.Input) error {
	width := len(m.Columns)
	if foldLists(m.Table); len(m.Columns) != width ||
		slices.ContainsFunc(m.columns, func(c *column) bool { return !m.HasColumn(c.Name) }) {
		m.reset()
	}
	if m.unfoldObjects() {
		m.reset()
	}
	if folded := m.foldReplies(); folded != nil && m.list.key == "" {
		m.Table = folded
		m.reset()
	}
	if len(m.free(func(c *column) bool { return c.kind == nested })) == 0 {
		return nil
	}
	m.chooseText()
	err := m.addReplies(in)
	m.reset()
	return cmp.Or(err, in.CheckSize(m.Table))
}

// listIn makes a table of the lists in a column. It also returns the row that holds each of its rows.
func (m *mapping) listIn(c *column) (list *format.Table, holders []int32) {
	list = m.NewList()
	if !c.has(commentWords, replyWords) && (c.endsIn(foreignWords) || anyOf(c.outer, otherWords, personWords) ||
		!c.mostly(holdsRecords)) {
		return list, nil
	}
	for row := range m.Len() {
		for m.addList(list, c.Column, row); len(holders) < list.Len(); {
			holders = append(holders, int32(row))
		}
	}
	return list, holders
}

func holdsRecords(cell string) bool {
	return len(cell) <= 2 || cell[0] == '{' || format.HoldsObjects([]byte(cell))
}

func (m *mapping) holdsText() bool { return m.maps("text") || m.maps("title") }

// isWrapperOf reports whether the rows only carry a list, as an API's answer or a chat does, and are
// not what it answers.
func (m *mapping) isWrapperOf(list *mapping) bool {
	text := m.first("text")
	switch {
	case list.list.endsIn(wordsOf("messages")) && list.maps("parent"), m.holdsChat(list):
		return true
	case m.maps("title"): // that of a forum's topic belongs to its first post
		return list.list.leaf == "posts" && !m.maps("text")
	case text.is("message"): // as in "success"
		return text.groups() == 1 && !m.maps("author") && (!m.maps("time") || text.wordCount < 3)
	}
	return !text.isAny(usualNames("text")+" "+rareTexts) && !list.list.has(commentWords, replyWords) && m.Len() == 1
}

// holdsPosts judges a table whose columns are chosen.
func (s *sheet) holdsPosts(in *format.Input, below []*sheet) bool {
	text, linked := s.first("text"), s.maps("parent") || s.maps("thread") || s.maps("source") || s.paths ||
		s.nesting != nil
	_, given := s.given["text"]
	named := text.isAny(usualNames("text")) || given && s.maps("text")
	signs := format.One(s.maps("id")) + format.One(s.maps("author")) + format.One(s.maps("time"))
	switch {
	case !s.holdsText():
		return false
	case s.own || given && s.maps("text"):
		return true
	case len(below) > 0:
		return slices.ContainsFunc(below, func(list *sheet) bool { return !s.isWrapperOf(list.mapping) })
	case s.Has("target") && s.Has("stance") && !linked: // stances towards a topic, which package expand reads
		return false
	case s.inPost:
		return s.maps("text") && (s.list.has(commentWords, replyWords) && (signs > 0 || !s.list.says("answers")) ||
			s.list.endsIn(postWords) && signs > 0 ||
			linked && s.maps("id") || named && signs > 0 && s.Len() > 0 && (text.isProse() || signs > 1) ||
			text.isProse() && signs > 1)
	case !s.maps("text"):
		return s.maps("id") && !s.list.has(wordsOf("chats channels groups")) &&
			(s.file.Named || format.TableName.MatchString(s.file.Path) && s.first("title").isAny(usualNames("title")))
	case s.file.Named:
		return named || linked || signs > 0 || s.maps("title") || !s.Records || s.Len() > 1 || in.Options.Separate
	}
	// A file that merely lies in a folder needs more than a column of prose.
	return linked && (named || s.maps("id") || s.maps("author")) ||
		format.TableName.MatchString(s.file.Path) &&
			(len(s.Columns) > 1 && (named || text.isAny(rareTexts) && signs > 0) || signs > 1)
}

// hangFrom puts a sheet that was found in a list below the rows that hold the list.
func (s *sheet) hangFrom(holder *sheet, holders []int32) {
	if s.above != nil && s.aboveSheet != nil {
		return
	}
	// The sheet may lie deeper, in a list of wrappers.
	if s.above == nil {
		s.above = append(slices.Clone(holders), slices.Repeat([]int32{-1}, s.Len()-len(holders))...)
	} else {
		for row, wrapper := range s.above {
			if wrapper >= 0 && int(wrapper) < len(holders) {
				s.above[row] = holders[wrapper]
			} else {
				s.above[row] = -1
			}
		}
	}
	s.aboveSheet = holder
}

// leave takes a sheet out of a wrapper that is no post. The wrapper's id or address may still name its thread.
func (s *sheet) leave(wrapper *sheet) {
	if s.aboveSheet != wrapper {
		return
	}
	s.aboveSheet, s.inChat = nil, wrapper.holdsChat(s.mapping)
	isTopic := wrapper.maps("title") && s.list.leaf == "posts"
	if isTopic && !s.settled("title") {
		s.takeFromWrapper("title", wrapper.first("title"))
	}
	if s.settled("thread") || !s.ofComments() && !isTopic {
		return
	}
	names := ranked(keepIf(slices.Clone(wrapper.columns), func(c *column) bool {
		return c.mayBeID() && (threadRank(c) > 1 || c.isAny("url link"))
	}), threadRank)
	if isTopic {
		names = append(names, wrapper.first("title"))
	}
	if len(names) > 0 {
		s.takeFromWrapper("thread", names[0])
	}
}

func (s *sheet) takeFromWrapper(name string, from *column) {
	if c := s.AddColumn(wrapperMark + name); c != nil {
		for row, holder := range s.above {
			if holder >= 0 {
				s.Set(c, row, from.value(int(holder)))
			}
		}
		s.take(name, newColumn(c, s.probe, s.Len()))
	}
}

// wrapperMark opens the name of a column that the file does not have, and that no flag can name.
const wrapperMark = "(wrapper's) "
