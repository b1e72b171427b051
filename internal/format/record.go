package format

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

// Lenient allows for real data, which repeats names (the official test key) and holds half an emoji
// where a platform cut a text.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Member is one of a JSON object's. Its value lies in the object's own bytes.
type Member struct {
	Name    string // in lower case
	Written string
	Value   jsontext.Value
}

// MembersOf returns an object's members, and stops past the limit of columns.
func MembersOf(raw jsontext.Value) []Member {
	const enough = MaxColumns + 1
	if raw.Kind() != '{' {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), Lenient)
	_, err := decoder.ReadToken()
	members := make([]Member, 0, 16)
	for err == nil && decoder.PeekKind() == '"' && len(members) < enough {
		var name jsontext.Token
		if name, err = decoder.ReadToken(); err == nil {
			m := Member{Written: name.String()}
			if m.Value, err = decoder.ReadValue(); err == nil {
				end := int(decoder.InputOffset())
				m.Name, m.Value = strings.ToLower(m.Written), raw[end-len(m.Value):end]
				members = append(members, m)
			}
		}
	}
	return members
}

// Inner returns the piece of a record that lies inside this one.
func (p Piece) Inner(raw jsontext.Value) Piece {
	return Piece{Place: p.Place, Raw: raw, Members: MembersOf(raw), Batch: p.Batch, Depth: p.Depth + 1}
}

// First returns the first record under a member, which is a list of them or one.
func (p Piece) First(name string) (first Piece) {
	_ = EachElement(p.Get(name), func(raw jsontext.Value) error {
		first = p.Inner(raw)
		return io.EOF
	})
	return first
}

// Records returns all the records under a member.
func (p Piece) Records(name string) (records []Piece) {
	_ = EachElement(p.Get(name), func(raw jsontext.Value) error { // which returns no error
		records = append(records, p.Inner(raw))
		return nil
	})
	return records
}

// Get returns the value of a member, or nil.
func (p Piece) Get(name string) jsontext.Value {
	for _, m := range p.Members {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Has reports whether the record has any of the members.
func (p Piece) Has(names ...string) bool {
	return slices.ContainsFunc(p.Members, func(m Member) bool { return slices.Contains(names, m.Name) })
}

// HasObject reports whether any of the members is an object.
func (p Piece) HasObject(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Get(name).Kind() == '{' })
}

// Text returns a member that is a string, a number or a boolean.
func (p Piece) Text(name string) Scalar { return ScalarOf(p.Get(name)) }

// HasColumnsBeyond reports whether a member other than these would be a column of a table. Such a record
// is a row that someone made of a platform's, and a reader of the platform's would lose that column.
func (p Piece) HasColumnsBeyond(names ...string) bool {
	return slices.ContainsFunc(p.Members, func(m Member) bool {
		return !slices.Contains(names, m.Name) && p.Batch.Usual[ColumnKey(m.Name)]
	})
}

// Decode words a mismatch of types by its place in the JSON, not by our types.
func Decode[T any](raw jsontext.Value, options ...json.Options) (T, error) {
	var value T
	if err := CheckRecord(raw); err != nil {
		return value, err
	}
	err := json.Unmarshal(raw, &value, append(options, Lenient)...)
	if errors.Is(err, ErrTooManyPosts) {
		return value, ErrTooManyPosts
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return value, fmt.Errorf("the value at %.100q has the wrong type", mismatch.JSONPointer)
	}
	return value, err
}

// CheckRecord refuses a record that is not UTF-8, or has too many objects.
func CheckRecord(raw jsontext.Value) error {
	if !utf8.Valid(raw) {
		return ErrNotUTF8
	}
	if bytes.Count(raw, []byte("{")) > MaxRecordObjects {
		return fmt.Errorf("%w: a record has more than %d objects", ErrLimit, MaxRecordObjects)
	}
	return nil
}

// EachElement hands read the objects of an array, or a lone object.
func EachElement(raw jsontext.Value, read func(jsontext.Value) error) error {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), Lenient); ; {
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

// List is an array of records that is refused as soon as it is too long. Nulls
// are left out.
type List[T any] []T

// UnmarshalJSONFrom takes an array or null.
func (l *List[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case 'n':
		return decoder.SkipValue()
	case '[':
	default:
		return errWrongType
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		if len(*l) == MaxPosts {
			return ErrTooManyPosts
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

// IsTableOfIDs reports whether all of an object's keys are numbers.
func IsTableOfIDs(p Piece) bool {
	return len(p.Members) > 0 &&
		!slices.ContainsFunc(p.Members, func(m Member) bool { return !Digits.MatchString(m.Name) })
}

// HoldsObjects judges an array by its first element.
func HoldsObjects(value jsontext.Value) bool {
	return value.Kind() == '[' && bytes.HasPrefix(bytes.TrimSpace(value[1:]), []byte("{"))
}
