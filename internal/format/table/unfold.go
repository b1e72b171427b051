package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

var placeInName = regexp.MustCompile(`[/.](\d{1,4})(?:[/.]|$)`)

// foldLists makes one column of a list that an exporter has spread over many, such as replies/0/text.
func foldLists(t *format.Table) {
	var names []string
	spread, paths := map[string][]*format.Column{}, map[*format.Column][]string{}
	for _, c := range t.Columns {
		// pandas calls a second column of one name text.1, which is no list.
		if at := placeInName.FindStringIndex(c.Name); at != nil && at[0] > 0 &&
			(at[1] < len(c.Name) || c.Name[at[0]] == '/') {
			name := c.Name[:at[0]]
			if spread[name] == nil {
				names = append(names, name)
			}
			spread[name] = append(spread[name], c)
			paths[c] = strings.Split(strings.Trim(placeInName.ReplaceAllString(c.Name[at[0]:], "\x00$1\x00"), "\x00"), "\x00")
		}
	}
	for _, name := range names {
		t.Drop(append(spread[name], t.Find(format.ColumnKey(name)))...)
		list := t.Column(name)
		for row := range t.Len() {
			var elements tree
			for _, c := range spread[name] {
				if value := c.At(row); value != "" {
					elements.put(paths[c], string(value))
				}
			}
			t.Set(list, row, elements.cell())
		}
	}
}

// unfoldObjects makes columns of the objects that lie in cells, and reports whether there were any.
func (m *mapping) unfoldObjects() (unfolded bool) {
	for _, c := range m.free(func(c *column) bool { return c.kind == nested }) {
		// The API of X lists a post's parent among the posts that it refers to, each with a type.
		typed := c.says("referenced")
		// GraphQL has a list even for the one caption of a post.
		if first := jsonOf(c.sample[0]); !typed && !c.says("caption") &&
			(first.Kind() != '{' || isKeyed(format.MembersOf(first))) {
			continue
		}
		m.Drop(c.Column)
		unfolded = true
		for row := range m.Len() {
			raw := jsonOf(c.value(row))
			_ = format.EachElement(raw, func(element jsontext.Value) error { // which returns no error
				if object := (format.Piece{Members: format.MembersOf(element)}); typed && raw.Kind() == '[' {
					m.Set(m.Column(fmt.Sprintf("%s.%.20s.id", c.Name, object.Text("type"))), row, string(object.Text("id")))
				} else {
					setMembers(m.Table, row, c.Name+".", object.Members, 1)
				}
				return nil
			})
		}
	}
	return unfolded
}

var errCutList = errors.New("a list of replies is cut off or broken, as when a spreadsheet keeps 32,767 " +
	"characters of a cell")

// addList adds the elements of a row's list to a table.
func (m *mapping) addList(to *format.Table, c *format.Column, row int) {
	if cell := c.At(row).Present(); cell == "" || cell[0] != '[' && cell[0] != '{' {
		return
	} else if list := jsonOf(cell); list != nil {
		addElements(to, m.Line(row), list)
	} else {
		to.Fail(to.AddRow(m.Line(row)), errCutList)
	}
}

// holdsAlike reports whether a column's lists, from a row on, hold records that look like the table's own.
func (m *mapping) holdsAlike(c *format.Column, from int) bool {
	const enough = 50
	key, trial := nameOf(c.Name), format.NewTable(nil)
	// The comments on a post are a table of their own, whose ids may be those of posts too.
	if key.has(foreignWords) || key.has(commentWords) && !m.ofComments() && !m.Has("commentid", "cid") ||
		key.endsIn(postWords) {
		return false
	}
	for row := from; row < m.Len() && trial.Len() < enough; row++ {
		m.addList(trial, c, row)
	}
	shared := 0
	for _, other := range trial.Columns {
		shared += format.One(m.Has(other.Key))
	}
	return 2*shared >= len(trial.Columns) && slices.ContainsFunc(m.fields["text"], func(text *column) bool {
		other := trial.Find(text.key)
		return other != nil && (len(trial.Columns) > 1 || key.has(replyWords)) &&
			newColumn(other, probeRows(trial), trial.Len()).mayBeText()
	})
}

// addReplies makes rows of the records that look like the one in whose list they lie, whatever its key.
func (m *mapping) addReplies(in *format.Input) error {
	alike := map[*format.Column]bool{}
	lists := func() (found []*format.Column) {
		for _, c := range m.Columns {
			if i := slices.IndexFunc(m.columns, func(known *column) bool { return known.Column == c }); i < 0 ||
				!m.columns[i].taken && (m.columns[i].kind == nested || m.columns[i].kind == empty) {
				found = append(found, c)
			}
		}
		return found
	}
	candidates, width := lists(), len(m.Columns)
	nesting, depths := slices.Repeat([]int32{-1}, m.Len()), make([]uint8, m.Len())
	for row := 0; row < m.Len() && len(candidates) > 0; row++ {
		for _, c := range candidates {
			if _, tried := alike[c]; !tried && opensNested.MatchString(c.At(row).Trimmed()) && len(c.At(row)) > 2 {
				alike[c] = m.holdsAlike(c, row)
			}
			if !alike[c] {
				continue
			}
			m.addList(m.Table, c, row)
			for len(nesting) < m.Len() {
				nesting, depths = append(nesting, int32(row)), append(depths, depths[row]+1)
				m.nesting, m.nestedAs = nesting, nameOf(c.Name)
			}
		}
		if depths[row] > format.MaxRecordDepth {
			return fmt.Errorf("%w: replies are nested more than %d deep", format.ErrLimit, format.MaxRecordDepth)
		} else if err := in.CheckSize(m.Table); err != nil {
			return err
		} else if len(m.Columns) > width {
			candidates, width = lists(), len(m.Columns)
		}
	}
	for c, used := range alike {
		if used {
			m.Drop(c)
		}
	}
	return nil
}
