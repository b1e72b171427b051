package table

import (
	"fmt"
	"maps"
	"slices"

	"hearsay/internal/format"
)

// tell says how the sheet is read, and how else it could be.
func (s *sheet) tell(in *format.Input) {
	const previews = 5
	chosen, name := s.chosen(), s.file.Name
	if len(in.Tables) < previews {
		in.Tables = append(in.Tables, format.NewPreview(s.file, s.Table, s.chosen()))
	}
	if s.own && !slices.ContainsFunc(fields, func(f field) bool {
		return s.maps(f.name) && s.first(f.name).key != format.ColumnKey(f.name) && s.first(f.name).key != ownColumns[f.name]
	}) {
		return
	}
	maps.DeleteFunc(chosen, func(field, _ string) bool {
		return s.maps(field) && s.first(field).kind == empty
	})
	if s.list.key != "" {
		name += fmt.Sprintf(", list %.40q", s.list.whole)
	}
	note := fmt.Sprintf("%s: read with %s", name, flagOf(chosen))
	if s.oneThread && s.maps("id") && s.aboveSheet == nil && in.Options.Claim == "" && s.platform != format.YouTube {
		other := s.structure()
		other["thread"] = s.first("id").Name
		note += "; the rows that answer no other are taken for comments on one post, and each is a source with " +
			flagOf(other)
	}
	if s.mayBeComments {
		note += "; each row that answers no other is taken for a source, and all are comments on one post with --claim TEXT"
	}
	in.Notes = append(in.Notes, note)
	if s.unproven != nil && !s.isLinked() && !s.settled("parent") {
		other := s.structure()
		maps.Copy(other, s.unproven)
		in.Warn("%s: no row is read as an answer to another; if the column %.40q names parents, give %s", name,
			other["parent"], flagOf(other))
		s.file.Doubt(fmt.Sprintf("No reply was read as an answer to another, though the column %.40q may name their parents.",
			other["parent"]))
	}
	if unused := s.free(func(c *column) bool {
		return c.namesParent() && (c.says("to") || c.says("parent")) && c.kind != empty &&
			!c.has(commentWords) && !c.all(meansNone)
	}); len(unused) > 0 && s.unproven == nil && !s.isLinked() && !s.settled("parent") {
		in.Warn("%s: no row is read as an answer to another, since the column %.40q names no row", name, unused[0].Name)
		s.file.Doubt(fmt.Sprintf("No reply was read as an answer to another, since the column %.40q names no row.",
			unused[0].Name))
	}
	if c := s.unusedGrouping(); c != nil && !in.Options.Separate {
		other := s.structure()
		other["thread"] = c.Name
		in.Warn("%s: all rows are read as one thread; if the column %.40q tells threads apart, give %s", name, c.Name,
			flagOf(other))
		s.file.Doubt(fmt.Sprintf("The rows were read as one thread, though the column %.40q may tell several apart.", c.Name))
	}
}

// unusedGrouping returns a column that parts a list of comments as threads would, with too little proof that it does.
func (s *sheet) unusedGrouping() *column {
	if s.own || s.settled("thread") || s.maps("source") || s.maps("title") || s.aboveSheet != nil || s.ofPosts ||
		s.isLinked() && !s.oneThread || s.Len() > 0 && s.threadOf(0) != "" {
		return nil
	}
	for _, c := range s.free(func(c *column) bool {
		return threadRank(c) > 0 && (c.mayBeID() || c.kind == phrase) && c.groups() > 1 && c.variety() <= 1.0/3 &&
			c.inRuns() &&
			!c.isTime() && s.cover(c) >= nearlyAll
	}) {
		return c
	}
	return nil
}
