package expand

import (
	"flag"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

// plainNearest is the filter as the paper states it: the library over all pairs.
func plainNearest(posts []original, text string, limit float64) (id string, distance float64) {
	for _, post := range posts {
		longer := max(utf8.RuneCountInString(text), utf8.RuneCountInString(post.text))
		if d := float64(levenshtein.ComputeDistance(text, post.text)) / float64(longer); d < limit {
			id, distance, limit = post.id, d, d
		}
	}
	return id, distance
}

func checkAgainstPlain(t rapid.TB, s *searcher, texts []string, text string, limit float64) {
	var posts []original
	for i, post := range slices.DeleteFunc(texts, func(post string) bool { return post == "" }) {
		posts = append(posts, original{id: strconv.Itoa(i), text: post})
	}
	id := ""
	got, found := s.nearest(newIndex(posts), text, limit)
	if found {
		id = got.post.id
	}
	if wantID, want := plainNearest(posts, text, limit); id != wantID || got.distance != want {
		t.Fatalf("got post %q at %v, want %q at %v", id, got.distance, wantID, want)
	}
}

// textOver draws texts whose lengths lie around the edges of strips.
func textOver(alphabet string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		length := max(0, stripRows*rapid.IntRange(0, 3).Draw(t, "strips")+rapid.IntRange(-20, 20).Draw(t, "more"))
		return rapid.StringOfN(rapid.RuneFrom([]rune(alphabet)), length, length, -1).Draw(t, "text")
	})
}

func TestNearestEqualsAllPairs(t *testing.T) {
	var s searcher
	rapid.Check(t, func(t *rapid.T) {
		// In the last alphabet, a, á and š fold to one symbol.
		texts := textOver(rapid.SampledFrom([]string{"a", "ab", "abcdefghij ", "aášb😀"}).Draw(t, "alphabet"))
		limit := rapid.SampledFrom([]float64{0.25, 0.5, 0.58, 0.7, 1}).Draw(t, "limit")
		checkAgainstPlain(t, &s, rapid.SliceOfN(texts, 0, 20).Draw(t, "posts"), texts.Draw(t, "candidate"), limit)
	})
}

// A bound that is too low would pass the test above, and only cost time.
func TestBoundsAreExactForASCII(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := textOver("abc ")
		post, text := "a"+texts.Draw(t, "post"), texts.Draw(t, "candidate")
		var s searcher
		if got, _ := s.nearest(newIndex([]original{{text: post}}), text, 2); len(s.bounds) != 1 || s.bounds[0] != got {
			t.Fatalf("the bounds are %v, and the match is %v", s.bounds, got)
		}
	})
}

func TestSweepEqualsThePortableOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var posts []original
		for _, text := range rapid.SliceOfN(textOver("abcd"), lanes-1, lanes-1).Draw(t, "posts") {
			posts = append(posts, original{text: text})
		}
		text := []byte(textOver("abcd").Draw(t, "text"))
		edge := make([]step, len(text))
		portableEdge := slices.Clone(edge)
		for _, s := range newIndex(append(posts, original{text: "a"}))[0].strips {
			var last, portableLast column
			sweep(&s, text, edge, edge, &last)
			sweepPortable(&s, text, portableEdge, portableEdge, &portableLast)
			if last != portableLast || !slices.Equal(edge, portableEdge) {
				t.Fatal("the two sweeps differ")
			}
		}
	})
}

func FuzzNearest(f *testing.F) {
	f.Add("is it true", "is that true?", "caf\xe9 á", 0.7)
	f.Fuzz(func(t *testing.T, text, first, second string, limit float64) {
		checkAgainstPlain(t, &searcher{}, []string{first, second}, text, limit)
	})
}
