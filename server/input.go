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
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hearsay/corpus"
	"hearsay/thread"
)

const (
	formType   = "multipart/form-data"
	pastedName = "the pasted text"
	// maxLineLength, in characters, is what corpus allows a post in a file.
	maxLineLength = 100_000
)

var (
	// data is JSON, a table or a code block, however broken: its faults are reported, and it is never taken for posts.
	data = regexp.MustCompile(`^\s*(\x60{3}|\{\s*"|\[\s*[\[{]|[^\n]*(?i:thread|parent)_id)`)
	// bracketed is how JSON opens, but so does "[Breaking] ...".
	bracketed = regexp.MustCompile(`^\s*[\[{]`)
	loneLink  = regexp.MustCompile(`^\s*(https?|at)://\S+\s*$`)
)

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
	parsed, err := corpus.Parse(ctx, in.name, bytes.NewReader(in.content), limits.UnpackedBytes)
	switch {
	case err == nil:
		return parsed, nil
	case errors.Is(err, corpus.ErrLimit):
		return nil, refuse(http.StatusRequestEntityTooLarge, "%v", err)
	}
	if text, ok := in.prose(); ok && (errors.Is(err, corpus.ErrNoThreads) || bracketed.MatchString(text)) {
		return in.parseLines(text, limits)
	}
	return nil, refuse(http.StatusBadRequest, "%v", err)
}

// prose returns the input as text, if a person may have typed it.
func (in input) prose() (string, bool) {
	if !in.typed {
		return "", false
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), in.content)
	return string(text), err == nil && utf8.Valid(text) && !data.Match(text)
}

func (in input) parseLines(text string, limits Limits) (*corpus.Corpus, error) {
	lines := filledLines(text)
	if len(lines) == 0 {
		return nil, refuse(http.StatusBadRequest, "%s is empty", in.name)
	}
	if len(lines) > limits.Posts {
		return nil, tooManyPosts(in.name, len(lines), limits.Posts)
	}
	for i, line := range lines {
		if utf8.RuneCountInString(line) > maxLineLength {
			return nil, refuse(http.StatusRequestEntityTooLarge, "%s: post %d is longer than %d characters", in.name, i+1, maxLineLength)
		}
	}
	return &corpus.Corpus{Threads: []thread.Thread{fromLines(lines)}}, nil
}
