//go:build libtorch

package models

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/chain"
	"hearsay/internal/torch"
	"hearsay/thread"
)

func tinyEntailment(t *testing.T) *Entailment {
	t.Helper()
	library, settings := &Library{}, tinySettings(t, robertaKind)
	t.Cleanup(library.Close)
	return must(library.Entailment(t.Context(), settings.Backbone, settings))
}

func TestEntailmentMatchesPyTorch(t *testing.T) {
	e := tinyEntailment(t)
	chains := []chain.Chain{{Tokens: []int{0, 17, 250, 33, 1}}, {Tokens: []int{0, 99, 1}}}
	check(t, e.backend.Run(func(s *torch.Scope) {
		if off := largestDifference(s.Values(e.logits(s, chains)), references(t)["entailment"].Output); !(off < 1e-4) {
			t.Errorf("off by %g", off)
		}
	}))
}

func TestEntailmentReadsTheFirstDirectRepliesWhateverIsBesideThem(t *testing.T) {
	texts := []string{"The ferry sank", "No it did not", "Are you sure", "", "No it did not", "a", "b", "c", "d", "e"}
	long := tree("t", []int{-1, 0, 1, 0, 0, 0, 0, 0, 0, 0}, texts)
	rows := must(tinyEntailment(t).Replies(t.Context(), long))
	var read []int
	for post, row := range rows {
		if len(row) == len(entailmentLabels) {
			read = append(read, post)
		}
	}
	if want := []int{1, 4, 5, 6, 7, 8}; !slices.Equal(read, want) {
		t.Errorf("read the posts %v, want %v", read, want)
	}
	alone := must(
		tinyEntailment(t).Replies(t.Context(), thread.Thread{Posts: []thread.Post{long.Posts[0], long.Posts[6]}}),
	)
	if fmt.Sprintf("%.5f", alone[1]) != fmt.Sprintf("%.5f", rows[6]) {
		t.Errorf("alone %v, among others %v", alone[1], rows[6])
	}
}

func TestAModelWithoutEntailmentLabelsIsRefused(t *testing.T) {
	settings := tinySettings(t, robertaKind)
	path := filepath.Join(settings.Backbone, "config.json")
	check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte("NEUTRAL"), []byte("LABEL_1"), 1), 0o666))
	if _, err := new(
		Library,
	).Entailment(t.Context(), settings.Backbone, settings); !strings.Contains(
		fmt.Sprint(err), "id2label must name",
	) {
		t.Errorf("got %v", err)
	}
}
