package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"hearsay/corpus"
	"hearsay/internal/desk"
	"hearsay/internal/match/factcheck"
	"hearsay/internal/teach"
	"hearsay/thread"
)

// service takes a request through the queue, the parser and the model.
type service struct {
	Options
	predictor Predictor
	desk      *desk.Desk       // nil where nothing is kept
	checks    *factcheck.Store // nil without any
	client    *http.Client     // for links
	links     *rate.Limiter
	gate      *gate // nil where nobody signs in
	progress  progress
	taught    *teach.Models // nil without a desk
	labelling sync.Mutex    // of the sample
	// Saving a result has a queue of its own, as it needs no model.
	queue, saves *semaphore.Weighted
	// Parsing has a turn of its own: only one body is unpacked at a time, yet bad input does not wait for the model
	// to be refused. Nor does a slow site hold up a file.
	parser, fetcher, model *semaphore.Weighted
}

func newService(p Predictor, options Options) *service {
	places, one := int64(options.Limits.Queue), func() *semaphore.Weighted { return semaphore.NewWeighted(1) }
	return &service{
		Options: options, predictor: p, client: newLinkClient(publicOnly), links: rate.NewLimiter(fetchRate, fetchBurst),
		queue: semaphore.NewWeighted(places), saves: semaphore.NewWeighted(places),
		parser: one(), fetcher: semaphore.NewWeighted(mostFetches), model: one(),
	}
}

// result is the answer to a request.
type result struct {
	Threads []thread.Reading `json:"threads"`
	Cases   []int64          `json:"cases,omitempty"` // on the desk, one for each thread
	// Changes say what each thread changed in its case. That of a new case is empty.
	Changes  []string       `json:"changes,omitempty"`
	Repairs  map[string]int `json:"repairs,omitempty"`
	Skipped  map[string]int `json:"skipped,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
}

func resultOf(parsed *corpus.Corpus) result {
	return result{Repairs: parsed.Repairs, Skipped: parsed.Skipped, Warnings: parsed.Warnings, Notes: parsed.Notes}
}

// admit calls work, with a refusal if the queue is full. The request keeps its place until work has answered it,
// so the queue bounds the memory of answers too.
func (s *service) admit(w http.ResponseWriter, r *http.Request, queue *semaphore.Weighted, work func(busy error)) {
	// A writer without deadlines, such as a test's recorder, has no slow client either.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(s.Limits.Transfer))
	_ = connection.SetWriteDeadline(time.Time{})
	if !queue.TryAcquire(1) {
		work(refuse(http.StatusTooManyRequests, "the server is busy with %d requests; try again shortly", s.Limits.Queue).
			advise("The server is busy. Wait a few seconds, and send this again."))
		return
	}
	defer queue.Release(1)
	defer s.progress.follow(r)()
	work(nil)
}

// allowTransfer starts the time that a client has to take its answer.
func (s *service) allowTransfer(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.Limits.Transfer))
}

// answer reads the threads of a request. It also returns what was sent, as far as that arrived.
func (s *service) answer(r *http.Request) (result, input, error) {
	in, err := s.receive(r, s.Limits.Bytes)
	if err != nil {
		return result{}, in, err
	}
	parsed, err := s.parse(r.Context(), in)
	if err != nil {
		return result{}, in, err
	}
	if err := in.restate(parsed.Threads); err != nil {
		return result{}, in, err
	}
	answer := resultOf(parsed)
	if s.desk != nil {
		err = s.keepSent(r, in, parsed.Threads, &answer)
	} else {
		answer.Threads, err = s.predict(r.Context(), parsed.Threads, s.progress.of(r))
		for i := range answer.Threads {
			restore(&answer.Threads[i], parsed.Threads[i])
		}
		in.addNote(answer.Threads)
	}
	if err == nil {
		err = s.checkAll(r.Context(), answer)
	}
	return answer, in, err
}

func (s *service) parse(ctx context.Context, in input) (*corpus.Corpus, error) {
	turn, read := s.parser, s.readContent
	if in.link() != "" {
		turn, read = s.fetcher, s.readLink
	}
	if err := turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer turn.Release(1)
	parsed, err := read(ctx, in)
	if err != nil {
		return nil, err
	}
	return parsed, s.Limits.check(in.name(), len(parsed.Threads), countPosts(parsed.Threads))
}

func countPosts(threads []thread.Thread) (posts int) {
	for _, t := range threads {
		posts += len(t.Posts)
		if t.Source().StandIn {
			posts--
		}
	}
	return posts
}

func (l Limits) check(name string, threads, posts int) error {
	switch {
	case threads > l.Threads:
		return tooLarge("%s has %d threads, and the limit is %d", name, threads, l.Threads)
	case posts > l.Posts:
		return tooLarge("%s has %d posts, and the limit is %d", name, posts, l.Posts)
	}
	return nil
}
