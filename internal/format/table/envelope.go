package table

import (
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// envelopes are objects and arrays around records that a platform's format reads, as an API answers with.
type envelopes struct{}

const maxEnvelopes = 4

func (envelopes) Matches(p format.Piece) bool {
	return p.Depth < maxEnvelopes && (len(p.Members) > 0 || format.HoldsObjects(p.Raw))
}

func (e envelopes) Read(in *format.Input, p format.Piece) error {
	contents := []jsontext.Value{p.Raw}
	if p.Raw.Kind() == '{' {
		var wrapsPost bool
		if contents, wrapsPost = e.contents(in, p); wrapsPost || contents == nil {
			return format.ErrUnknownFormat
		}
	}
	offer := func(raw jsontext.Value) error { return in.OfferRecord(p.Inner(raw)) }
	for _, value := range contents {
		if err := format.EachElement(value, offer); err != nil {
			return err
		}
	}
	return nil
}

// contents returns the known records and lists of them at any depth. Where a post of no known kind is beside
// them, all is left to the tables, which make it their source.
func (e envelopes) contents(in *format.Input, p format.Piece) (values []jsontext.Value, wrapsPost bool) {
	if p.Has("text", "body", "content", "title", "caption", "full_text", "selftext") {
		return nil, true
	}
	for _, m := range p.Members {
		isObject := m.Value.Kind() == '{'
		if !isObject && !format.HoldsObjects(m.Value) || nameOf(m.Written).has(foreignWords) {
			continue
		}
		if first := p.First(m.Name); in.Knows(first, e) {
			values = append(values, m.Value)
		} else if isObject && first.Depth < maxEnvelopes {
			inner, isPost := e.contents(in, first)
			if isPost {
				return nil, true
			}
			values = append(values, inner...)
		}
	}
	return values, false
}
