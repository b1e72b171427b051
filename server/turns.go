package server

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"hearsay/internal/infer/schedule"
	"hearsay/internal/restate"
	"hearsay/thread"
)

// reporter is a Predictor that tells how far it has come, and shares its time among callers, as a hearsay.Model does.
type reporter interface {
	PredictWithProgress(ctx context.Context, t thread.Thread, tell func(done float64)) (thread.Reading, error)
}

// predict reads threads, and tells the share of their posts that is done.
func (s *service) predict(ctx context.Context, threads []thread.Thread, tell func(float64)) ([]thread.Reading, error) {
	var counting sync.Mutex
	var finished, posts float64
	for _, t := range threads {
		posts += float64(len(t.Posts))
	}
	return schedule.ReadAll(ctx, threads, func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
		told := 0.0
		count := func(done float64) {
			counting.Lock()
			defer counting.Unlock()
			finished, told = finished+max(0, done-told)*float64(len(t.Posts)), max(told, done)
			tell(min(1, finished/posts))
		}
		reading, err := restate.Read(ctx, s.inTurn, t, count)
		if err != nil {
			return reading, fmt.Errorf("thread %s: %w", t.ID, err)
		}
		count(1)
		return reading, nil
	}, nil)
}

func (s *service) inTurn(ctx context.Context, t thread.Thread, tell func(done float64)) (thread.Reading, error) {
	tell(0)
	if taught := s.taught.For(t); taught != nil {
		return taught.PredictWithProgress(ctx, t, tell)
	}
	if model, ok := s.predictor.(reporter); ok {
		return model.PredictWithProgress(ctx, t, tell)
	}
	if err := s.model.Acquire(ctx, 1); err != nil {
		return thread.Reading{}, err
	}
	defer s.model.Release(1)
	return s.predictor.Predict(ctx, t)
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

// of returns a function that sets a request's progress. That never goes back, though an ensemble's models each start
// from nothing.
func (p *progress) of(r *http.Request) func(done float64) {
	ticket := ticketOf(r)
	return func(done float64) {
		p.lock.Lock()
		defer p.lock.Unlock()
		if before, followed := p.done[ticket]; followed {
			p.done[ticket] = max(before, done)
		}
	}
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
