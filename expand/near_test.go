package expand

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearsay/preprocess"
	"hearsay/thread"
)

func saveSentiment140(t rapid.TB, folder string, candidates []Candidate) []string {
	var rows strings.Builder
	for i, candidate := range candidates {
		polarity := map[string]int{thread.Support: 4, thread.Deny: 0}[candidate.Stance]
		fmt.Fprintf(&rows, "%d,%d,,NO_QUERY,user1,%s\n", polarity, i, candidate.Text)
	}
	path := filepath.Join(folder, "rows.csv")
	if err := os.WriteFile(path, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestNearKeepsWhatAllPairsWould(t *testing.T) {
	folder := t.TempDir()
	texts := rapid.StringMatching(`[abcé]{1,6}( [abcAé?]{1,6}){0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		options := Options{
			rapid.Bool().Draw(t, "same class"), rapid.Float64Range(0.3, 1).Draw(t, "limit"), rapid.Bool().Draw(t, "tighten"),
		}
		var posts []thread.Post
		for i, text := range rapid.SliceOfN(texts, 1, 20).Draw(t, "posts") {
			posts = append(posts, thread.Post{ID: fmt.Sprint(i), Text: text, Stance: thread.Stances[i%3]})
		}
		var candidates []Candidate
		var want []Kept
		for i, text := range rapid.SliceOfN(texts, 0, 10).Draw(t, "candidates") {
			candidate := statement(sentiment140, thread.Stances[i%2], text)
			candidates = append(candidates, candidate)
			var compared []original
			for _, post := range posts {
				if !options.SameClass || post.Stance == candidate.Stance {
					compared = append(compared, original{id: post.ID, text: preprocess.Paper(post.Text)})
				}
			}
			if id, distance := plainNearest(compared, preprocess.Paper(text), options.limit(candidate)); id != "" {
				want = append(want, Kept{candidate, id, distance})
			}
		}
		got, counts, err := Near(
			context.Background(), saveSentiment140(t, folder, candidates), []thread.Thread{{Posts: posts}}, options,
		)
		if err != nil || !slices.Equal(got, want) || counts.Skipped[tooFar] != len(candidates)-len(want) {
			t.Fatalf("got %v, %v, %v; want %v", got, counts, err, want)
		}
	})
}

func TestNearKeepsTheOrderAcrossBatches(t *testing.T) {
	var candidates []Candidate
	for i := range 2*searchBatch + 1 {
		candidates = append(candidates, statement(sentiment140, thread.Deny, fmt.Sprint("no ferry today ", i)))
	}
	train := []thread.Thread{{Posts: []thread.Post{{ID: "1", Text: "no ferry today"}}}}
	got, _, err := Near(t.Context(), saveSentiment140(t, t.TempDir(), candidates), train, Options{Limit: 0.7})
	if err != nil || !slices.EqualFunc(got, candidates, func(k Kept, c Candidate) bool { return k.Candidate == c }) {
		t.Errorf("kept %d of %d, %v", len(got), len(candidates), err)
	}
}

func TestLimits(t *testing.T) {
	for candidate, want := range map[Candidate]float64{
		{Origin: sentiment140, Stance: thread.Support}: 0.58, {Origin: sentiment140, Stance: thread.Deny}: 0.65,
		{Origin: squad}: 0.6, {Origin: coqa}: 0.65, {Origin: emergent}: 0.7, {Origin: semEval}: 0.7,
	} {
		got := []float64{
			Options{Limit: 0.7, Tighten: true}.limit(candidate), Options{Limit: 0.7}.limit(candidate),
			Options{Limit: 0.5, Tighten: true}.limit(candidate),
		}
		if !slices.Equal(got, []float64{want, 0.7, 0.5}) {
			t.Errorf("%v: got %v", candidate, got)
		}
	}
	for _, limit := range []float64{0, 1.5, math.NaN()} {
		if _, _, err := Near(t.Context(), nil, nil, Options{Limit: limit}); err == nil {
			t.Errorf("the limit %v was taken", limit)
		}
	}
}

func TestNearStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Near(ctx, []string{"testdata"}, nil, Options{Limit: 0.7}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
