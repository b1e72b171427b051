package table

import (
	"fmt"
	"slices"

	"hearsay/internal/format"
)

// join hangs the rows of each sheet from the rows of others that they name, by the column whose values the two share.
func join(sheets []*sheet) {
	// Sheets of one shape, such as a file for each video, are not looked for in each other.
	const mostShapes = 20
	var shapes []string
	alike := map[string][]*sheet{}
	for _, s := range sheets {
		shape := fmt.Sprint(s.structure())
		if alike[shape] = append(alike[shape], s); len(alike[shape]) == 1 && len(shapes) < mostShapes {
			shapes = append(shapes, shape)
		}
	}
	for _, upper := range shapes {
		var keys []map[string]place
		for _, lower := range shapes {
			for _, s := range alike[lower] {
				if lower == upper || s.aboveSheet != nil || s.joined != nil || alike[upper][0].own || alike[upper][0].liesBelow(s) {
					continue
				}
				if keys == nil {
					keys = keysOf(alike[upper])
				}
				s.joinTo(keys, alike[upper][0])
			}
		}
	}
}

// place is a row of a sheet.
type place struct {
	*sheet
	row int
}

func (s *sheet) liesBelow(other *sheet) bool {
	for above := s.aboveSheet; above != nil; above = above.aboveSheet {
		if above == other || above.shape() == other.shape() {
			return true
		}
	}
	return false
}

func (s *sheet) shape() string { return fmt.Sprint(s.structure()) }

// keysOf indexes the sheets by each column that may name their rows, the id first.
func keysOf(sheets []*sheet) (keys []map[string]place) {
	first := sheets[0]
	columns := slices.Concat(first.fields["id"], keepIf(slices.Clone(first.columns), func(c *column) bool {
		return c.mayBeID() && !c.isSmall() && c.variety() > nearlyAll && !c.isTime() && threadRank(c) > 0 &&
			!slices.Contains(first.fields["id"], c) && !slices.Contains(first.fields["author"], c) && !first.ofComments()
	}))
	for _, c := range columns[:min(len(columns), 8)] {
		rows := map[string]place{}
		for _, s := range sheets {
			for row, same := s.Len()-1, s.Find(c.key); row >= 0; row-- {
				rows[plainID(same.At(row))] = place{s, row}
			}
		}
		delete(rows, "")
		keys = append(keys, rows)
	}
	return keys
}

// joinTo looks for the column that names the rows of sheets like upper.
func (s *sheet) joinTo(keys []map[string]place, upper *sheet) {
	ids := map[string]bool{}
	for _, row := range s.probe {
		ids[plainID(s.get(row, "id"))] = true
	}
	var by *column
	var rows map[string]place
	best := 0
	for _, c := range s.columns {
		isThread, isParent := slices.Contains(s.fields["thread"], c), slices.Contains(s.fields["parent"], c)
		// Small numbers match by chance, unless the name says what they are.
		named := isThread && !upper.ofComments() || isParent || c.key == upper.first("id").key && c.key != "id"
		if !c.mayBeID() || slices.Contains(s.fields["id"], c) && !s.namesSubject(c, upper) ||
			slices.Contains(s.fields["author"], c) ||
			!named && (s.own || c.isSmall() || c.has(personWords, otherWords, countWords, timeWords) ||
				!c.mostly(hasDigit) && c.kind != link) {
			continue
		}
		for _, key := range keys {
			hits := 0
			for _, id := range c.sample {
				id = plainID(format.Scalar(id))
				hits += format.One(key[id].sheet != nil && (!isParent || !ids[id]))
			}
			if points := hits * (1 + format.One(isThread)); points > best && (named || 2*hits >= len(c.sample)) {
				by, rows, best = c, key, points
			}
		}
	}
	if by == nil {
		return
	}
	if slices.Contains(s.fields["id"], by) {
		delete(s.fields, "id")
	}
	if !s.settled("thread") && !slices.Contains(s.fields["parent"], by) && !upper.ofComments() {
		s.take("thread", by)
	}
	s.aboveSheet, s.joined = upper, make([]place, s.Len())
	for row := range s.joined {
		if s.joined[row] = rows[plainID(by.At(row))]; s.joined[row].sheet != nil {
			s.joined[row].addBelow(s)
		}
	}
}

// namesSubject reports whether what was taken for the rows' id is that of their posts, each of which has one comment.
func (s *sheet) namesSubject(c *column, upper *sheet) bool {
	return threadRank(c) == 3 && upper.maps("title") && !s.maps("title")
}

func (s *sheet) addBelow(lower *sheet) {
	if !slices.Contains(s.below, lower) {
		s.below = append(s.below, lower)
	}
}

// upper returns the row of another sheet that a row lies below. Its sheet is nil where there is none.
func (s *sheet) upper(row int) place {
	switch {
	case s.joined != nil:
		return s.joined[row]
	case s.aboveSheet != nil && s.above[row] >= 0:
		return place{s.aboveSheet, int(s.above[row])}
	}
	return place{}
}
