package corpus

import (
	"bufio"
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

// record is one JSON value: a file, a line of one, or an element of its array.
type record struct {
	file
	raw   jsontext.Value
	names []string // the first of its members, in lower case
}

type recordFormat struct {
	matches func(rec record) bool
	read    func(r *reader, rec record) error
}

// recordFormats are tried in turn on each record.
var recordFormats = []recordFormat{
	{isFolderPost, (*reader).readFolderPost},
	{isKey, (*reader).readKey},
	{isStructure, (*reader).readStructure},
	{isAnnotation, (*reader).readAnnotation},
	{isRawPage, (*reader).holdRawPage},
	{isOwnThread, (*reader).readOwnThread},
	{isRedditThing, (*reader).readRedditListing},
	{isRedditDumped, (*reader).readRedditDumped},
	{isTweet, (*reader).readTweet},
	{isUtterance, (*reader).readUtterance},
	{isXPost, (*reader).readXPost},
	{isMastodonStatus, (*reader).readMastodonStatus},
	{isMastodonContext, (*reader).readMastodonContext},
	{isBluesky, (*reader).readBluesky},
	{isPage, (*reader).readPage},
	{isTableOfIDs, (*reader).readReplyTexts},
}

func isJSON(_ file, head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) || bytes.HasPrefix(head, []byte("["))
}

// readJSON reads a run of values, and a top-level array as the run of its elements.
func (r *reader) readJSON(f file, content *bufio.Reader) error {
	guard := &recordGuard{source: content, limit: maxRecordSize}
	decoder := jsontext.NewDecoder(guard, lenient)
	known, unknown := 0, 0
	for {
		raw, err := nextValue(decoder)
		guard.pending = 0
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			if known == 0 && !f.named && !jsonName.MatchString(f.path) {
				return errUnknownFormat // a page or a log that happens to open with a bracket
			}
			return describeSyntax(err, decoder, guard)
		}
		switch err := r.readRecord(f, raw, recordFormats); {
		case err == nil:
			known++
		case errors.Is(err, errUnknownFormat):
			unknown++
		default:
			return fmt.Errorf("line %d: %w", guard.lineBefore(raw, decoder.UnreadBuffer()), err)
		}
		if err := r.releaseWhole(); err != nil {
			return err
		}
	}
	if known == 0 {
		return fmt.Errorf("%w: the JSON is no export that we read, and no thread of ours, which has \"id\" and \"posts\"", errUnknownFormat)
	}
	count(r.Skipped, skippedRecord, unknown)
	return nil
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

func (r *reader) readRecord(f file, raw jsontext.Value, formats []recordFormat) error {
	rec := record{file: f, raw: raw, names: memberNames(raw)}
	for _, format := range formats {
		switch {
		case !format.matches(rec):
		case !utf8.Valid(raw):
			return errNotUTF8
		case bytes.Count(raw, []byte("{")) > maxRecordObjects:
			return fmt.Errorf("%w: a record has more than %d objects", ErrLimit, maxRecordObjects)
		default:
			return format.read(r, rec)
		}
	}
	return errUnknownFormat
}

func memberNames(raw jsontext.Value) []string {
	const enough = 256
	if raw.Kind() != '{' {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient)
	_, err := decoder.ReadToken()
	names := make([]string, 0, 32)
	for err == nil && decoder.PeekKind() == '"' && len(names) < enough {
		var name jsontext.Token
		if name, err = decoder.ReadToken(); err == nil {
			names = append(names, strings.ToLower(name.String()))
			_, err = decoder.ReadValue()
		}
	}
	return names
}

// has reports whether the record has any of the members.
func (rec record) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(rec.names, name) })
}

// decode words a mismatch of types by its place in the JSON, not by our types.
func decode[T any](raw jsontext.Value, options ...json.Options) (T, error) {
	var value T
	err := json.Unmarshal(raw, &value, append(options, lenient)...)
	if errors.Is(err, errTooManyPosts) {
		return value, errTooManyPosts
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return value, fmt.Errorf("the value at %.100q has the wrong type", mismatch.JSONPointer)
	}
	return value, err
}

// lineBefore returns the line on which the last bytes that were read begin.
func (g *recordGuard) lineBefore(last ...[]byte) int {
	line := g.newlines + 1
	for _, part := range last {
		line -= bytes.Count(part, []byte("\n"))
	}
	return line
}

func describeSyntax(err error, decoder *jsontext.Decoder, guard *recordGuard) error {
	unread := decoder.UnreadBuffer()
	start := guard.lineBefore(bytes.TrimLeft(unread, ", \t\r\n"))
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, ErrLimit):
		return fmt.Errorf("line %d: %w", start, tooLarge(guard.limit))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: broken JSON: the record is cut off", start)
	case !ok:
		return err
	}
	offset := min(max(syntax.ByteOffset-decoder.InputOffset(), 0), int64(len(unread)))
	if line := guard.lineBefore(unread[offset:]); line > start {
		return fmt.Errorf("line %d: broken JSON in the record from line %d: %w", line, start, syntax.Err)
	}
	return fmt.Errorf("line %d: broken JSON: %w", start, syntax.Err)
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
