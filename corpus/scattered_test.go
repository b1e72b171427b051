package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hearsay/thread"
)

// inventedDump writes submissions and comments in two files. Each comment joins a thread at random.
func inventedDump(tb testing.TB, threads, comments int) (submissionFile, commentFile string) {
	dir, random := tb.TempDir(), rand.New(rand.NewPCG(1, 2))
	write := func(name string, count int, line func(i int) string) string {
		file, err := os.Create(filepath.Join(dir, name))
		out := bufio.NewWriter(file)
		for i := range count {
			fmt.Fprintln(out, line(i))
		}
		if err := errors.Join(err, out.Flush(), file.Close()); err != nil {
			tb.Fatal(err)
		}
		return file.Name()
	}
	latest := make([]string, threads)
	return write("RS.jsonl", threads*9/10, func(i int) string {
			return fmt.Sprintf(`{"id":"s%d","title":"Invented &amp; %[1]d","selftext":"","url":"https://example.com/%[1]d",`+
				`"num_comments":%d,"created_utc":1700000000}`, i, random.IntN(40))
		}), write("RC.jsonl", comments, func(i int) string {
			t := random.IntN(threads)
			parent := "t3_s" + strconv.Itoa(t)
			if latest[t] != "" && random.IntN(2) == 0 {
				parent = latest[t]
			}
			latest[t] = "t1_c" + strconv.Itoa(i)
			return fmt.Sprintf(`{"id":"c%d","link_id":"t3_s%d","parent_id":%q,"body":%q,"author":"user%d","score":%d,`+
				`"edited":false,"subreddit":"invented","created_utc":%d}`,
				i, t, parent, strings.Repeat("an invented é ", 1+random.IntN(28)), i%997, i%3, 1700000000+i)
		})
}

// streamHolding is Stream with room in memory for so many posts of dumps.
func streamHolding(t *testing.T, o Options, room int, paths ...string) (*Corpus, error) {
	in := o.newInput(t.Context())
	var threads []thread.Thread
	in.StreamTo(func(t thread.Thread) error { threads = append(threads, t); return nil }, room)
	c, err := readPaths(in, paths)
	if err == nil {
		c.Threads = threads
	}
	return c, err
}

func TestADumpGroupedOnDiskIsAsInMemory(t *testing.T) {
	submissions, comments := inventedDump(t, 40, 500)
	extra := filepath.Join(t.TempDir(), "extra.jsonl")
	err := os.WriteFile(extra, []byte(`{"id":"own","posts":[{"id":"1","text":"An invented thread"}]}
{"id":"c7","link_id":"t3_s39","parent_id":"t3_s39","body":"first"}
{"id":"c7","link_id":"t3_s39","parent_id":"t3_s39","body":"again"}
{"id":"","link_id":"t3_s1","parent_id":"t3_s1","body":"no id"}
{"id":"x1","parent_id":"t1_c499","body":"names no thread"}
{"id":"x2","parent_id":"t1_x1","body":"nor does this"}
`), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	options := Options{SkipBad: true}
	for _, paths := range [][]string{{submissions, comments}, {comments, submissions}, {submissions, extra, comments}} {
		want, err := options.Read(t.Context(), paths...)
		if err != nil {
			t.Fatal(err)
		}
		slices.Sort(want.Warnings) // those on threads come later from disk
		for _, room := range []int{0, 30, 300, 530} {
			got, err := streamHolding(t, options, room, paths...)
			if err != nil {
				t.Fatal(err)
			}
			if slices.Sort(got.Warnings); !reflect.DeepEqual(got, want) {
				t.Errorf("%d files, with room for %d: another result", len(paths), room)
			}
		}
	}
}
