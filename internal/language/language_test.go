package language

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/testenv"
	"hearsay/thread"
)

var allCorpora = flag.Bool("all", false, "read PHEME and Twitter15/16 too, which takes half a minute")

func threadOf(texts ...string) (t thread.Thread) {
	for _, text := range texts {
		t.Posts = append(t.Posts, thread.Post{Text: text})
	}
	return t
}

func TestInventedThreads(t *testing.T) {
	content, err := os.ReadFile("testdata/threads.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		if got := Of(threadOf(cells[1:]...)); !slices.Contains(strings.Split(cells[0], "|"), got) {
			t.Errorf("%q: got %s, want %s", cells[1], got, cells[0])
		}
	}
}

// wrongShare reads a corpus with each thread cut to so many posts, and gives the share not in the language wanted.
func wrongShare(t *testing.T, threads []thread.Thread, posts int, want string) float64 {
	t.Helper()
	wrong := 0
	for _, one := range threads {
		one.Posts = one.Posts[:min(posts, len(one.Posts))]
		if Of(one) != want {
			wrong++
		}
	}
	t.Logf("cut to %d posts, %d of %d are not called %s", posts, wrong, len(threads), want)
	return float64(wrong) / float64(len(threads))
}

func read(t *testing.T, patterns ...string) (threads []thread.Thread) {
	t.Helper()
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			read, err := corpus.Read(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			threads = append(threads, read.Threads...)
		}
	}
	if len(threads) == 0 {
		t.Fatalf("no threads in %v", patterns)
	}
	return threads
}

const whole = 1 << 20

func TestWrittenEnglishIsNeverForeign(t *testing.T) {
	threads := read(t, "../../data/written/*.jsonl", "../../data/checks.jsonl")
	for _, posts := range []int{1, 2, whole} {
		if wrongShare(t, threads, posts, English) > 0 {
			t.Fail()
		}
	}
}

func TestRealEnglishIsHardlyEverForeign(t *testing.T) {
	threads := read(t, testenv.Shared(t, "data/rumoureval2019.tar.bz2"))
	if *allCorpora {
		threads = append(threads, read(t, testenv.Shared(t, "data/pheme-rnr-dataset.tar.xz"),
			testenv.Shared(t, "data/twitter15-16.tar.xz"))...)
	}
	for _, posts := range []int{1, 3, whole} {
		if wrongShare(t, threads, posts, English) > 0.005 {
			t.Fail()
		}
	}
}

func TestCheckedLanguagesAreNamed(t *testing.T) {
	names := map[string]string{
		"ar": "Arabic", "zh": "Chinese", "fr": "French", "de": "German", "hi": "Hindi", "id": "Indonesian",
		"it": "Italian", "pt": "Portuguese", "ru": "Russian", "es": "Spanish",
	}
	files, _ := filepath.Glob("../../data/multilingual/*.jsonl")
	if len(files) == 0 {
		t.Fatal("there are no multilingual threads")
	}
	for _, file := range files {
		code := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		t.Run(code, func(t *testing.T) {
			name, threads := names[code], read(t, "../../data/multilingual*/"+code+".jsonl")
			if wrongShare(t, threads, whole, name) > 0.03 || wrongShare(t, threads, 3, name) > 0.1 {
				t.Fail()
			}
		})
	}
}

func FuzzTheAnswerRepeats(f *testing.F) {
	f.Add("Se cayó el puente", "橋 \xff #x ಠ")
	f.Fuzz(func(t *testing.T, source, reply string) {
		if first, second := Of(threadOf(source, reply)), Of(threadOf(source, reply)); first == "" || first != second {
			t.Fatalf("got %q, then %q", first, second)
		}
	})
}
