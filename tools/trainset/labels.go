package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"

	"hearsay/thread"
)

type postKey struct{ thread, post string }

type label struct{ stance, basis, claim string }

// labels are ours, which a language model gave.
type labels map[postKey]label

// readRows returns a table's rows below its header.
func readRows(path string, columns int) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma, table.FieldsPerRecord = '\t', columns
	rows, err := table.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows[min(1, len(rows)):], nil
}

func readLabels(path string) (labels, error) {
	rows, err := readRows(path, 7)
	all := labels{}
	for _, row := range rows {
		all[postKey{row[1], row[2]}] = label{row[3], row[4], row[5]}
	}
	return all, err
}

// readParts gives the part of each thread that is set aside.
func readParts(path string) (map[string]string, error) {
	rows, err := readRows(path, 3)
	parts := map[string]string{}
	for _, row := range rows {
		parts[row[1]] = row[2]
	}
	return parts, err
}

// apply puts our labels in place of a corpus's own, which follow other guides.
func (l labels) apply(t thread.Thread) thread.Thread {
	t.Posts = slices.Clone(t.Posts)
	for i, post := range t.Posts {
		ours, found := l[postKey{t.ID, post.ID}]
		if !found && t.Corpus == "disbelief" {
			ours.stance = fromDisbelief(post)
		}
		if t.Posts[i].Stance, t.Posts[i].Basis = ours.stance, ours.basis; ours.claim != "" {
			t.Claim = new(ours.claim == "true")
		}
	}
	if isRumour(t) && t.Claim != nil && !*t.Claim { // we saw no claim, and yet someone has checked it
		t.Claim = nil
	}
	return t
}

// isRumour leaves out the ordinary posts of Weibo, which are marked true.
func isRumour(t thread.Thread) bool {
	return slices.Contains(thread.Veracities, t.Label) && (t.Label != thread.True || !strings.HasPrefix(t.Corpus, "weibo"))
}

// fromDisbelief keeps what people said of a reply, where it fits our guide. Their support is mere belief, and their
// comments include questions, so a reply that may be a query gets no label.
func fromDisbelief(post thread.Post) string {
	switch {
	case post.Stance == "" || post.Stance == thread.Deny:
		return post.Stance
	case strings.Contains(post.Text, "?"):
		return ""
	}
	return thread.Comment
}
