package bulk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/bulk/shard"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// invented returns threads of 1 to 60 posts. Some lack their source.
func invented(count int) (threads []thread.Thread) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		t := thread.Thread{ID: fmt.Sprint("t", i)}
		for j := range 1 + random.IntN(60) {
			t.Posts = append(t.Posts, thread.Post{ID: fmt.Sprint(t.ID, "-", j), Text: fmt.Sprint("invented ", random.Int())})
			if j > 0 {
				t.Posts[j].Parent, t.Posts[0].StandIn = t.Posts[0].ID, i%7 == 0
			}
		}
		threads = append(threads, t)
	}
	return threads
}

// fake calls every post a comment. It fails where before does.
type fake struct {
	before func(thread.Thread) error
	calls  int
	mutex  sync.Mutex
}

func (f *fake) Close() {}

func (f *fake) Predict(_ context.Context, t thread.Thread) (thread.Reading, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.calls++
	reading := thread.Reading{ID: t.ID, Veracity: thread.Unverified}
	for i, post := range t.Posts {
		if !post.StandIn {
			reading.Posts = append(reading.Posts, thread.PostReading{
				ID: post.ID, Parent: post.Parent, Depth: min(i, 1), Text: post.Text,
				Stance: thread.Comment, Probabilities: map[string]float64{thread.Comment: 1},
			})
		}
	}
	if f.before != nil {
		return reading, f.before(t)
	}
	return reading, nil
}

func newJob(dir string, threads []thread.Thread, model *fake) Job {
	return Job{
		Dir: dir, Format: JSONLines, Shard: shard.Shard{Count: 1}, Model: "fake", Log: progress.Log{Out: io.Discard},
		Open: func() (Model, error) { return model, nil },
		Read: func(visit func(thread.Thread) error) error {
			for _, t := range threads {
				if err := visit(t); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func run(t *testing.T, j Job) map[string]string {
	t.Helper()
	if err := j.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return files(j.Dir)
}

func refuse(t *testing.T, j Job, cause string) {
	t.Helper()
	if err := j.Run(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("error %v, want %q", err, cause)
	}
}

func files(dir string) map[string]string {
	contents := map[string]string{}
	for _, entry := range must(os.ReadDir(dir)) {
		contents[entry.Name()] = string(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return contents
}

func lines(contents map[string]string) (all []string) {
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		if strings.HasPrefix(name, "part-") {
			all = slices.AppendSeq(all, strings.Lines(contents[name]))
		}
	}
	return all
}

func TestPartsHoldWhatOneStreamWould(t *testing.T) {
	threads := invented(50)
	threads[3].Posts[0].Text = "=1+1 \"é\"\r\n\u202e\x00"
	var plain, log bytes.Buffer
	for _, t := range threads {
		_ = JSONLines.newWriter(&plain).Write(must(new(fake).Predict(context.Background(), t)))
	}
	j := newJob(filepath.Join(t.TempDir(), "new", "out"), threads, &fake{})
	j.Log = progress.Log{Out: &log, Terminal: true}
	got := run(t, j)
	_, marked := got[successFile]
	if strings.Join(lines(got), "") != plain.String() || got["part-00005.jsonl"] == "" || !marked {
		t.Errorf("the parts differ: %v", slices.Sorted(maps.Keys(got)))
	}
	for _, want := range []string{"threads: 50", " a second, ", "s left", "is complete"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %q in %q", want, &log)
		}
	}
}

func TestAJobStoppedAtAnyThreadGoesOn(t *testing.T) {
	threads := invented(24)
	for _, format := range []Format{JSONLines, CSV, Parquet} {
		j := newJob(t.TempDir(), threads, &fake{})
		j.Format = format
		want := run(t, j)
		model := &fake{}
		j = newJob(t.TempDir(), threads, model)
		j.Format = format
		for _, stop := range threads {
			ctx, cancel := context.WithCancel(t.Context())
			model.before = func(t thread.Thread) error {
				if t.ID == stop.ID {
					cancel()
				}
				return ctx.Err()
			}
			if err := j.Run(ctx); !errors.Is(err, context.Canceled) || rundir.At(j.Dir).Has(successFile) {
				t.Fatalf("%s, at %s: %v", format.ending, stop.ID, err)
			}
			cancel()
		}
		model.before, model.calls = nil, 0
		if got := run(t, j); !maps.Equal(got, want) || model.calls >= len(threads)/2 {
			t.Errorf("%s: %v after %d more threads", format.ending, slices.Sorted(maps.Keys(got)), model.calls)
		}
	}
}

func TestOnlyAMissingOrCutPartIsDoneAgain(t *testing.T) {
	for _, format := range []Format{JSONLines, CSV, Parquet} {
		model := &fake{}
		j := newJob(t.TempDir(), invented(40), model)
		j.Format = format
		want, name := run(t, j), "part-00002."+format.ending
		path, whole := filepath.Join(j.Dir, name), want[name]
		lastLine := strings.LastIndex(whole[:len(whole)-1], "\n") + 1
		for _, kept := range []int{-1, 0, len(whole) / 2, lastLine, len(whole) - 1} {
			if must(0, os.Remove(path)); kept >= 0 {
				must(0, os.WriteFile(path, []byte(whole[:kept]), 0o666))
			}
			model.calls = 0
			if got := run(t, j); !maps.Equal(got, want) || model.calls == 0 || model.calls > 12 {
				t.Errorf("%s with %d bytes: %d threads were read again", name, kept, model.calls)
			}
		}
		j.Open = func() (Model, error) { return nil, errors.New("a finished job needs no model") }
		run(t, j)
	}
}

func TestOnlyPartsHaveContentInAParquetFolder(t *testing.T) {
	j := newJob(t.TempDir(), invented(20), &fake{})
	j.Format = Parquet
	want := run(t, j)
	for name, content := range want {
		if content != "" && !strings.HasSuffix(name, ".parquet") {
			t.Errorf("Polars would refuse %s", name)
		}
	}
	other := newJob(j.Dir, invented(21), &fake{})
	refuse(t, other, "another format (parquet, not jsonl)")
	other.Format = Parquet
	refuse(t, other, "another input")

	// Older folders keep the manifest as JSON there too.
	stored := run(t, newJob(t.TempDir(), invented(20), &fake{}))[manifestFile]
	j.Dir = t.TempDir()
	must(0, os.WriteFile(filepath.Join(j.Dir, manifestFile), []byte(strings.Replace(stored, "jsonl", "parquet", 1)),
		0o666))
	if got := run(t, j); got["part-00001.parquet"] != want["part-00001.parquet"] {
		t.Errorf("the folder holds %v", slices.Sorted(maps.Keys(got)))
	}
}

func TestShardsShareAFolderAndNoThread(t *testing.T) {
	for _, c := range []struct{ threads, shards int }{{60, 3}, {2, 12}} {
		threads, dir := invented(c.threads), t.TempDir()
		want := lines(run(t, newJob(t.TempDir(), threads, &fake{})))
		runShard := func(index int) error {
			j := newJob(dir, threads, &fake{})
			j.Shard = shard.Shard{Index: index, Count: c.shards}
			return j.Run(t.Context())
		}
		var others errgroup.Group
		for index := 1; index < c.shards; index++ {
			others.Go(func() error { return runShard(index) })
		}
		if err := others.Wait(); err != nil || rundir.At(dir).Has(successFile) {
			t.Fatalf("%v without the first shard: error %v, or marked as complete", c, err)
		}
		err, got := runShard(0), lines(files(dir))
		slices.Sort(want)
		if slices.Sort(got); err != nil || !slices.Equal(got, want) || !rundir.At(dir).Has(successFile) {
			t.Errorf("%v: %d threads, error %v", c, len(got), err)
		}
	}
}

func TestAnotherJobIsRefusedAndChangesNothing(t *testing.T) {
	dir := t.TempDir()
	want := run(t, newJob(dir, invented(20), &fake{}))
	edited := invented(20)
	edited[19].Posts[0].Text += "!"
	refuse(t, newJob(dir, edited, &fake{}), "another input")
	refuse(t, newJob(dir, invented(21), &fake{}), "another input")
	for cause, change := range map[string]func(*Job){
		"another model":                       func(j *Job) { j.Model = "other" },
		"another format (jsonl, not csv)":     func(j *Job) { j.Format = CSV },
		"another number of shards (1, not 2)": func(j *Job) { j.Shard.Count = 2 },
		"lies within":                         func(j *Job) { j.Inputs, j.Dir = []string{dir}, filepath.Join(dir, "a", "b") },
		"holds other files":                   func(j *Job) { j.Dir = filepath.Dir(dir) },
		"--out takes a folder":                func(j *Job) { j.Dir = filepath.Join(dir, manifestFile) },
	} {
		j := newJob(dir, nil, &fake{})
		j.Read = func(func(thread.Thread) error) error { return errors.New("refused only after the reading") }
		change(&j)
		refuse(t, j, cause)
	}
	if !maps.Equal(files(dir), want) {
		t.Error("the folder has changed")
	}
}

func TestAFailedStartLeavesTheFolderFree(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	j := newJob(dir, nil, &fake{})
	j.Read = func(func(thread.Thread) error) error { return errors.New("line 3: broken") }
	refuse(t, j, "line 3: broken")
	j = newJob(dir, invented(3), &fake{})
	j.Model, j.Open = "misspelt", func() (Model, error) { return nil, errors.New("no such run") }
	refuse(t, j, "no such run")
	if _, err := os.Stat(dir); err == nil {
		t.Errorf("the folder holds %v", files(dir))
	}
}

func TestAShardHasOneProcess(t *testing.T) {
	threads, dir := invented(1), t.TempDir()
	var second error
	run(t, newJob(dir, threads, &fake{before: func(thread.Thread) error {
		second = newJob(dir, threads, &fake{}).Run(t.Context())
		return nil
	}}))
	if !errors.Is(second, rundir.ErrBusy) {
		t.Errorf("error %v", second)
	}
}

// asWorker makes the test below the process to kill, and names its folder.
const asWorker = "HEARSAY_TEST_BULK_FOLDER"

func TestAKilledJobEndsWithTheSameFiles(t *testing.T) {
	threads := invented(150)
	if dir := os.Getenv(asWorker); dir != "" {
		run(t, newJob(dir, threads, &fake{before: func(thread.Thread) error {
			fmt.Println()
			time.Sleep(2 * time.Millisecond)
			return nil
		}}))
		return
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	for range 6 {
		worker := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
		worker.Env = append(os.Environ(), asWorker+"="+dir)
		said := must(worker.StdoutPipe())
		if err := worker.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = io.ReadFull(said, make([]byte, 1+random.IntN(20))) // a line a thread
		_ = worker.Process.Kill()
		_ = worker.Wait()
	}
	model := &fake{}
	got, want := run(t, newJob(dir, threads, model)), run(t, newJob(t.TempDir(), threads, &fake{}))
	if !maps.Equal(got, want) || model.calls == len(threads) {
		t.Errorf("after %d more threads the folder holds %v", model.calls, slices.Sorted(maps.Keys(got)))
	}
}

func TestAModelCountsByItsContent(t *testing.T) {
	runOf := func(weights string) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "weights"), []byte(weights), 0o666); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	of := func(embedded string, chosen ...string) string {
		return must(Fingerprint(model.Catalog{model.Shipped: rundir.At(runOf(embedded))}, chosen))
	}
	distinct := []string{of("a"), of("b"), of("a", runOf("c")), of("a", runOf("d")), of("a", "multilingual")}
	if len(slices.Compact(slices.Sorted(slices.Values(distinct)))) != len(distinct) || of("a", runOf("c")) != distinct[2] {
		t.Errorf("fingerprints %v", distinct)
	}
}
