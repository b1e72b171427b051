package corpus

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

	jsonName = regexp.MustCompile(`(?i)\.(json|jsonl|ndjson)(\.\w+)?$`)
	// opensJSON tells JSON, however broken, from text such as "[[URGENT]] ...".
	opensJSON = regexp.MustCompile(`^(\[\s*)*(\{\s*("|'\w+':|\}\s*$)|\]\s*$)`)
)

// jsonFile is a run of values, and a top-level array the run of its elements.
type jsonFile struct{ vocabulary vocabulary }

func (jsonFile) matches(p piece) bool {
	if p.typed {
		return opensJSON.Match(p.head)
	}
	return bytes.HasPrefix(p.head, []byte("{")) || bytes.HasPrefix(p.head, []byte("["))
}

// batch is what the records of one file have come to.
type batch struct {
	known, unknown int
	table          *table // of the records that no platform's format knows
}

func newBatch(names vocabulary) *batch {
	return &batch{table: &table{vocabulary: names, kind: recordCells}}
}

func (j jsonFile) read(in *input, p piece) error {
	b := newBatch(j.vocabulary)
	err := in.eachRecord(p, func(at place, raw jsontext.Value) error {
		if err := in.offerRecord(piece{place: at, raw: raw, members: membersOf(raw), batch: b}); err != nil {
			return err
		}
		return in.releaseWhole()
	})
	if err != nil {
		return err
	}
	if rows := len(b.table.rows); rows > 0 {
		err = in.offer(piece{place: p.place, table: b.table})
		if !errors.Is(err, errUnknownFormat) || b.known == rows {
			count(in.Skipped, skippedRecord, b.unknown)
			return err
		}
		b.unknown += rows
	}
	if b.known == 0 {
		return fmt.Errorf("%w: the JSON holds no record that we read", errUnknownFormat)
	}
	count(in.Skipped, skippedRecord, b.unknown)
	return nil
}

// offerRecord counts a record that no format knows, and deals with a bad one.
func (in *input) offerRecord(p piece) error {
	before := p.batch.known + p.batch.unknown
	err := in.offer(p)
	switch {
	case errors.Is(err, errUnknownFormat):
		p.batch.unknown++
		return nil
	case p.batch.known+p.batch.unknown == before: // or it held records, which have been counted
		p.batch.known++
	}
	return in.bad(p.place, "record", err)
}

func newGuardedDecoder(content io.Reader) (*textio.Guard, *jsontext.Decoder) {
	guard := textio.NewGuard(transform.NewReader(content, &nanToNull{}), maxRecordSize)
	return guard, jsontext.NewDecoder(guard, lenient)
}

// eachRecord goes on after a broken record at the next line that opens an object.
func (in *input) eachRecord(p piece, read func(at place, raw jsontext.Value) error) error {
	guard, decoder := newGuardedDecoder(p.content)
	for records := 0; ; records++ {
		raw, err := nextValue(decoder)
		guard.StartRecord()
		switch {
		case err == nil:
			if err := read(place{p.file, guard.LineBefore(raw, decoder.UnreadBuffer())}, raw); err != nil {
				return err
			}
			continue
		case errors.Is(err, io.EOF):
			return nil
		case records == 0 && !p.named && !jsonName.MatchString(p.path):
			return errUnknownFormat // a page or a log that happens to open with a bracket
		}
		what := "record"
		if decoder.StackDepth() > 0 {
			what = "rest of the file"
		}
		line, err := describeSyntax(err, decoder, guard)
		if line == 0 {
			return err
		}
		if err := in.bad(place{p.file, line}, what, err); err != nil || what != "record" {
			return err
		}
		if err := guard.SkipPast(bytes.TrimLeft(decoder.UnreadBuffer(), " \t\r\n"), "\n{"); err != nil {
			return err
		}
		decoder = jsontext.NewDecoder(guard, lenient)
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
	case errors.Is(err, ErrLimit) && len(unread) > maxRecordSize/2: // or the limit is the archive's
		return start, textio.TooLarge(maxRecordSize)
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

// eachMember reads the object that comes next without holding it. read must take each value from the decoder.
func eachMember(decoder *jsontext.Decoder, read func(name string) error) error {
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

// eachItem is eachMember for an array.
func eachItem(decoder *jsontext.Decoder, read func() error) error {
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

// withLine words the failure of eachMember or eachItem.
func withLine(err error, decoder *jsontext.Decoder, guard *textio.Guard) error {
	if _, placed := errors.AsType[placedError](err); placed || err == nil {
		return err
	}
	line, err := describeSyntax(err, decoder, guard)
	if line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}
