package dataset

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearsay/corpus"
	"hearsay/internal/format"
	"hearsay/internal/testenv"
	"hearsay/thread"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func countLabels(threads []thread.Thread) map[string]int {
	counts := map[string]int{}
	for _, t := range threads {
		counts[t.Label]++
	}
	return counts
}

func drawThreads(t *rapid.T) []thread.Thread {
	threads := make([]thread.Thread, rapid.IntRange(5, 60).Draw(t, "threads"))
	for i := range threads {
		threads[i] = thread.Thread{ID: strconv.Itoa(i), Label: rapid.SampledFrom(format.Labels).Draw(t, "label")}
		if threads[i].Event = threads[i].ID; i >= 5 {
			threads[i].Event = rapid.StringMatching([]string{`[a-f]?`, `[a-f]`}[i%2]).Draw(t, "event")
		}
	}
	return threads
}

func spread(sizes []int) int { return slices.Max(sizes) - slices.Min(sizes) }

func TestRandomFoldsAreStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads, k, seed := drawThreads(t), rapid.IntRange(2, 5).Draw(t, "k"), rapid.Uint64().Draw(t, "seed")
		folds := must(Folds(threads, "random", k, seed))
		sizes := map[string][]int{}
		for i, fold := range folds {
			for _, group := range []string{"all", threads[i].Label} {
				if sizes[group] == nil {
					sizes[group] = make([]int, k)
				}
				sizes[group][fold]++
			}
		}
		for group, counts := range sizes {
			if spread(counts) > 1 {
				t.Fatalf("%s: %v", group, counts)
			}
		}
		if !slices.Equal(folds, must(Folds(threads, "random", k, seed))) {
			t.Fatal("the same seed gave other folds")
		}
	})
}

func TestEventFoldsKeepEventsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads, k := drawThreads(t), rapid.IntRange(2, 5).Draw(t, "k")
		foldOf, eventSizes, sizes, largest := map[string]int{}, map[string]int{}, make([]int, k), 1
		for i, fold := range must(Folds(threads, "event", k, rapid.Uint64().Draw(t, "seed"))) {
			sizes[fold]++
			if event := threads[i].Event; event != "" {
				if earlier, seen := foldOf[event]; seen && earlier != fold {
					t.Fatalf("%s is in two folds", event)
				}
				foldOf[event] = fold
				eventSizes[event]++
				largest = max(largest, eventSizes[event])
			}
		}
		if slices.Min(sizes) == 0 || spread(sizes) > largest {
			t.Fatalf("sizes %v", sizes)
		}
	})
}

func TestHoldOutIsStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads := drawThreads(t)
		share := rapid.Float64Range(0.01, 0.99).Draw(t, "share")
		rest, held := HoldOut(threads, share, rapid.Uint64().Draw(t, "seed"))
		if len(rest) == 0 || len(held) == 0 || len(rest)+len(held) != len(threads) ||
			math.Abs(float64(len(held))-share*float64(len(threads))) > 1 {
			t.Fatalf("%d and %d", len(rest), len(held))
		}
		heldLabels := countLabels(held)
		for label, n := range countLabels(threads) {
			if math.Abs(float64(heldLabels[label])-float64(n*len(held))/float64(len(threads))) > 1.5 {
				t.Fatalf("%s: %d of %d", label, heldLabels[label], n)
			}
		}
	})
}

func TestFoldsFromAFileAndMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	threads := []thread.Thread{{ID: "a", Event: "storm"}, {ID: "b", Event: "Storm"}, {ID: "c", Event: "zoo"}}
	read := func(table string) ([]int, error) {
		must(0, os.WriteFile("folds", []byte(table), 0o644))
		return Folds(threads, "folds", 5, 0)
	}
	for _, table := range []string{
		"\ufeffID;Fold\r\na;3\r\n\r\nb;1\r\nc;2\r\nunused;4\r\n",
		"Folds\nfold,id\n2.0,a\n0.0,b\n1.0,c\n", "a\t2\rb\t0\rc\t1\r",
		"id;part\na;2\nb;0\nc;1\n",
	} {
		if got := must(read(table)); !slices.Equal(got, []int{2, 0, 1}) {
			t.Errorf("%q: %v", table, got)
		}
	}
	for table, want := range map[string]string{
		"a\t1\nb\t2\n": `thread "c" has no fold`, "id\tfold\na\tone\n": "line 2", "a,1\na,2\n": "two folds",
	} {
		_, err := read(table)
		wantError(t, err, want)
	}
	for spec, want := range map[string]string{
		"evnt": "event, random or a file", "event": "4 folds of 2 events", "random": "4 folds of 3 threads",
	} {
		_, err := Folds(threads, spec, 4, 0)
		wantError(t, err, want)
	}
}

func TestTheShippedFoldsDivideRumourEval(t *testing.T) {
	all := must(corpus.Read(t.Context(), testenv.Shared(t, "data/rumoureval2019.tar.bz2"))).Threads
	labelled := slices.DeleteFunc(all, func(t thread.Thread) bool { return t.Split == thread.Test })
	if last := slices.Max(must(Folds(labelled, ShippedFolds, 0, 0))); last != 2 {
		t.Errorf("the last fold is %d", last)
	}
}

func TestFoldsByEventNeedEvents(t *testing.T) {
	threads := []thread.Thread{{ID: "a"}, {ID: "b"}, {ID: "c"}}
	for _, want := range []string{"3 of 3 threads have no event", "2 of 3 threads have no event"} {
		_, err := Folds(threads, "event", 2, 0)
		wantError(t, err, want, "column or field event", "Twitter16_label_All.txt", "--folds random")
		threads[0].Event = "storm"
	}
}
