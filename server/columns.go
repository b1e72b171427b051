package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"hearsay/corpus"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// role is what a column may hold, by its field in corpus.Options.Columns.
type role struct{ Field, Label string }

var roles = []role{
	{"text", "the post's text"}, {"id", "the post's id"}, {"parent", "the id that it answers"},
	{"thread", "the thread's id"}, {"author", "the author"}, {"time", "the time"},
	{"source", "the first post's text"}, {"title", "the thread's title"},
}

// choices are the columns that the page's menus name, by field. An empty name says that no column holds the field.
type choices map[string]string

// add takes a menu's value, FIELD=NAME.
func (c *choices) add(value string) {
	if field, name, found := strings.Cut(value, "="); found {
		if *c == nil {
			*c = choices{}
		}
		(*c)[field] = strings.Join(plain.NonEmpty([]string{(*c)[field], name}), "+")
	}
}

// chooser is a table's first rows, and the threads that its columns give.
type chooser struct {
	corpus.Table
	Roles          []role
	Problem        string // why they give none
	Threads, Posts int
	Tree           []treeLine
}

type treeLine struct {
	thread.Post
	Depth int
}

// Holds reports whether a column is read as a field.
func (c chooser) Holds(column, field string) bool {
	return c.Columns[field] == column || slices.Contains(strings.Split(c.Columns[field], "+"), column) && column != ""
}

// Decided are the fields that have no column unless a menu gives them one. The reader looks for the others itself.
func (c chooser) Decided() []role {
	return slices.DeleteFunc(slices.Clone(roles), func(r role) bool {
		_, decided := c.Columns[r.Field]
		return !decided
	})
}

// showColumns answers the page's form with the chooser. It needs no model, and keeps nothing.
func (s *service) showColumns(w http.ResponseWriter, r *http.Request) {
	s.admit(w, r, s.saves, func(err error) {
		var in input
		var it chooser
		if err == nil {
			in, err = s.receive(r, s.Limits.Bytes)
		}
		if err == nil {
			it, err = s.choose(r.Context(), in)
		}
		if s.allowTransfer(w); err != nil {
			writeError(w, err)
			return
		}
		p := s.newPage(r, "Choose the columns", nil)
		p.write(w, render(p, "chooser", it))
	})
}

func (s *service) choose(ctx context.Context, in input) (chooser, error) {
	const noTable = "this is no table, so it has no columns to choose"
	if in.link() != "" {
		return chooser{}, refuse(http.StatusBadRequest, noTable)
	}
	in.SkipBad = false // or a table in doubt would be skipped
	parsed, err := s.parse(ctx, in)
	question, _ := errors.AsType[*corpus.ColumnsError](err)
	if question != nil && len(question.Readings) > 0 && !maps.Equal(in.chosen, question.Readings[0]) {
		in.table, in.chosen = question.Table.File, question.Readings[0] // start from the likeliest
		parsed, err = s.parse(ctx, in)
		question, _ = errors.AsType[*corpus.ColumnsError](err)
	}
	switch {
	case question != nil:
		return chooser{Table: question.Table, Roles: roles, Problem: question.Question}, nil //nolint:nilerr // it is asked
	case err != nil:
		return chooser{}, err
	case len(parsed.Tables) == 0:
		return chooser{}, refuse(http.StatusBadRequest, noTable)
	}
	shown := max(slices.IndexFunc(parsed.Tables, func(t corpus.Table) bool { return t.File == in.table }), 0)
	return chooser{
		Table: parsed.Tables[shown], Roles: roles,
		Threads: len(parsed.Threads), Posts: countPosts(parsed.Threads), Tree: treeOf(parsed.Threads),
	}, nil
}

// treeOf has the first posts of the first threads.
func treeOf(threads []thread.Thread) (lines []treeLine) {
	const mostThreads, mostPosts, deepest = 3, 8, 4
	for _, t := range threads[:min(len(threads), mostThreads)] {
		for i, depth := range t.Depths()[:min(len(t.Posts), mostPosts)] {
			lines = append(lines, treeLine{t.Posts[i], min(depth, deepest)})
		}
	}
	return lines
}
