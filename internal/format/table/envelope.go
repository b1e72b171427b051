package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// envelopes are objects around a list of records, as an API answers with.
type envelopes struct{}

var envelopeNames = []string{
	"data", "statuses", "items", "results", "records", "rows", "posts", "submissions", "threads", "tweets", "feed",
	"comments", "messages", "replies", "json", "things",
}

// Matches leaves a post with its comments inside it to flatRecords.
func (envelopes) Matches(p format.Piece) bool {
	isPost := p.Has("text", "body", "content", "title", "full_text", "selftext")
	return p.Depth < maxEnvelopes && len(contents(p)) > 0 && !isPost
}

const maxEnvelopes = 4

func contents(p format.Piece) (values []jsontext.Value) {
	for _, m := range p.Members {
		inner := m.Name == "data" || m.Name == "json"
		if slices.Contains(envelopeNames, m.Name) && (format.HoldsObjects(m.Value) || inner && m.Value.Kind() == '{') {
			values = append(values, m.Value)
		}
	}
	return values
}

func (envelopes) Read(in *format.Input, p format.Piece) error {
	for _, value := range contents(p) {
		if err := format.EachElement(value, func(raw jsontext.Value) error { return in.OfferRecord(p.Inner(raw)) }); err != nil {
			return err
		}
	}
	return nil
}

// flatRecords makes a row of any other object. A nested object gives columns
// such as user.name, and a nested list of replies gives more rows.
type flatRecords struct{}

func (flatRecords) Matches(p format.Piece) bool { return len(p.Members) > 0 }

func (flatRecords) Read(in *format.Input, p format.Piece) error {
	t := p.Batch.Table
	before := len(t.Rows)
	if isByColumns(p) {
		addColumns(p)
	} else if err := addRecord(p, ""); err != nil {
		t.Rows = t.Rows[:before]
		return err
	}
	if err := format.CheckRecord(p.Raw); err != nil { // which matters only if the table is one of posts
		t.Rows = append(t.Rows[:before], format.Row{Line: p.Line, Err: err})
	}
	p.Batch.Known += len(t.Rows) - before
	if err := in.CheckRows(len(t.Rows)); err != nil {
		return format.Placed(fmt.Errorf("%s: %w", p.Name, err))
	}
	return nil
}

// isByColumns knows what pandas writes unless told otherwise: each column's cells by the row's number.
func isByColumns(p format.Piece) bool {
	return !slices.ContainsFunc(p.Members, func(m format.Member) bool {
		return m.Value.Kind() != '{' || !format.IsTableOfIDs(p.Inner(m.Value))
	})
}

func addColumns(p format.Piece) {
	t, rows := p.Batch.Table, map[string]int{}
	for _, column := range p.Members {
		if t.AddColumn(column.Written) < 0 {
			continue
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(column.Value), format.Lenient)
		_ = format.EachMember(decoder, func(number string) error { // the record is valid
			if _, seen := rows[number]; !seen {
				rows[number], t.Rows = len(t.Rows), append(t.Rows, format.Row{Line: p.Line})
			}
			value, err := decoder.ReadValue()
			t.Set(&t.Rows[rows[number]], column.Written, string(format.ScalarOf(value)))
			return err
		})
	}
	if len(rows) == 0 { // so that the message shows the columns
		t.Rows = append(t.Rows, format.Row{Line: p.Line})
	}
}

func addRecord(p format.Piece, parent string) error {
	t := p.Batch.Table
	if p.Depth > format.MaxRecordDepth {
		return fmt.Errorf("%w: replies are nested more than %d deep", format.ErrLimit, format.MaxRecordDepth)
	}
	r := format.Row{Line: p.Line}
	setMembers(t, &r, "", p.Members, 0)
	replies := format.NestedReplies(p.Members)
	if parent == "" && len(replies) == 0 {
		t.Rows = append(t.Rows, r)
		return nil
	}
	// Nesting says what the columns of ids would, and a post may name its id unlike a comment.
	id := cmp.Or(p.Text("comment_id"), p.Text("id"), p.Text("cid"), format.Scalar("post-"+strconv.Itoa(len(t.Rows)+1))).Trimmed()
	t.Set(&r, nestedID, id)
	t.Set(&r, nestedParent, parent)
	t.Rows = append(t.Rows, r)
	for _, list := range replies {
		if err := format.EachElement(list, func(raw jsontext.Value) error { return addRecord(p.Inner(raw), id) }); err != nil {
			return err
		}
	}
	return nil
}

func setMembers(t *format.Table, r *format.Row, prefix string, members []format.Member, depth int) {
	const deepest = 2
	for _, m := range members {
		switch name := prefix + m.Written; {
		case m.Value.Kind() == '{' && depth < deepest:
			setMembers(t, r, name+".", format.MembersOf(m.Value), depth+1)
		case m.Value.Kind() == '[' && slices.Contains(listColumns, format.ColumnKey(name)):
			t.Set(r, name, string(m.Value))
		case m.Value.Kind() == '[':
			t.AddColumn(name + "[]")
		case t.AddColumn(name) >= 0:
			t.Set(r, name, string(format.ScalarOf(m.Value)))
		}
	}
}
