package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/evidence"
	"hearsay/internal/desk"
	"hearsay/thread"
)

const (
	formType   = "multipart/form-data"
	pastedName = "the pasted text"
	bodyName   = "the body"
)

// input is what a request holds, out of its envelope. The exported fields are those that the page shows again.
type input struct {
	Text, Claim string
	SkipBad     bool

	columns string  // as in the flag
	chosen  choices // the same, from the page's menus
	table   string  // the file that those are for
	many    string  // whether Claim is for several threads too: all, none or ask; all where empty
	files   []file  // they go before Text
	untyped bool    // a body that is not said to be text is never taken for a post a line
	result  []byte  // an earlier answer, to read again or to save
	keep    string  // a column whose cells stay with the posts
	format  string  // in which to save it
	note    *string // for its brief
}

type file struct {
	name    string
	content []byte
}

// receive reads a form, or else takes the body for a file and the query for the fields.
// After a failure, the input has the fields that came before it.
func (s *service) receive(r *http.Request, limit int64) (in input, err error) {
	for name, values := range r.URL.Query() {
		if name != "text" && name != "result" {
			in.set(name, []byte(values[0]))
		}
	}
	r.Body = http.MaxBytesReader(nil, r.Body, limit)
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case mediaType == formType:
		err = in.readForm(r)
	case r.ContentLength > limit:
		err = &http.MaxBytesError{Limit: limit}
	default:
		in.files, in.untyped = []file{{name: bodyName}}, mediaType != "text/plain"
		in.files[0].content, err = io.ReadAll(r.Body)
	}
	if _, past := errors.AsType[*http.MaxBytesError](err); past || err != nil && r.ContentLength > limit {
		return in, tooLarge("the request is larger than %s", inUnits(limit))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return in, refuse(http.StatusRequestTimeout, "the request did not arrive within %s", s.Limits.Transfer).
			advise("This took too long to arrive. Try again, or zip a large file first.")
	case err != nil && mediaType == formType:
		return in, refuse(http.StatusBadRequest, "the form is broken: %v", err)
	case err != nil:
		return in, refuse(http.StatusBadRequest, "the request broke off: %v", err)
	}
	if in.note != nil && utf8.RuneCountInString(*in.note) > desk.MaxNote {
		return in, refuse(http.StatusBadRequest, "the note is longer than %d characters", desk.MaxNote)
	}
	claim, err := cleanClaim(in.Claim)
	if err == nil {
		in.Claim = claim
	}
	return in, err
}

func (in *input) readForm(r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			_, err = io.Copy(io.Discard, r.Body) // only after the body's end does the server notice a hang-up
			return err
		}
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		if name := part.FileName(); name != "" {
			in.files = append(in.files, file{name, content})
		} else {
			in.set(part.FormName(), content)
		}
	}
}

func (in *input) set(field string, value []byte) {
	texts := map[string]*string{
		"text": &in.Text, "claim": &in.Claim, "many": &in.many, "columns": &in.columns, "table": &in.table,
		"format": &in.format, "keep": &in.keep,
	}
	switch {
	case texts[field] != nil:
		*texts[field] = string(value)
	case field == "column":
		in.chosen.add(string(value))
	case field == "skip_bad":
		in.SkipBad = isOn(value)
	case field == "note":
		in.note = new(strings.ReplaceAll(string(value), "\r\n", "\n"))
	case field == "result":
		in.result = value
	}
}

func isOn(value []byte) bool { return !slices.Contains([]string{"false", "0"}, string(value)) }

// uploads are the files, or else the text.
func (in input) uploads() []file {
	if len(in.files) > 0 {
		return in.files
	}
	return []file{{pastedName, []byte(in.Text)}}
}

func (in input) name() string {
	switch uploads := in.uploads(); {
	case in.result != nil:
		return "the result"
	case len(uploads) == 1:
		return cmp.Or(in.link(), uploads[0].name)
	}
	return "the input"
}

func (s *service) readContent(ctx context.Context, in input) (*corpus.Corpus, error) {
	if in.result != nil {
		earlier, err := s.readResult(in.result)
		parsed := &corpus.Corpus{}
		for _, reading := range earlier.Threads {
			parsed.Threads = append(parsed.Threads, savedThread(reading))
		}
		return parsed, err
	}
	columns, err := corpus.ParseColumns(strings.TrimSpace(in.columns))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%v", err).
			advise("Name the columns like this: text=Kommentar, parent=ReplyTo")
	}
	maps.Copy(columns, in.chosen)
	var uploads []corpus.Upload
	for _, f := range in.uploads() {
		if len(bytes.TrimSpace(f.content)) == 0 {
			return nil, refuseEmpty(f)
		}
		uploads = append(uploads, corpus.Upload{Name: f.name, Content: bytes.NewReader(f.content)})
	}
	options := corpus.AnyLabels() // a model may have classes of its own
	options.Text, options.Columns, options.SkipBad = !in.untyped, columns, in.SkipBad
	if in.keep != "" {
		options.Keep = []string{in.keep}
	}
	parsed, err := options.ParseAll(ctx, uploads, s.Limits.UnpackedBytes)
	if err != nil {
		return nil, refuseUnread(in.uploads(), err)
	}
	return parsed, nil
}

// addNote gives the user's note, if the input has one, to readings.
func (in input) addNote(readings []thread.Reading) {
	for i := 0; in.note != nil && i < len(readings); i++ {
		readings[i].Note = *in.note
	}
}

// readResult takes back an answer of this server. It keeps none, so the client holds it.
func (s *service) readResult(content []byte) (result, error) {
	var earlier result
	if err := json.Unmarshal(content, &earlier); err != nil {
		return result{}, refuse(http.StatusBadRequest, "the result is broken: %v", err)
	}
	hasNoPost := func(r thread.Reading) bool { return len(r.Posts) == 0 }
	if len(earlier.Threads) == 0 || slices.ContainsFunc(earlier.Threads, hasNoPost) {
		return result{}, refuse(http.StatusBadRequest, "the result needs threads, each with posts, as /v1/predict gives")
	}
	posts := 0
	for _, reading := range earlier.Threads {
		posts += len(reading.Posts)
		if reading.Restated != "" { // its source may be the server's making
			posts--
		}
	}
	if err := s.Limits.check("the result", len(earlier.Threads), posts); err != nil {
		return result{}, err
	}
	for i, reading := range earlier.Threads { // the views trust its addresses
		earlier.Threads[i].Evidence = evidence.Gather(reading)
	}
	return earlier, nil
}
