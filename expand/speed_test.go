//go:build unix

package expand

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"hearsay/corpus"
	"hearsay/internal/testenv"
	"hearsay/preprocess"
	"hearsay/thread"
)

// userTime is the processor time that work takes, which other programs hardly change.
func userTime(b *testing.B, work func()) float64 {
	now := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano())
	}
	start := now()
	work()
	return (now() - start).Seconds()
}

// BenchmarkFilter sets the search against the library over all pairs, on the
// real data. The plain side runs on an even sample, where it also checks the
// search, and its time is scaled up. Both sides get normalised texts.
func BenchmarkFilter(b *testing.B) {
	var candidates []Candidate
	if _, err := Read(
		b.Context(), []string{testenv.Shared(b, "data/external.tar.xz")}, gathering(&candidates),
	); err != nil {
		b.Fatal(err)
	}
	for i := range candidates {
		candidates[i].Text = preprocess.Paper(candidates[i].Text)
	}
	read, err := corpus.Read(b.Context(), testenv.Shared(b, "data/rumoureval2019.tar.bz2"))
	if err != nil {
		b.Fatal(err)
	}
	train := slices.DeleteFunc(read.Threads, func(t thread.Thread) bool { return t.Split != thread.Train })
	b.Run("same-class", func(b *testing.B) {
		compare(b, candidates, train, Options{SameClass: true, Limit: 0.7, Tighten: true}, 100)
	})
	b.Run("all-posts", func(b *testing.B) { compare(b, candidates, train, Options{Limit: 0.7}, 500) })
}

func compare(b *testing.B, candidates []Candidate, train []thread.Thread, options Options, every int) {
	posts := originals(train, options)
	matches := make([]match, len(candidates))
	var fast, plain float64
	for b.Loop() {
		fast += userTime(b, func() {
			indexes := newIndexes(posts)
			var s searcher
			for i, candidate := range candidates {
				matches[i], _ = s.nearest(indexes[options.class(candidate.Stance)], candidate.Text, options.limit(candidate))
			}
		})
		sampled := 0
		seconds := userTime(b, func() {
			for i := 0; i < len(candidates); i += every {
				id, distance := plainNearest(
					posts[options.class(candidates[i].Stance)], candidates[i].Text, options.limit(candidates[i]),
				)
				if got := matches[i]; got.distance != distance || (got.post == nil) != (id == "") {
					b.Fatalf("candidate %d: got %v, want post %q at %v", i, got, id, distance)
				}
				sampled++
			}
		})
		plain += seconds * float64(len(candidates)) / float64(sampled)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fast/float64(b.N), "search-s")
	b.ReportMetric(plain/float64(b.N), "all-pairs-s")
	b.ReportMetric(plain/fast, "times-faster")
}
