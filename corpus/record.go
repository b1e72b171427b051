package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Real data repeats names (the official test key) and holds half an emoji where
// a platform cut a text.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// member is one of a JSON object's. Its value lies in the object's own bytes.
type member struct {
	name    string // in lower case
	written string
	value   jsontext.Value
}

func membersOf(raw jsontext.Value) []member {
	const enough = 256
	if raw.Kind() != '{' {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient)
	_, err := decoder.ReadToken()
	members := make([]member, 0, 16)
	for err == nil && decoder.PeekKind() == '"' && len(members) < enough {
		var name jsontext.Token
		if name, err = decoder.ReadToken(); err == nil {
			m := member{written: name.String()}
			if m.value, err = decoder.ReadValue(); err == nil {
				end := int(decoder.InputOffset())
				m.name, m.value = strings.ToLower(m.written), raw[end-len(m.value):end]
				members = append(members, m)
			}
		}
	}
	return members
}

// inner returns the piece of a record that lies inside this one.
func (p piece) inner(raw jsontext.Value) piece {
	return piece{place: p.place, raw: raw, members: membersOf(raw), batch: p.batch, depth: p.depth + 1}
}

// first returns the first record under a member, which is a list of them or one.
func (p piece) first(name string) (first piece) {
	_ = eachElement(p.get(name), func(raw jsontext.Value) error {
		first = p.inner(raw)
		return io.EOF
	})
	return first
}

// get returns the value of a member, or nil.
func (p piece) get(name string) jsontext.Value {
	for _, m := range p.members {
		if m.name == name {
			return m.value
		}
	}
	return nil
}

// has reports whether the record has any of the members.
func (p piece) has(names ...string) bool {
	return slices.ContainsFunc(p.members, func(m member) bool { return slices.Contains(names, m.name) })
}

// hasObject reports whether any of the members is an object.
func (p piece) hasObject(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.get(name).Kind() == '{' })
}

// text returns a member that is a string, a number or a boolean.
func (p piece) text(name string) scalar { return scalarOf(p.get(name)) }

// hasColumnsBeyond reports whether a member other than these would be a column of a table. Such a record
// is a row that someone made of a platform's, and a reader of the platform's would lose that column.
func (p piece) hasColumnsBeyond(names ...string) bool {
	return slices.ContainsFunc(p.members, func(m member) bool {
		return !slices.Contains(names, m.name) && p.batch.table.vocabulary[columnKey(m.name)]
	})
}

// decode words a mismatch of types by its place in the JSON, not by our types.
func decode[T any](raw jsontext.Value, options ...json.Options) (T, error) {
	var value T
	if err := checkRecord(raw); err != nil {
		return value, err
	}
	err := json.Unmarshal(raw, &value, append(options, lenient)...)
	if errors.Is(err, errTooManyPosts) {
		return value, errTooManyPosts
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return value, fmt.Errorf("the value at %.100q has the wrong type", mismatch.JSONPointer)
	}
	return value, err
}

func checkRecord(raw jsontext.Value) error {
	if !utf8.Valid(raw) {
		return errNotUTF8
	}
	if bytes.Count(raw, []byte("{")) > maxRecordObjects {
		return fmt.Errorf("%w: a record has more than %d objects", ErrLimit, maxRecordObjects)
	}
	return nil
}

// eachElement hands read the objects of an array, or a lone object.
func eachElement(raw jsontext.Value, read func(jsontext.Value) error) error {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient); ; {
		element, err := nextValue(decoder)
		if err != nil {
			return nil //nolint:nilerr // the record is valid, so this is its end
		}
		if end := int(decoder.InputOffset()); element.Kind() == '{' {
			if err := read(raw[end-len(element) : end]); err != nil {
				return err
			}
		}
	}
}

// list is an array of records that is refused as soon as it is too long. Nulls
// are left out.
type list[T any] []T

func (l *list[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case 'n':
		return decoder.SkipValue()
	case '[':
	default:
		return errWrongType
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		if len(*l) == maxPosts {
			return errTooManyPosts
		}
		var element *T
		if err = json.UnmarshalDecode(decoder, &element); element != nil {
			*l = append(*l, *element)
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
