// Package bulk predicts a large input into a folder of numbered parts.
//
// Which threads make a part follows from the input alone, and a part appears whole
// or not at all. So the parts that exist, and are still whole, are all the state that a stopped job needs.
package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"hearsay/internal/atomicfile"
	"hearsay/internal/bulk/shard"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/progress"
	"hearsay/thread"
)

// Model reads threads, several at once.
type Model interface {
	Predict(context.Context, thread.Thread) (thread.Reading, error)
	Close()
}

// Job is one process's share of the work.
type Job struct {
	Dir    string
	Format Format
	Shard  shard.Shard
	// Inputs are the paths that Read and Open read.
	Inputs []string
	// Read hands over all threads, of every shard, and in the same order each time.
	Read func(visit func(thread.Thread) error) error
	// Open is called at most once, and not for a finished job.
	Open func() (Model, error)
	// Model is the Fingerprint of what Open gives.
	Model string
	Log   progress.Log
}

// Run writes those of the shard's parts that the folder lacks.
func (j Job) Run(ctx context.Context) error {
	dir := folder{j.Dir, j.Format, manifest{Layout: layout, Format: j.Format.ending, Model: j.Model,
		Shards: j.Shard.Count}}
	if err := errors.Join(dir.checkApart(j.Inputs), dir.check()); err != nil { // before the reading, which may be long
		return err
	}
	j.Log.Notef("reading the input")
	spooling, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	threads, err := newSpool(spooling, j.Shard, j.Read)
	if err != nil {
		return err
	}
	dir.plan(threads)
	w := &worker{Job: j, threads: threads, meter: j.Log.Meter("posts")}
	defer w.close()
	if dir.isNew() { // a model that cannot be opened must not get the folder
		if err := w.open(); err != nil {
			return err
		}
	}
	unlock, err := dir.claim(j.Shard.Index)
	if err != nil {
		return err
	}
	defer unlock()

	parts := dir.parts(j.Shard.Index, threads.sizes[j.Shard.Index])
	for _, p := range parts {
		if w.total += p.posts; p.done {
			w.kept, w.done = w.kept+1, w.done+p.posts
		}
	}
	j.Log.Notef("threads: %d; posts: %d; parts: %d, of which %d are done",
		len(threads.sizes[j.Shard.Index]), w.total, len(parts), w.kept)
	if w.kept < len(parts) {
		if err := dir.unfinish(); err != nil {
			return err
		}
		if err := w.writeAll(ctx, parts); err != nil {
			return fmt.Errorf("%w; %d of %d parts are kept, and the same command goes on from there", err, w.kept, len(parts))
		}
	}
	missing, err := dir.finish(j.Shard.Index, threads.sizes)
	if missing > 0 {
		j.Log.Notef("this shard is done; %s still lacks parts of the others: %d", j.Dir, missing)
	} else if err == nil {
		j.Log.Notef("%s is complete", j.Dir)
	}
	return err
}

// worker predicts, and counts how far it is.
type worker struct {
	Job
	threads *spool
	model   Model
	meter   *progress.Meter

	kept               int // parts
	total, done, fresh int // posts; the fresh ones are this process's
	started            time.Time
}

func (w *worker) open() error {
	if w.model != nil {
		return nil
	}
	model, err := w.Open()
	if err == nil {
		w.model = model
	}
	return err
}

func (w *worker) close() {
	if w.model != nil {
		w.model.Close()
	}
}

func (w *worker) writeAll(ctx context.Context, parts []part) (err error) {
	if err := w.open(); err != nil {
		return err
	}
	defer w.meter.Clear()
	w.started = time.Now()
	w.meter.Show(w.done, w.total, "")
	for _, p := range parts {
		if p.done {
			err = w.threads.skip(p.threads)
		} else if err = atomicfile.Write(p.path, func(out io.Writer) error { return w.write(ctx, out, p) }); err == nil {
			w.kept++
		}
		if err != nil {
			return err
		}
	}
	w.meter.Clear()
	w.Log.Notef("read %d posts in %s, %s", w.fresh, time.Since(w.started).Round(time.Second), w.rate())
	return nil
}

func (w *worker) write(ctx context.Context, out io.Writer, p part) error {
	rows := w.Format.newWriter(out)
	queue := schedule.NewQueue(ctx, schedule.Naming(w.model.Predict), func(t thread.Thread, reading thread.Reading) error {
		if err := rows.Write(reading); err != nil {
			return fmt.Errorf("writing %s: %w", p.path, err)
		}
		w.done, w.fresh = w.done+size(t), w.fresh+size(t)
		w.meter.Show(w.done, w.total, w.rate()+", ")
		return nil
	})
	var err error
	for i := 0; i < p.threads && err == nil; i++ {
		var t thread.Thread
		if t, err = w.threads.next(); err == nil {
			err = queue.Add(t)
		}
	}
	if err := cmp.Or(queue.Wait(), err); err != nil {
		return err
	}
	if err := rows.Close(); err != nil {
		return fmt.Errorf("writing %s: %w", p.path, err)
	}
	return nil
}

func (w *worker) rate() string {
	return fmt.Sprintf("%.0f a second", float64(w.fresh)/time.Since(w.started).Seconds())
}
