//go:build unix

package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			submissions, comments := inventedDump(b, count/20, count)
			measureStream(b, count, submissions, comments)
		})
	}
}

// BenchmarkTable has threads of 20 posts, under names that are not ours.
func BenchmarkTable(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			file, random := must(os.Create(filepath.Join(b.TempDir(), "in.csv"))), rand.New(rand.NewPCG(1, 2))
			out, id := bufio.NewWriter(file), func(row int) string { return fmt.Sprint(1.8e18 + int64(row)*7919) }
			fmt.Fprintln(out, "conversation_id,tweet_id,reply_to,body,username,created_at,like_count")
			for row := range count {
				source, parent := row-row%20, ""
				if row > source {
					parent = id(source + random.IntN(row-source))
				}
				fmt.Fprintf(out, "%s,%s,%s,%s%d,user_%d,2024-10-27T09:%02d:00Z,%d\n", id(source), id(row), parent,
					strings.Repeat("an invented ", 1+random.IntN(12)), row, random.IntN(count/3), row%60, random.IntN(30))
			}
			must(0, errors.Join(out.Flush(), file.Close()))
			measureStream(b, count-count/20, file.Name())
		})
	}
}

// measureStream reports the peak of the whole process, so a benchmark must run by itself.
func measureStream(b *testing.B, want int, paths ...string) {
	before := usage(b)
	for b.Loop() {
		replies := 0
		_, err := Stream(b.Context(), paths, func(t thread.Thread) error {
			replies += len(t.Posts) - 1
			return nil
		})
		if err != nil || replies != want {
			b.Fatal(replies, err)
		}
	}
	after := usage(b)
	b.ReportMetric(float64(after.Utime.Nano()-before.Utime.Nano())/1e9/float64(b.N), "user-s/op")
	b.ReportMetric(float64(after.Maxrss>>10), "peak-MiB")
}

func usage(b *testing.B) (used syscall.Rusage) {
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return used
}
