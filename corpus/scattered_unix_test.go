//go:build unix

package corpus

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"hearsay/thread"
)

func TestAFailingDiskIsNoBadRecord(t *testing.T) {
	_, comments := inventedDump(t, 100, 18_000)
	t.Setenv("TMPDIR", os.DevNull)
	_, err := streamHolding(t, Options{SkipBad: true}, 1, comments)
	if err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("error %v", err)
	}
}

func BenchmarkScatteredDump(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000, 10_000_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			submissions, comments := inventedDump(b, count/20, count)
			before := usage(b)
			for b.Loop() {
				replies := 0
				_, err := Stream(b.Context(), []string{submissions, comments}, func(t thread.Thread) error {
					replies += len(t.Posts) - 1
					return nil
				})
				if err != nil || replies != count {
					b.Fatal(replies, err)
				}
			}
			after := usage(b)
			b.ReportMetric(float64(after.Utime.Nano()-before.Utime.Nano())/1e9/float64(b.N), "user-s/op")
			b.ReportMetric(float64(after.Maxrss>>10), "peak-MiB")
		})
	}
}

func usage(b *testing.B) (used syscall.Rusage) {
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return used
}
