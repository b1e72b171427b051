package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// flatRecords makes a row of any object. An object inside it gives columns such as user.name, and a list
// stays JSON in its cell, as it would in a CSV.
type flatRecords struct{}

func (flatRecords) Matches(p format.Piece) bool { return len(p.Members) > 0 }

func (flatRecords) Read(in *format.Input, p format.Piece) error {
	t := p.Batch.Table
	before := t.Len()
	switch err := format.CheckRecord(p.Raw); {
	case err != nil: // which matters only if the table is one of posts
		t.Fail(t.AddRow(p.Line), err)
	case isByColumns(p):
		addColumns(p)
	case len(p.Members) <= 3 && p.Get("columns").Kind() == '[' && p.Get("data").Kind() == '[':
		addSplit(p)
	case isKeyed(p.Members):
		addElements(t, p.Line, p.Raw)
	default:
		setMembers(t, t.AddRow(p.Line), "", p.Members, 0)
	}
	p.Batch.Known += t.Len() - before
	if err := in.CheckSize(t); err != nil {
		return format.Placed(fmt.Errorf("%s: %w", p.Name, err))
	}
	return nil
}

// isByColumns knows what pandas writes unless told otherwise: each column's cells by the row's number.
func isByColumns(p format.Piece) bool {
	return !slices.ContainsFunc(p.Members, func(m format.Member) bool {
		return m.Value.Kind() != '{' || !format.IsTableOfIDs(p.Inner(m.Value))
	}) && (len(p.Members) > 1 || p.Inner(p.Members[0].Value).Members[0].Value.Kind() != '{')
}

func addColumns(p format.Piece) {
	t, rows := p.Batch.Table, map[string]int{}
	for _, m := range p.Members {
		c := t.Column(m.Written)
		eachMember(m.Value, func(number string, value jsontext.Value) {
			if _, seen := rows[number]; !seen {
				rows[number] = t.AddRow(p.Line)
			}
			t.Set(c, rows[number], cellOf(value))
		})
	}
}

// addSplit reads what pandas writes with orient="split": the header, and then the rows.
func addSplit(p format.Piece) {
	t := p.Batch.Table
	header, _ := format.Decode[[]format.Optional](p.Get("columns")) // any value fits
	rows, _ := format.Decode[[][]jsontext.Value](p.Get("data"))     // what is no row leaves none
	for _, cells := range rows {
		row := t.AddRow(p.Line)
		for i, cell := range cells[:min(len(cells), len(header))] {
			t.Set(t.Column(header[i].Trimmed()), row, cellOf(cell))
		}
	}
}

// eachMember has no limit, which format.MembersOf has. The object must be valid.
func eachMember(object jsontext.Value, read func(name string, value jsontext.Value)) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), format.Lenient)
	_ = format.EachMember(decoder, func(name string) error {
		value, err := decoder.ReadValue()
		read(name, value)
		return err
	})
}

// isKeyed knows an object that is a list in all but form: it has a record, or a list of them, under each id.
func isKeyed(members []format.Member) bool {
	const many = 30
	ids := 0
	for _, m := range members {
		if m.Value.Kind() != '{' && m.Value.Kind() != '[' {
			return false
		}
		ids += format.One(hasDigit(m.Name) || strings.Contains(m.Name, "/"))
	}
	return 2*ids > len(members) || len(members) > many
}

func cellOf(value jsontext.Value) string {
	if kind := value.Kind(); kind != '[' && kind != '{' {
		return string(format.ScalarOf(value))
	} else if len(value) > 2 {
		return string(value)
	}
	return ""
}

func setMembers(t *format.Table, row int, prefix string, members []format.Member, depth int) {
	const deepest, spareColumns = 5, 100
	for _, m := range members {
		if m.Value.Kind() == '{' && depth < deepest {
			if inner := format.MembersOf(m.Value); !isKeyed(inner) {
				setMembers(t, row, prefix+m.Written+".", inner, depth+1)
				continue
			}
		}
		// A site's own records have objects without end, whose last members tell nothing of a post.
		cell, name := cellOf(m.Value), prefix+m.Written
		if depth == 0 || cell != "" && (len(t.Columns) < format.MaxColumns-spareColumns || t.HasColumn(name)) {
			t.Set(t.Column(name), row, cell)
		}
	}
}

// addElements adds a row for each record or text in a list, which must be valid.
func addElements(t *format.Table, line int, list jsontext.Value) {
	add := func(element jsontext.Value, keyColumn, key string) {
		row := t.Len()
		switch element.Kind() {
		case '{':
			setMembers(t, t.AddRow(line), "", format.MembersOf(element), 0)
		case '"':
			t.Set(t.Column("text"), t.AddRow(line), string(format.ScalarOf(element)))
		}
		if key != "" && row < t.Len() {
			t.Set(t.Column(keyColumn), row, key)
		}
	}
	each := func(list jsontext.Value, key string) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(list), format.Lenient)
		_ = format.EachItem(decoder, func() error {
			element, err := decoder.ReadValue()
			add(element, "thread key", key)
			return err
		})
	}
	if list.Kind() == '[' {
		each(list, "")
		return
	}
	eachMember(list, func(key string, value jsontext.Value) {
		if value.Kind() == '[' {
			each(value, key)
		} else {
			add(value, "key", key)
		}
	})
}
