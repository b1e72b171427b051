// Package schedule decides what is computed when. A Queue keeps several threads under way, a Batcher
// joins what they ask of a model into batches, and Each deals a batch's work out to the cores.
// All three serve first come, first served, so a small request passes a large one after one batch.
package schedule

import (
	"context"
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
)

// cores holds a place for each task that is running, in the whole process.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// Cores returns how many tasks run at once.
func Cores() int { return cap(cores) }

// Each runs count tasks as cores come free, and returns the error of the first that failed.
// A task must not call Each.
func Each(count int, task func(i int) error) error {
	var running sync.WaitGroup
	failures := make([]error, count)
	for i := range count {
		cores <- struct{}{}
		running.Go(func() {
			defer func() { <-cores }()
			failures[i] = guarded(func() error { return task(i) })
		})
	}
	running.Wait()
	if first := slices.IndexFunc(failures, func(err error) bool { return err != nil }); first >= 0 {
		return failures[first]
	}
	return nil
}

// guarded keeps a fault in one batch or thread from ending a server.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("%v\n%s", cause, debug.Stack()) // not in the error, which a server's client sees
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// batchesAtOnce lets one batch use the cores that another leaves idle at the end of a step.
const batchesAtOnce = 2

// Batcher joins the jobs of concurrent callers, since a small one alone would spend its time fetching weights.
type Batcher[Job any] struct {
	limit int
	run   func([]Job) error
	turns chan struct{}

	mutex   sync.Mutex
	waiting []*request[Job]
}

type request[Job any] struct {
	job  Job
	size int
	done chan error
}

// NewBatcher returns a batcher that gives run as many jobs as have sizes within limit, and at least one.
func NewBatcher[Job any](limit int, run func([]Job) error) *Batcher[Job] {
	return &Batcher[Job]{limit: limit, run: run, turns: make(chan struct{}, batchesAtOnce)}
}

// Do returns when the job's batch has run, or when the caller gives up.
func (b *Batcher[Job]) Do(ctx context.Context, job Job, size int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r := &request[Job]{job, size, make(chan error, 1)}
	b.mutex.Lock()
	b.waiting = append(b.waiting, r)
	select {
	case b.turns <- struct{}{}:
		go b.serve()
	default:
	}
	b.mutex.Unlock()
	select {
	case err := <-r.done:
		return err
	case <-ctx.Done():
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.waiting = slices.DeleteFunc(b.waiting, func(other *request[Job]) bool { return other == r })
		return ctx.Err()
	}
}

func (b *Batcher[Job]) serve() {
	for batch := b.take(); len(batch) > 0; batch = b.take() {
		jobs := make([]Job, len(batch))
		for i, r := range batch {
			jobs[i] = r.job
		}
		err := guarded(func() error { return b.run(jobs) })
		for _, r := range batch {
			r.done <- err
		}
	}
}

// take returns the oldest requests that fit into a batch. Where there are none it gives up its turn.
func (b *Batcher[Job]) take() []*request[Job] {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	count := 0
	for size := 0; count < len(b.waiting); count++ {
		if size += b.waiting[count].size; count > 0 && size > b.limit {
			break
		}
	}
	if count == 0 {
		<-b.turns
	}
	taken := slices.Clone(b.waiting[:count])
	b.waiting = slices.Delete(b.waiting, 0, count)
	return taken
}
