package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"

	"hearsay/internal/textio"
)

var (
	errBrokenJSON = errors.New("broken JSON")

	// JSONName matches the name of a file that should be JSON.
	JSONName = regexp.MustCompile(`(?i)\.(json|jsonl|ndjson)(\.\w+)?$`)
	// OpensJSON tells JSON, however broken, from text such as "[[URGENT]] ...".
	OpensJSON = regexp.MustCompile(`^(\[\s*)*(\{\s*("|'\w+':|\}\s*$)|\]\s*$)`)
)

// Batch is what the records of one file have come to.
type Batch struct {
	Known, Unknown int
	Table          *Table          // of the records that no platform's format knows
	Usual          map[string]bool // the keys of the columns that a table is known to use
}

// OfferRecord counts a record that no format knows, and deals with a bad one.
func (in *Input) OfferRecord(p Piece) error {
	before := p.Batch.Known + p.Batch.Unknown
	err := in.Offer(p)
	switch {
	case errors.Is(err, ErrUnknownFormat):
		p.Batch.Unknown++
		return nil
	case p.Batch.Known+p.Batch.Unknown == before: // or it held records, which have been counted
		p.Batch.Known++
	}
	return in.Bad(p.Place, "record", err)
}

// NewGuardedDecoder reads JSON as Python writes it, and refuses a record past the limit.
func NewGuardedDecoder(content io.Reader) (*textio.Guard, *jsontext.Decoder) {
	guard := textio.NewGuard(transform.NewReader(content, &nanToNull{}), MaxRecordSize)
	return guard, jsontext.NewDecoder(guard, Lenient)
}

// EachRecord goes on after a broken record at the next line that opens an object.
func (in *Input) EachRecord(p Piece, read func(at Place, raw jsontext.Value) error) error {
	guard, decoder := NewGuardedDecoder(p.Content)
	for records := 0; ; records++ {
		raw, err := nextValue(decoder)
		guard.StartRecord()
		switch {
		case err == nil:
			if err := read(Place{p.File, guard.LineBefore(raw, decoder.UnreadBuffer())}, raw); err != nil {
				return err
			}
			continue
		case errors.Is(err, io.EOF):
			return nil
		case records == 0 && !p.Named && !JSONName.MatchString(p.Path):
			return ErrUnknownFormat // a page or a log that happens to open with a bracket
		}
		what := "record"
		if decoder.StackDepth() > 0 {
			what = restOfFile
		}
		line, err := describeSyntax(err, decoder, guard)
		if line == 0 {
			return err
		}
		if err := in.Bad(Place{p.File, line}, what, err); err != nil || what != "record" {
			return err
		}
		if err := guard.SkipPast(bytes.TrimLeft(decoder.UnreadBuffer(), " \t\r\n"), "\n{"); err != nil {
			return err
		}
		decoder = jsontext.NewDecoder(guard, Lenient)
	}
}

func nextValue(decoder *jsontext.Decoder) (jsontext.Value, error) {
	for {
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		if (kind != '[' || depth > 0) && (kind != ']' || depth == 0) {
			return decoder.ReadValue()
		}
		if _, err := decoder.ReadToken(); err != nil {
			return nil, err
		}
	}
}

// describeSyntax gives the line 0 for a failure that is not the JSON's.
func describeSyntax(err error, decoder *jsontext.Decoder, guard *textio.Guard) (line int, _ error) {
	unread := decoder.UnreadBuffer()
	start := guard.LineBefore(bytes.TrimLeft(unread, ", \t\r\n"))
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, ErrLimit) && len(unread) > MaxRecordSize/2: // or the limit is the archive's
		return start, textio.TooLarge(MaxRecordSize)
	case !ok:
		return 0, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return start, fmt.Errorf("%w: the record is cut off", errBrokenJSON)
	}
	offset := min(max(syntax.ByteOffset-decoder.InputOffset(), 0), int64(len(unread)))
	if line := guard.LineBefore(unread[offset:]); line > start {
		return start, fmt.Errorf("%w in the record, at line %d: %w", errBrokenJSON, line, syntax.Err)
	}
	return start, fmt.Errorf("%w: %w", errBrokenJSON, syntax.Err)
}

// EachMember reads the object that comes next without holding it. read must take each value from the decoder.
func EachMember(decoder *jsontext.Decoder, read func(name string) error) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	return within(decoder, '}', func() error {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// EachItem is EachMember for an array.
func EachItem(decoder *jsontext.Decoder, read func() error) error {
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	return within(decoder, ']', read)
}

func within(decoder *jsontext.Decoder, closing jsontext.Kind, read func() error) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// WithLine words the failure of EachMember or EachItem.
func WithLine(err error, decoder *jsontext.Decoder, guard *textio.Guard) error {
	if _, placed := errors.AsType[placedError](err); placed || err == nil {
		return err
	}
	line, err := describeSyntax(err, decoder, guard)
	if line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}
