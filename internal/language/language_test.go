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

var (
	allCorpora = flag.Bool("all", false, "read PHEME and Twitter15/16 too, which takes half a minute")
	update     = flag.Bool("update", false, "write words.txt anew from the written threads")
)

// codes name the files of the languages of Checked.
var codes = []string{"ar", "zh", "fr", "de", "hi", "id", "it", "pt", "ru", "es"}

// The written threads are more polite than real ones.
const (
	slang     = "shit fuck fucking fucked damn bitch ass crap bullshit wtf omg lmao lmfao smh stfu idiots moron racist"
	moreSlang = "holy religion super awesome yall gonna wanna gotta aint ppl pls thx tho idk imo tbh ngl ikr bruh rip"
)

// listOf returns the words that threads have in lower case, less the long ones of another list.
func listOf(threads []thread.Thread, leaveOut []string) (list []string) {
	for _, one := range threads {
		for _, post := range one.Posts {
			for _, word := range wordsOf(post.Text) {
				_, left := slices.BinarySearch(leaveOut, word)
				if strings.Contains(apostrophes.Replace(post.Text), word) && (!left || len(word) < 4) {
					list = append(list, word)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

func TestThereIsAListForEachLanguage(t *testing.T) {
	if *update {
		lists = func() map[string]uint16 { return nil }
		english := listOf(append(read(t, "../../data/written/*.jsonl"), threadOf(slang, moreSlang)), nil)
		wordsText = strings.Join(english, " ") + "\n"
		for _, code := range codes { // whose threads have some English in them
			wordsText += strings.Join(listOf(read(t, "../../data/multilingual/"+code+".jsonl"), english), " ") + "\n"
		}
		if err := os.WriteFile("words.txt", []byte(wordsText), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if lines := strings.Count(wordsText, "\n"); lines != 1+len(Checked) {
		t.Errorf("words.txt has %d lines", lines)
	}
}

func TestForeignRepliesInAnEnglishThread(t *testing.T) {
	one := threadOf("The bridge has collapsed in the storm, and there are cars in the river",
		"Falso, estoy allí.", "oh my god", "Mentira, la foto es vieja.", "Das stimmt nicht.", "R.I.P.", "这是假的",
		"Dat klopt niet, ik sta er nu naast en de brug staat er gewoon nog.", "lmaooo bruhh", "Florentino Pérez knew")
	if got, want := ForeignReplies(one), []int{1, 3, 4, 6, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRealEnglishRepliesAreSeldomForeign(t *testing.T) {
	var foreign, all int
	for _, one := range read(t, testenv.Shared(t, "data/rumoureval2019.tar.bz2")) {
		for _, place := range ForeignReplies(one) {
			t.Log(one.Posts[place].Text)
		}
		foreign, all = foreign+len(ForeignReplies(one)), all+len(one.Posts)
	}
	if foreign*200 > all { // a few are French or Portuguese
		t.Errorf("%d of %d posts are called foreign", foreign, all)
	}
}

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
	for i, code := range codes {
		t.Run(code, func(t *testing.T) {
			name, threads := Checked[i], read(t, "../../data/multilingual*/"+code+".jsonl")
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
