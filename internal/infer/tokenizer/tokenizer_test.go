package tokenizer

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	json "github.com/go-json-experiment/json/v1"
	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

var tinyNames = []string{"bytes", "bytes-prefix", "uncased", "cased", "characters", "unigram", "unigram-newer", "added"}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func tiny(t testing.TB, name string) *Tokenizer {
	t.Helper()
	tokenizer, err := Load(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// Several goroutines share each tokenizer, so words come both fresh and from the cache.
func TestIDsEqualTheReference(t *testing.T) {
	var expected struct {
		Texts []string
		IDs   map[string][][]int
	}
	if err := json.Unmarshal(fixture(t, "expected"), &expected); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, name := range tinyNames {
		tokenizer := tiny(t, name)
		for range 3 {
			group.Go(func() {
				for i, text := range expected.Texts {
					got := tokenizer.Encode(text)
					if want := expected.IDs[name][i]; !slices.Equal(got, want) {
						t.Errorf("%s, %q:\n got %v\nwant %v", name, text, got, want)
					}
					clear(got) // a caller's edits must not reach the cache
				}
			})
		}
	}
	group.Wait()
}

func TestSpecialTokensHaveIDsThatNoTextReaches(t *testing.T) {
	for name, special := range map[string]string{"bytes": "</s>", "cased": "[SEP]", "unigram": "</s>"} {
		tokenizer := tiny(t, name)
		id, found := tokenizer.ID(special)
		if !found || tokenizer.Token(id) != special {
			t.Errorf("%s: no id for %s", name, special)
		}
		if slices.Contains(tokenizer.Encode("the "+special+special), id) {
			t.Errorf("%s: a literal %s became the special token", name, special)
		}
	}
}

func TestVocabularyBounds(t *testing.T) {
	tokenizer := tiny(t, "bytes")
	size := tokenizer.Size()
	if size != 340 || tokenizer.Token(size-1) == "" || tokenizer.Token(size) != "" || tokenizer.Token(-1) != "" {
		t.Errorf("size %d, last token %q", size, tokenizer.Token(size-1))
	}
	if _, found := tokenizer.ID("no such token"); found {
		t.Error("found a token that is not there")
	}
}

func TestDecode(t *testing.T) {
	for name, want := range map[string]string{
		"bytes": "The otters, closed?", "cased": "The otters , closed ?",
		"uncased": "the otters , closed ?", "characters": "the otters , closed ?", "unigram": "The otters, closed?",
	} {
		tokenizer := tiny(t, name)
		if got := tokenizer.Decode(append(tokenizer.Encode("The otters, closed?"), -1, 9999)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWordsEqualThePattern(t *testing.T) {
	pattern := regexp2.MustCompile(`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("   \n\t\u00a0''stlreSé橋1½.!😀\u0301")), 20, 200, -1).Draw(t, "text")
		var want []string
		for match, _ := pattern.FindStringMatch(text); match != nil; match, _ = pattern.FindNextMatch(match) {
			want = append(want, match.String())
		}
		if got := slices.Collect(byteLevelWords(text, false)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// mergePlainly looks through the whole word for each merge.
func mergePlainly(b *bpe, ids []int) []int {
	for {
		at, best := none, merge{}
		for i := 0; i+1 < len(ids); i++ {
			if m, found := b.merges[[2]int32{int32(ids[i]), int32(ids[i+1])}]; found && (at == none || m.rank < best.rank) {
				at, best = i, m
			}
		}
		if at == none {
			return ids
		}
		ids = slices.Replace(ids, at, at+2, int(best.id))
	}
}

func TestQueuedMergingEqualsPlainMerging(t *testing.T) {
	b := tiny(t, "characters").model.(*bpe)
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`(a|aa|th|e|er|s|o|bridge|clo|ß){1,40}`).Draw(t, "word")
		if got, want := b.encode(word), mergePlainly(b, b.characters(word)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// Quadratic work on these would outlast the test's time limit.
func TestLongWords(t *testing.T) {
	for _, name := range []string{"bytes", "uncased", "characters", "unigram"} {
		tokenizer := tiny(t, name)
		text := strings.Repeat("a", 200_000) + strings.Repeat(" ", 200_000) + strings.Repeat(".", 200_000)
		if got := tokenizer.Decode(tokenizer.Encode(text)); strings.Count(got, ".") != 200_000 {
			t.Errorf("%s: the full stops did not come back", name)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	tokenizer := tiny(t, "bytes")
	if tokenizer.Encode(strings.Repeat("a", longestCachedWord+1)); tokenizer.cache.Len() != 0 {
		t.Error("a long word was cached")
	}
	for i := range cachedWords + 10 {
		tokenizer.Encode(strconv.Itoa(i))
	}
	if tokenizer.cache.Len() != cachedWords {
		t.Errorf("the cache holds %d words", tokenizer.cache.Len())
	}
}

func TestRefusedFiles(t *testing.T) {
	for _, c := range []struct{ name, old, replacement, want string }{
		{"bytes", `"model": {`, `"model": {{`, "not a valid tokenizer.json"},
		{"bytes", `"model"`, `"other"`, "no model.vocab"},
		{"bytes", `"vocab": {`, `"vocab": {"far": 999999999999, `, "ids outside"},
		{"bytes", `"normalizer": null`, `"normalizer": {"type": "Nmt"}`, `normalizer "Nmt"`},
		{"bytes", `"ByteLevel"`, `"Metaspace"`, `pre-tokenizer "Metaspace"`},
		{"bytes", `"use_regex": true`, `"use_regex": false`, "use_regex"},
		{"added", `"  ", "single_word": false`, `"  ", "single_word": true`, `added token "  "`},
		{"unigram", `"byte_fallback": false`, `"byte_fallback": true`, "byte_fallback"},
		{"unigram", `"always"`, `"never"`, "Metaspace"},
		{"unigram", `"vocab": [`, `"vocab": [["a"], `, "not [token, score]"},
		{"unigram", `"precompiled_charsmap": "`, `"precompiled_charsmap": "////`, "cut short"},
		{"unigram-newer", `" {2,}"`, `"x+"`, `pattern "x+"`},
		{"bytes", `"id": 0`, `"id": 7`, "two ids"},
		{"bytes", `"byte_fallback": false`, `"byte_fallback": true`, "byte_fallback"},
		{"bytes", `"merges": [`, `"merges": ["zz zz", `, "merge 1"},
		{"bytes", `"merges": [`, `"merges": [3, `, "list of pairs"},
		{"cased", `"WordPiece"`, `"WordLevel"`, `model "WordLevel"`},
		{"cased", `"unk_token": "[UNK]"`, `"unk_token": "[NONE]"`, "unk_token"},
	} {
		path := filepath.Join(t.TempDir(), "tokenizer.json")
		spoilt := strings.Replace(string(fixture(t, c.name)), c.old, c.replacement, 1)
		if err := os.WriteFile(path, []byte(spoilt), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load(path)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s: got %v, want the path and %q", c.replacement, err, c.want)
		}
	}
}

func FuzzByteLevelRoundTrip(f *testing.F) {
	tokenizer := tiny(f, "bytes")
	f.Add("It's  the\n café 😀 <s>\x00")
	f.Add("\xff\xc3 ")
	f.Fuzz(func(t *testing.T, text string) {
		if got := tokenizer.Decode(tokenizer.Encode(text)); got != strings.ToValidUTF8(text, "\uFFFD") {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}

func FuzzLoadAndEncode(f *testing.F) {
	for _, name := range tinyNames {
		f.Add(fixture(f, name), "The café, 橋 aaa")
	}
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		tokenizer, err := parse(data)
		if err != nil {
			return
		}
		ids := tokenizer.Encode(text)
		outside := func(id int) bool { return id < 0 || id >= tokenizer.Size() }
		if slices.ContainsFunc(ids, outside) || !utf8.ValidString(tokenizer.Decode(ids)) {
			t.Fatalf("%q gave the ids %v of %d", text, ids, tokenizer.Size())
		}
	})
}
