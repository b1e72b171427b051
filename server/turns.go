package server

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"hearsay/internal/pause"
	"hearsay/thread"
)

// predict reads threads, against the user's claim if there is one. Requests take turns with the model: a thread
// at a time, or with Interleave a step at a time.
func (s *service) predict(r *http.Request, threads []thread.Thread, claim restatement) ([]thread.Reading, error) {
	readings, finished, posts := make([]thread.Reading, len(threads)), 0, 0
	for _, t := range threads {
		posts += len(t.Posts)
	}
	for i, t := range threads {
		reading, err := s.inTurn(r.Context(), claim.before(t), func(done float64) {
			s.progress.set(r, (float64(finished)+done*float64(len(t.Posts)))/float64(posts))
		})
		if err != nil {
			return nil, fmt.Errorf("thread %s: %w", t.ID, err)
		}
		readings[i], finished = claim.after(reading, t), finished+len(t.Posts)
	}
	return readings, nil
}

func (s *service) inTurn(ctx context.Context, t thread.Thread, tell func(done float64)) (thread.Reading, error) {
	held := false
	give := func() {
		if held {
			s.model.Release(1)
		}
	}
	take := func() error {
		err := s.model.Acquire(ctx, 1) // behind all who wait
		held = err == nil
		return err
	}
	defer give()
	if err := take(); err != nil {
		return thread.Reading{}, err
	}
	tell(0)
	return s.predictor.Predict(pause.With(ctx, func(done float64) error {
		if tell(done); !s.Interleave || done == 0 {
			return nil
		}
		give()
		return take()
	}), t)
}

// progress is how far requests have come, by the ticket that their clients chose.
type progress struct {
	lock sync.Mutex
	done map[string]float64
}

// state is the answer to a question about progress.
type state struct {
	Done float64 `json:"done"` // from 0 to 1
}

func ticketOf(r *http.Request) string { return r.URL.Query().Get("ticket") }

// follow lists a request until the returned function is called.
func (p *progress) follow(r *http.Request) (end func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.done == nil {
		p.done = map[string]float64{}
	}
	p.done[ticketOf(r)] = 0
	return func() {
		p.lock.Lock()
		defer p.lock.Unlock()
		delete(p.done, ticketOf(r))
	}
}

// set never goes back, though an ensemble's models each start from nothing.
func (p *progress) set(r *http.Request, done float64) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.done[ticketOf(r)] = max(p.done[ticketOf(r)], done)
}

func (p *progress) answer(r *http.Request) (state, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	done, found := p.done[r.PathValue("ticket")]
	if !found {
		return state{}, refuse(http.StatusNotFound, "no request at work has this ticket")
	}
	return state{done}, nil
}
