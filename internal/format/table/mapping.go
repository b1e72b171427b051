package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/format"
)

// mapping says which columns of a table hold each field. Of several, the first that is filled counts.
type mapping struct {
	*format.Table
	file    *format.File
	list    name              // of the list that the rows were in, if any
	inPost  bool              // and that list lay in a post
	given   map[string]string // by the user
	probe   []int
	columns []*column
	fields  map[string][]*column
	own     bool // it has the four columns of our own format

	within *column // where ids are unique only among the rows that agree in it
	paths  bool    // an id begins with its parent's
	// nesting has the row in whose list each row lay, or -1, and nestedAs that list's name.
	nesting  []int32
	nestedAs name
	// unproven are an id and a parent that may be a tree, where no other is found.
	unproven map[string]string
}

func newMapping(t *format.Table, f *format.File, given map[string]string) *mapping {
	m := &mapping{Table: t, file: f, given: given}
	m.reset()
	return m
}

// reset looks at the columns anew, and takes only those that the user gave.
func (m *mapping) reset() {
	m.probe, m.columns, m.fields, m.own = probeRows(m.Table), nil, map[string][]*column{}, true
	for _, c := range m.Columns {
		m.columns = append(m.columns, newColumn(c, m.probe, m.Len()))
	}
	for name, written := range m.given {
		if found := m.find(written); found != nil || written == "" {
			m.take(name, found...)
		}
	}
	for name, key := range ownColumns {
		m.own = m.own && (m.Has(key) || m.maps(name) && m.Has(ownColumns["thread"], ownColumns["parent"]))
	}
}

// find returns the column with a name in any spelling, or those of several names with + between them.
func (m *mapping) find(written string) (found []*column) {
	for _, c := range m.columns {
		if c.Name == written {
			return []*column{c}
		} else if found == nil && c.key == format.ColumnKey(written) {
			found = []*column{c}
		}
	}
	if first, rest, several := strings.Cut(written, "+"); found == nil && several && m.find(first) != nil {
		return append(m.find(first), m.find(rest)...)
	}
	return found
}

func (m *mapping) take(name string, columns ...*column) {
	m.fields[name] = columns
	for _, c := range columns {
		c.taken = true
	}
}

// takeFirst takes the first candidate, if there is one and the field is still open.
func (m *mapping) takeFirst(name string, candidates []*column) {
	if len(candidates) > 0 && !m.settled(name) {
		m.take(name, candidates[0])
	}
}

func (m *mapping) maps(name string) bool { return len(m.fields[name]) > 0 }

func (m *mapping) settled(name string) bool {
	_, found := m.fields[name]
	return found
}

// first returns a field's first column, or one with no name and no cells.
func (m *mapping) first(name string) *column {
	if !m.maps(name) {
		return &column{}
	}
	return m.fields[name][0]
}

func (m *mapping) get(row int, name string) format.Scalar { return firstFilled(m.fields[name], row) }

func firstFilled(columns []*column, row int) format.Scalar {
	for i, c := range columns {
		if i == len(columns)-1 || c.value(row) != "" {
			return c.At(row)
		}
	}
	return ""
}

// free returns the columns that fit, and that no field has taken.
func (m *mapping) free(fits func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(m.columns), func(c *column) bool { return c.taken || !fits(c) })
}

// named returns the free columns with these keys in their order, but the filled ones first.
func (m *mapping) named(keys string) (found []*column) {
	for key := range strings.FieldsSeq(keys) {
		same := m.free(func(c *column) bool { return c.is(key) && !slices.Contains(found, c) })
		found = append(found, ranked(same, func(c *column) int { return -len(c.outer) })...)
	}
	return ranked(found, func(c *column) int { return format.One(c.kind != empty) })
}

// ranked sorts the highest first, and keeps the order of equals.
func ranked(columns []*column, rank func(*column) int) []*column {
	slices.SortStableFunc(columns, func(a, b *column) int { return rank(b) - rank(a) })
	return columns
}

func keepIf(columns []*column, fits func(*column) bool) []*column {
	return slices.DeleteFunc(columns, func(c *column) bool { return !fits(c) })
}

// cover is the share of the rows with a text or a title in which any of the columns is filled.
func (m *mapping) cover(columns ...*column) float64 {
	rows, filled := 0, 0
	content := slices.Concat(m.fields["text"], m.fields["title"])
	for _, row := range m.probe {
		if content == nil || firstFilled(content, row).Present() != "" {
			rows++
			filled += format.One(firstFilled(columns, row).Present() != "")
		}
	}
	return float64(filled) / float64(max(rows, 1))
}

// nearlyAll allows for the few odd rows that real exports have.
const nearlyAll = 0.9

// differ is false for columns that repeat each other, or that fill each other's gaps.
func (m *mapping) differ(a, b *column) bool {
	return slices.ContainsFunc(m.probe, func(row int) bool {
		x, y := a.value(row), b.value(row)
		return x != "" && y != "" && x != y
	})
}

// follows reports whether rows that agree in one column nearly always agree in another.
func (m *mapping) follows(c, leader *column) bool {
	seen, repeats, conflicts := map[string]string{}, 0, 0
	for _, row := range m.probe {
		key, value := leader.value(row), c.value(row)
		if earlier, found := seen[key]; found && value != "" {
			repeats, conflicts = repeats+1, conflicts+format.One(earlier != value)
		} else if key != "" && value != "" {
			seen[key] = value
		}
	}
	return float64(conflicts) <= (1-nearlyAll)*float64(repeats)
}

// choose gives each field its columns. It returns the question, if any, that only the user can answer.
func (m *mapping) choose() *format.ColumnsError {
	if m.own {
		m.chooseOwn()
		return nil
	}
	m.chooseByName("stance", "label", "event", "split", "platform", "corpus", "claim", "basis", "tags")
	texts := m.chooseText()
	m.checkTitle()
	if !m.maps("text") && !m.maps("title") {
		return nil
	}
	parents := m.chooseLinks()
	m.chooseThread()
	m.chooseQuoted()
	m.chooseListed()
	m.chooseSource()
	m.dropSharedByAll("title", "source")
	m.chooseByName("likes", "reposts", "reply_count", "comment_count", "url", "source_time", "source_author",
		"source_likes", "source_url", "links", "followers", "account_created", "verified", "retweet", "kind")
	m.chooseTime()
	m.chooseAuthor()
	if texts != nil {
		return m.ask("text", texts)
	} else if parents != nil {
		return m.ask("parent", parents)
	}
	return nil
}

func (m *mapping) chooseByName(names ...string) {
	for _, name := range names {
		m.takeFirst(name, keepIf(m.named(usualNames(name)), func(c *column) bool {
			if c.kind == nested && name != "links" && name != "tags" { // such as replies, which may be a count or a list
				return false
			}
			// What says how a post is labelled must not be a namesake inside some object.
			return len(c.outer) == 0 || c.kind == number || c.kind == link ||
				slices.Contains(strings.Fields(usualNames(name)), c.key)
		}))
	}
}

func (m *mapping) chooseOwn() {
	for _, f := range fields {
		if !slices.Contains([]string{"title", "source", "kind", "retweet"}, f.name) {
			m.takeFirst(f.name, m.free(func(c *column) bool {
				return c.key == ownColumns[f.name] || c.key == format.ColumnKey(f.name) && ownColumns[f.name] == ""
			}))
		}
	}
	m.chooseByName("time", "author", "likes", "url", "source")
}

// chosen names the columns of each field, as Options.Columns does.
func (m *mapping) chosen() map[string]string {
	chosen := map[string]string{}
	for name, columns := range m.fields {
		var names []string
		for _, c := range columns {
			names = append(names, c.Name)
		}
		if joined := strings.Join(names, "+"); !strings.HasPrefix(joined, wrapperMark) {
			chosen[name] = joined
		}
	}
	return chosen
}

// structure is the part of chosen that shapes the threads.
func (m *mapping) structure() map[string]string {
	chosen := m.chosen()
	maps.DeleteFunc(chosen, func(name, _ string) bool {
		_, given := m.given[name]
		return !given && !slices.Contains([]string{"text", "id", "parent", "thread", "source", "title", "author"}, name)
	})
	return chosen
}

// ask offers the reading that each of a field's rival columns leads to.
func (m *mapping) ask(name string, rivals []*column) *format.ColumnsError {
	what := map[string]string{"text": "the text of each post", "parent": "the post that each reply answers"}[name]
	question := &format.ColumnsError{
		Table:    format.NewPreview(m.file, m.Table, m.chosen()),
		Question: fmt.Sprintf("Both the columns %.40q and %.40q could hold %s.", rivals[0].Name, rivals[1].Name, what),
	}
	var flags []string
	for _, c := range rivals {
		reading := m.structure()
		for field, held := range reading { // or the other parents would pass for authors
			if slices.ContainsFunc(rivals, func(rival *column) bool { return rival.Name == held }) {
				reading[field] = ""
			}
		}
		reading[name] = c.Name
		question.Readings, flags = append(question.Readings, reading), append(flags, flagOf(reading))
	}
	question.Message = fmt.Sprintf("both the columns %.40q and %.40q could be the %s; choose one, with %s",
		rivals[0].Name, rivals[1].Name, name, strings.Join(flags, " or "))
	return question
}

// noText is the error of a table in which no column holds posts.
func noText(f *format.File, t *format.Table) *format.ColumnsError {
	what := "columns"
	if t.Records {
		what = "keys"
	}
	return &format.ColumnsError{
		Table:    format.NewPreview(f, t, map[string]string{}),
		Question: "No column of the table is known to hold the text of posts.",
		Message: fmt.Sprintf(`%v: its %s are %s; say which holds the "text", as in --columns text=NAME`,
			format.ErrUnknownFormat, what, format.Quoted(t.Names())),
	}
}
