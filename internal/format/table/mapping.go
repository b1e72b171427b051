package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
)

// mapping says which columns of a table hold each field. Of several, the first that is filled counts.
type mapping struct {
	*format.Table
	given   map[string]string // by the user
	columns map[string][]int
	taken   map[int]bool
	own     bool // it has the four columns of our own format
}

func newMapping(t *format.Table, given map[string]string) *mapping {
	m := &mapping{Table: t, given: given, columns: map[string][]int{}, taken: map[int]bool{}, own: true}
	for name, column := range given {
		if index, found := t.ByKey[format.ColumnKey(column)]; found {
			m.take(name, index)
		} else if column == "" {
			m.columns[name] = nil
		}
	}
	for name, key := range ownColumns {
		m.own = m.own && (t.Has(key) || m.maps(name) && t.Has(ownColumns["thread"], ownColumns["parent"]))
	}
	return m
}

func (m *mapping) take(name string, indices ...int) {
	m.columns[name] = indices
	for _, index := range indices {
		m.taken[index] = true
	}
}

func (m *mapping) maps(name string) bool { return len(m.columns[name]) > 0 }

// isFrom reports whether the field's first column has one of the keys.
func (m *mapping) isFrom(name string, keys ...string) bool {
	return m.maps(name) && slices.Contains(keys, format.ColumnKey(m.Names[m.columns[name][0]]))
}

func (m *mapping) get(r format.Row, name string) format.Scalar {
	for _, index := range m.columns[name] {
		if cell := m.At(r, index); cell != "" {
			return cell
		}
	}
	return ""
}

// free returns the columns with these keys that no field has taken.
func (m *mapping) free(keys ...string) (indices []int) {
	for _, key := range keys {
		if index, found := m.ByKey[key]; found && !m.taken[index] {
			indices = append(indices, index)
		}
	}
	return indices
}

// mayHold judges by the columns' names alone.
func (m *mapping) mayHold(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		f, _ := fieldNamed(name)
		if indices, settled := m.columns[name]; settled {
			return len(indices) > 0
		}
		return len(m.free(f.names()...)) > 0
	})
}

// every reports whether the field is filled somewhere, and fits wherever it is.
func (m *mapping) every(indices []int, fits func(cell format.Scalar) bool) bool {
	filled := false
	for _, r := range m.Rows {
		for _, index := range indices {
			if cell := m.At(r, index); cell.Present() != "" {
				if filled = true; !fits(cell) {
					return false
				}
			}
		}
	}
	return filled
}

func (m *mapping) isFilled(indices []int) bool {
	return slices.ContainsFunc(m.Rows, func(r format.Row) bool {
		return slices.ContainsFunc(indices, func(index int) bool { return m.At(r, index).Present() != "" })
	})
}

// values counts the filled cells of a column, and the distinct ones among them.
func (m *mapping) values(index int) (filled, distinct int) {
	seen := map[format.Scalar]bool{}
	for _, r := range m.Rows {
		if cell := m.At(r, index); cell != "" {
			filled, seen[cell] = filled+1, true
		}
	}
	return filled, len(seen)
}

// repeats reports whether a column has each value twice, on average.
func (m *mapping) repeats(index int) bool {
	filled, distinct := m.values(index)
	return 2*distinct <= filled
}

// choose gives each field its columns, by their names and, where these leave a doubt, their cells.
func (m *mapping) choose() error {
	for _, f := range fields {
		if _, settled := m.columns[f.name]; settled {
			continue
		}
		if exact := m.free(ownColumns[f.name], format.ColumnKey(f.name)); m.own && len(exact) > 0 &&
			!slices.Contains([]string{"title", "source", "kind", "retweet"}, f.name) {
			m.take(f.name, exact[0])
			continue
		}
		if m.own && !slices.Contains([]string{"time", "author", "likes", "url", "source"}, f.name) {
			continue
		}
		if err := m.chooseFor(f); err != nil {
			return err
		}
		if f.name == "parent" {
			m.choosePostID()
		}
	}
	m.chooseSource()
	return nil
}

func (m *mapping) chooseFor(f field) error {
	var candidates [][]int
	for group := range strings.SplitSeq(f.usual, ",") {
		if indices := m.free(strings.Fields(group)...); len(indices) > 0 {
			candidates = append(candidates, indices)
		}
	}
	// An empty column is no rival, and a column such as "reply" may be a count or a flag.
	likely := slices.DeleteFunc(slices.Clone(candidates), func(indices []int) bool {
		return !m.isFilled(indices) || f.name == "text" && m.every(indices, isNumberOrFlag)
	})
	// The post's id repeats beside each of its comments.
	if f.name == "id" && len(likely) == 2 && m.repeats(likely[0][0]) && !m.repeats(likely[1][0]) {
		likely = likely[1:]
	}
	if len(likely) == 0 {
		likely = candidates[:min(len(candidates), 1)]
	}
	for i, rival := range likely {
		for _, earlier := range likely[:i] {
			if m.differ(earlier, rival) {
				a, b := m.Names[earlier[0]], m.Names[rival[0]]
				return fmt.Errorf("both the columns %.40q and %.40q could be the %s; choose one, as in --columns %s=%.40s",
					a, b, f.name, f.name, strings.Trim(strconv.Quote(a), `"`))
			}
		}
	}
	rare := m.free(strings.Fields(f.rare)...)
	switch filled := slices.IndexFunc(rare, func(index int) bool { return m.isFilled([]int{index}) }); {
	case len(likely) > 0:
		m.take(f.name, slices.Concat(likely...)...)
	case len(rare) > 0 && f.name == "author":
		m.take(f.name, rare[max(filled, 0):]...)
	case len(rare) > 0 && f.name != "text":
		m.take(f.name, rare[max(filled, 0)])
	case len(rare) > 0 && !m.every(rare[:1], isNumberOrFlag):
		m.take(f.name, rare[0])
	}
	return nil
}

func isNumberOrFlag(cell format.Scalar) bool { return cell.Answer() != nil || cell.Tally() != nil }

// differ is false for columns that repeat each other, or that fill each other's gaps.
func (m *mapping) differ(a, b []int) bool {
	return slices.ContainsFunc(m.Rows, func(r format.Row) bool {
		x, y := m.At(r, a[0]).Present(), m.At(r, b[0]).Present()
		return x != "" && y != "" && format.BareID(format.Scalar(x)) != format.BareID(format.Scalar(y))
	})
}

// choosePostID settles a name such as post_id, which is a post's own id in a table
// of posts and its thread's in one of comments.
func (m *mapping) choosePostID() {
	indices := m.free("postid", "submissionid", "videoid")
	if _, settled := m.columns["id"]; settled || len(indices) == 0 {
		return
	}
	filled, distinct := m.values(indices[0])
	ofComments := m.isFrom("text", "comment", "commenttext", "commentbody", "replytext", "reply", "textoriginal")
	if m.maps("thread") || m.Has("threadid", "conversationid") || distinct == filled && !ofComments {
		m.take("id", indices[0])
	}
}

// chooseSource finds the text of the source under a name that more often means something else.
func (m *mapping) chooseSource() {
	if _, settled := m.columns["source"]; settled {
		return
	}
	isFlag := func(cell format.Scalar) bool { return cell.Answer() != nil }
	if claim := m.columns["claim"]; m.isFilled(claim) && !m.every(claim, func(cell format.Scalar) bool {
		return isFlag(cell) || !strings.Contains(cell.Trimmed(), " ")
	}) {
		m.take("source", claim...)
		delete(m.columns, "claim")
	} else if m.isFrom("text", "reply", "replytext", "response") {
		m.take("source", m.free("source")...)
	}
}

// describe lists the choices as --columns takes them. It is empty where each column has its field's own name.
func (m *mapping) describe() string {
	var pairs []string
	plain := m.own
	for _, f := range fields {
		indices := slices.DeleteFunc(slices.Clone(m.columns[f.name]), func(index int) bool {
			return m.Names[index] == nestedID || m.Names[index] == nestedParent
		})
		if len(indices) > 0 {
			name := m.Names[indices[0]]
			pairs = append(pairs, f.name+"="+strings.Trim(strconv.QuoteToGraphic(name), `"`))
			plain = plain && slices.Contains([]string{format.ColumnKey(f.name), ownColumns[f.name]}, format.ColumnKey(name))
		}
	}
	if plain {
		return ""
	}
	return strings.Join(pairs, ",")
}
