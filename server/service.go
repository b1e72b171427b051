package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"hearsay/corpus"
	"hearsay/thread"
)

// service takes a request through the queue, the parser and the model.
type service struct {
	predictor Predictor
	limits    Limits
	queue     *semaphore.Weighted
	// Parsing has a turn of its own: only one body is unpacked at a time, yet bad
	// input does not wait for the model to be refused.
	parser, model *semaphore.Weighted
}

func newService(p Predictor, limits Limits) *service {
	return &service{p, limits, semaphore.NewWeighted(int64(limits.Queue)), semaphore.NewWeighted(1), semaphore.NewWeighted(1)}
}

// result is the answer to a request.
type result struct {
	Threads  []thread.Reading `json:"threads"`
	Repairs  map[string]int   `json:"repairs,omitempty"`
	Skipped  map[string]int   `json:"skipped,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
}

// handle calls reply once, with the result or the failure. The request keeps its
// place in the queue until then, so the queue bounds the memory of answers too.
func (s *service) handle(w http.ResponseWriter, r *http.Request, unwrap func(body []byte) (input, error), reply func(result, error)) {
	// A writer without deadlines, such as a test's recorder, has no slow client either.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(s.limits.Transfer))
	_ = connection.SetWriteDeadline(time.Time{})
	var answer result
	err := refuse(http.StatusTooManyRequests, "the server is busy with %d requests; try again shortly", s.limits.Queue)
	if s.queue.TryAcquire(1) {
		defer s.queue.Release(1)
		answer, err = s.work(w, r, unwrap)
	}
	_ = connection.SetWriteDeadline(time.Now().Add(s.limits.Transfer))
	reply(answer, err)
}

func (s *service) work(w http.ResponseWriter, r *http.Request, unwrap func([]byte) (input, error)) (result, error) {
	body, err := s.receive(w, r)
	if err != nil {
		return result{}, err
	}
	in, err := unwrap(body)
	if err != nil {
		return result{}, err
	}
	parsed, err := s.parse(r.Context(), in)
	if err != nil {
		return result{}, err
	}
	readings, err := s.predict(r.Context(), parsed.Threads)
	if err != nil {
		return result{}, err
	}
	return result{readings, parsed.Repairs, parsed.Skipped, parsed.Warnings}, nil
}

func (s *service) receive(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > s.limits.Bytes {
		return nil, tooLarge("the request is larger than " + inUnits(s.limits.Bytes))
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.limits.Bytes))
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return nil, tooLarge("the request is larger than " + inUnits(s.limits.Bytes))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refuse(http.StatusRequestTimeout, "the request did not arrive within %s", s.limits.Transfer)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the request broke off: %v", err)
	}
	return body, nil
}

func (s *service) parse(ctx context.Context, in input) (*corpus.Corpus, error) {
	if err := s.parser.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.parser.Release(1)
	parsed, err := in.parse(ctx, s.limits)
	if err != nil {
		return nil, err
	}
	if len(parsed.Threads) > s.limits.Threads {
		return nil, tooLarge(fmt.Sprintf("%s has %d threads, and the limit is %d", in.name, len(parsed.Threads), s.limits.Threads))
	}
	posts := 0
	for _, t := range parsed.Threads {
		posts += len(t.Posts)
		if t.Source().StandIn {
			posts--
		}
	}
	if posts > s.limits.Posts {
		return nil, tooManyPosts(in.name, posts, s.limits.Posts)
	}
	return parsed, nil
}

func (s *service) predict(ctx context.Context, threads []thread.Thread) ([]thread.Reading, error) {
	if err := s.model.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.model.Release(1)
	readings := make([]thread.Reading, len(threads))
	for i, t := range threads {
		err := ctx.Err()
		if err == nil {
			readings[i], err = s.predictor.Predict(ctx, t)
		}
		if err != nil {
			return nil, fmt.Errorf("thread %s: %w", t.ID, err)
		}
	}
	return readings, nil
}

func tooManyPosts(name string, posts, limit int) error {
	return tooLarge(fmt.Sprintf("%s has %d posts, and the limit is %d", name, posts, limit))
}

func tooLarge(what string) error {
	return refuse(http.StatusRequestEntityTooLarge, "%s; `pipeline predict` takes larger input", what)
}
