package hearsay

import (
	"context"
	"sync"
	"time"
)

// retryAfter spares each thread of a batch the wait for a network that is not there.
const retryAfter = time.Minute

// lazyModel opens a model when it is first wanted. The download belongs to no
// one request, so a caller that gives up does not end it for the others.
type lazyModel struct {
	open func(context.Context) (*Model, error)

	mutex  sync.Mutex
	latest *opening
}

type opening struct {
	cancel context.CancelFunc
	done   chan struct{}
	// These are set when done is closed.
	model *Model
	err   error
	ended time.Time
}

// await returns an opening that has ended, well or badly. Its own error is that the caller gave up.
func (l *lazyModel) await(ctx context.Context) (*opening, error) {
	o := l.begin(ctx)
	select {
	case <-o.done:
		return o, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lazyModel) begin(ctx context.Context) *opening {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.latest != nil && !l.latest.failedLongAgo() {
		return l.latest
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	o := &opening{cancel: cancel, done: make(chan struct{})}
	l.latest = o
	go func() {
		defer close(o.done)
		defer cancel()
		o.model, o.err = l.open(ctx)
		o.ended = time.Now()
	}()
	return o
}

func (o *opening) failedLongAgo() bool {
	select {
	case <-o.done:
		return o.err != nil && time.Since(o.ended) > retryAfter
	default:
		return false
	}
}

func (l *lazyModel) close() {
	if l == nil || l.latest == nil {
		return
	}
	l.latest.cancel()
	if <-l.latest.done; l.latest.model != nil {
		l.latest.model.Close()
	}
}
