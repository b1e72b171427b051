package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
)

// linkByOrder finds the parents in a table that has no ids for them, from what its rows say and how
// they follow each other.
func (s *sheet) linkByOrder() {
	if parents := s.byValues(s.first("parent")); parents != nil {
		s.parents, s.byOrder, s.asChat = parents, true, true
		return
	}
	for _, c := range s.columns {
		if slices.Contains(s.fields["parent"], c) || !c.taken && !s.maps("parent") && c.has(parentWords) && c.says("to") {
			if parents := s.byAuthor(c); parents != nil {
				s.parents, s.byOrder = parents, true
				return
			}
		}
	}
	var unused *column
	for _, c := range s.columns {
		depthOf := s.depthIn(c)
		if depthOf == nil || s.first("parent").kind != empty || c.groups() < 2 && len(c.values) == s.Len() {
			continue
		}
		parents, inOrder := s.outline(c, depthOf)
		if parents != nil {
			s.parents, s.byOrder = parents, true
			return
		} else if !inOrder {
			unused = c
		}
	}
	if unused != nil {
		s.file.Doubt(fmt.Sprintf("The column %.40q says that some rows answer others, but not which, "+
			"so all were read as answers to the source.", unused.Name))
	}
}

// byAuthor reads a column that names people: a row answers that person's latest. It is nil where the column names none.
func (s *sheet) byAuthor(c *column) []int32 {
	latest, parents, named := map[[2]string]int32{}, slices.Clone(s.parents), 0
	person := func(row int, name string) [2]string {
		return [2]string{s.get(row, "thread").Trimmed(), strings.TrimPrefix(name, "@")}
	}
	for row := 0; row < s.Len() && s.maps("author"); row++ {
		if answered := person(row, c.value(row)); !meansNone(answered[1]) {
			earlier, seen := latest[answered]
			if named += 2*format.One(seen) - 1; seen {
				parents[row] = earlier
			}
		}
		latest[person(row, s.get(row, "author").Present())] = int32(row)
	}
	if named <= 0 {
		return nil
	}
	return parents
}

var (
	replyKind  = regexp.MustCompile(`(?i)^(sub.?comment|(comment|user).?reply|reply|child|二级评论|子评论|回复)$`)
	depthWords = wordsOf("depth level indent")
	lowerWords = wordsOf("reply child sub subcomment nested 2 second")
)

// depthIn returns how a column's values give a row's depth, or nil.
func (s *sheet) depthIn(c *column) func(value string) int {
	answer := func(value string) *bool { return format.Scalar(value).Answer() }
	switch {
	case c.has(replyWords) && len(s.fields["text"]) > 1 && slices.Contains(s.fields["text"], c):
		return func(value string) int { return format.One(value != "") } // replies have a column of their own
	case c.kind == number && c.endsIn(depthWords) && !c.has(personWords):
		return func(value string) int { return format.Scalar(value).Amount() }
	case (c.says("is") && c.has(lowerWords) || c.is("iscommentoncomment") || c.is("reply") && c.kind != number) &&
		c.all(func(value string) bool { return answer(value) != nil }):
		return func(value string) int { return format.One(answer(value) != nil && *answer(value)) }
	case c.mayBeText() && c.groups() <= 3 && !slices.Contains(s.fields["text"], c) && !s.ofMessages() &&
		slices.ContainsFunc(c.sample, replyKind.MatchString):
		return func(value string) int {
			if value = strings.ToLower(value); value == "post" || value == "submission" {
				return -1
			}
			return format.One(replyKind.MatchString(value))
		}
	}
	return nil
}

// outline reads rows that stand in the order of their tree. It returns no parents where none has one.
func (s *sheet) outline(c *column, depthOf func(string) int) (_ []int32, inOrder bool) {
	parents, top, linked := slices.Clone(s.parents), depthOf(c.value(0)), false
	var path []int32
	for row := range parents {
		depth := depthOf(c.value(row)) - top
		if depth < 0 || depth > len(path) || depth > 0 && s.get(row, "thread") != s.get(row-1, "thread") {
			return nil, false
		}
		if path = append(path[:depth], int32(row)); depth > 0 {
			parents[row], linked = path[depth-1], true
		}
	}
	if !linked {
		return nil, true
	}
	return parents, true
}
