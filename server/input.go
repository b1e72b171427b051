package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"

	"hearsay/corpus"
)

const (
	formType   = "multipart/form-data"
	pastedName = "the pasted text"
)

var loneLink = regexp.MustCompile(`^\s*(https?|at)://\S+\s*$`)

// input is what a request holds, out of its envelope.
type input struct {
	name    string
	content []byte
	typed   bool // it may be plain lines, where it is no export
}

// fromForm returns the form's file, or else its text.
func fromForm(r *http.Request, body []byte) (input, error) {
	broken := func(err error) (input, error) {
		return input{}, refuse(http.StatusBadRequest, "the form is broken: %v", err)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	parts, err := r.MultipartReader()
	if err != nil {
		return broken(err)
	}
	in, files := input{name: pastedName, typed: true}, 0
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			return in, nil
		}
		if err != nil {
			return broken(err)
		}
		content, err := io.ReadAll(part)
		switch name := part.FileName(); {
		case err != nil:
			return broken(err)
		case name != "" && files > 0:
			return input{}, refuse(http.StatusBadRequest, "send one file at a time, or a zip of several")
		case name != "":
			in, files = input{name, content, strings.EqualFold(path.Ext(name), ".txt")}, 1
		case part.FormName() == "text" && files == 0:
			in.content = content
		}
	}
}

func (in input) parse(ctx context.Context, limits Limits) (*corpus.Corpus, error) {
	if len(bytes.TrimSpace(in.content)) == 0 {
		return nil, refuse(http.StatusBadRequest, "%s is empty: send a file, or a thread as text", in.name)
	}
	if loneLink.Match(in.content) {
		return nil, refuse(http.StatusBadRequest, "this server follows no links: give a Bluesky or Mastodon address to `pipeline predict`")
	}
	parsed, err := corpus.Options{Text: in.typed}.Parse(ctx, in.name, bytes.NewReader(in.content), limits.UnpackedBytes)
	switch {
	case err == nil:
		return parsed, nil
	case errors.Is(err, corpus.ErrLimit):
		return nil, refuse(http.StatusRequestEntityTooLarge, "%v", err)
	}
	return nil, refuse(http.StatusBadRequest, "%v", err)
}
