package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// envelopes are objects around a list of records, as an API answers with.
type envelopes struct{}

var envelopeNames = []string{
	"data", "statuses", "items", "results", "records", "rows", "posts", "submissions", "threads", "tweets", "feed",
	"comments", "messages", "replies", "json", "things",
}

// matches leaves a post with its comments inside it to flatRecords.
func (envelopes) matches(p piece) bool {
	isPost := p.has("text", "body", "content", "title", "full_text", "selftext")
	return p.depth < maxEnvelopes && len(contents(p)) > 0 && !isPost
}

const maxEnvelopes = 4

func contents(p piece) (values []jsontext.Value) {
	for _, m := range p.members {
		inner := m.name == "data" || m.name == "json"
		if slices.Contains(envelopeNames, m.name) && (holdsObjects(m.value) || inner && m.value.Kind() == '{') {
			values = append(values, m.value)
		}
	}
	return values
}

func holdsObjects(value jsontext.Value) bool {
	return value.Kind() == '[' && bytes.HasPrefix(bytes.TrimSpace(value[1:]), []byte("{"))
}

func (envelopes) read(in *input, p piece) error {
	for _, value := range contents(p) {
		if err := eachElement(value, func(raw jsontext.Value) error { return in.offerRecord(p.inner(raw)) }); err != nil {
			return err
		}
	}
	return nil
}

// flatRecords makes a row of any other object. A nested object gives columns
// such as user.name, and a nested list of replies gives more rows.
type flatRecords struct{}

func (flatRecords) matches(p piece) bool { return len(p.members) > 0 }

func (flatRecords) read(in *input, p piece) error {
	t := p.batch.table
	before := len(t.rows)
	if isByColumns(p) {
		addColumns(p)
	} else if err := addRecord(p, ""); err != nil {
		t.rows = t.rows[:before]
		return err
	}
	if err := checkRecord(p.raw); err != nil { // which matters only if the table is one of posts
		t.rows = append(t.rows[:before], row{line: p.line, err: err})
	}
	p.batch.known += len(t.rows) - before
	if err := in.checkRows(len(t.rows)); err != nil {
		return placedError{fmt.Errorf("%s: %w", p.name, err)}
	}
	return nil
}

// isByColumns knows what pandas writes unless told otherwise: each column's cells by the row's number.
func isByColumns(p piece) bool {
	return !slices.ContainsFunc(p.members, func(m member) bool {
		return m.value.Kind() != '{' || !isTableOfIDs(p.inner(m.value))
	})
}

func addColumns(p piece) {
	t, rows := p.batch.table, map[string]int{}
	for _, column := range p.members {
		if t.addColumn(column.written) < 0 {
			continue
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(column.value), lenient)
		_ = eachMember(decoder, func(number string) error { // the record is valid
			if _, seen := rows[number]; !seen {
				rows[number], t.rows = len(t.rows), append(t.rows, row{line: p.line})
			}
			value, err := decoder.ReadValue()
			t.set(&t.rows[rows[number]], column.written, string(scalarOf(value)))
			return err
		})
	}
	if len(rows) == 0 { // so that the message shows the columns
		t.rows = append(t.rows, row{line: p.line})
	}
}

func nestedReplies(members []member) (lists []jsontext.Value) {
	for _, m := range members {
		if slices.Contains([]string{"replies", "comments", "children"}, m.name) && holdsObjects(m.value) {
			lists = append(lists, m.value)
		}
	}
	return lists
}

func addRecord(p piece, parent string) error {
	t := p.batch.table
	if p.depth > maxRecordDepth {
		return fmt.Errorf("%w: replies are nested more than %d deep", ErrLimit, maxRecordDepth)
	}
	r := row{line: p.line}
	t.setMembers(&r, "", p.members, 0)
	replies := nestedReplies(p.members)
	if parent == "" && len(replies) == 0 {
		t.rows = append(t.rows, r)
		return nil
	}
	// Nesting says what the columns of ids would, and a post may name its id unlike a comment.
	id := cmp.Or(p.text("comment_id"), p.text("id"), p.text("cid"), scalar("post-"+strconv.Itoa(len(t.rows)+1))).trimmed()
	t.set(&r, nestedID, id)
	t.set(&r, nestedParent, parent)
	t.rows = append(t.rows, r)
	for _, list := range replies {
		if err := eachElement(list, func(raw jsontext.Value) error { return addRecord(p.inner(raw), id) }); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) setMembers(r *row, prefix string, members []member, depth int) {
	const deepest = 2
	for _, m := range members {
		switch name := prefix + m.written; {
		case m.value.Kind() == '{' && depth < deepest:
			t.setMembers(r, name+".", membersOf(m.value), depth+1)
		case m.value.Kind() == '[' && slices.Contains(listColumns, columnKey(name)):
			t.set(r, name, string(m.value))
		case m.value.Kind() == '[':
			t.addColumn(name + "[]")
		case t.addColumn(name) >= 0:
			t.set(r, name, string(scalarOf(m.value)))
		}
	}
}
