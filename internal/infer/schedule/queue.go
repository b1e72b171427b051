package schedule

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/semaphore"

	"hearsay/thread"
)

// window is how many posts may be under way: a few batches. A larger thread is read alone.
const window = 256

// Predict reads one thread. It must be safe for concurrent use.
type Predict func(context.Context, thread.Thread) (thread.Reading, error)

// Queue reads several threads at once, and hands their readings over in order. A model can then fill its
// batches from small threads. It is for one goroutine, which must call Wait in the end.
type Queue struct {
	predict Predict
	deliver func(thread.Thread, thread.Reading) error
	ctx     context.Context
	fail    context.CancelCauseFunc
	room    *semaphore.Weighted
	last    chan struct{} // closed when all that was added has ended
	err     error         // the first, in the order of the threads
}

// NewQueue returns a queue that calls deliver for one thread at a time, and for none after one that failed.
func NewQueue(ctx context.Context, predict Predict, deliver func(thread.Thread, thread.Reading) error) *Queue {
	q := &Queue{predict: predict, deliver: deliver, room: semaphore.NewWeighted(window), last: make(chan struct{})}
	q.ctx, q.fail = context.WithCancelCause(ctx)
	close(q.last)
	return q
}

// Add starts on a thread, as soon as there is room. Its error is that of an earlier thread, or of the context.
func (q *Queue) Add(t thread.Thread) error {
	posts := int64(min(max(len(t.Posts), 1), window))
	if q.room.Acquire(q.ctx, posts) != nil {
		return context.Cause(q.ctx)
	}
	earlier, done := q.last, make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		defer q.room.Release(posts)
		var reading thread.Reading
		err := guarded(func() (err error) {
			reading, err = q.predict(q.ctx, t)
			return err
		})
		if <-earlier; q.err != nil {
			return
		}
		if err == nil {
			err = q.deliver(t, reading)
		}
		if q.err = err; err != nil {
			q.fail(err)
		}
	}()
	return nil
}

// Wait returns when all threads are delivered, or with the first error.
func (q *Queue) Wait() error {
	<-q.last
	q.fail(nil)
	return q.err
}

// ReadAll returns the reading of each thread. Progress, which may be nil, hears how many are done.
func ReadAll(
	ctx context.Context, threads []thread.Thread, predict Predict, progress func(done int),
) ([]thread.Reading, error) {
	readings := make([]thread.Reading, 0, len(threads))
	queue := NewQueue(ctx, predict, func(_ thread.Thread, reading thread.Reading) error {
		if readings = append(readings, reading); progress != nil {
			progress(len(readings))
		}
		return nil
	})
	var err error
	for i := 0; i < len(threads) && err == nil; i++ {
		err = queue.Add(threads[i])
	}
	if err = cmp.Or(queue.Wait(), err); err != nil {
		return nil, err
	}
	return readings, nil
}

// Naming puts the thread's id before an error of predict.
func Naming(predict Predict) Predict {
	return func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
		reading, err := predict(ctx, t)
		if err != nil {
			err = fmt.Errorf("thread %.60q: %w", t.ID, err)
		}
		return reading, err
	}
}
