// Package server answers threads over HTTP: pages for people and a JSON API. Unless its Options say otherwise,
// it keeps nothing, and fetches no address that a request names.
package server

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"hearsay/internal/desk"
	"hearsay/thread"
)

// Predictor reads one thread. A Server never calls it twice at once.
type Predictor interface {
	Predict(ctx context.Context, t thread.Thread) (thread.Reading, error)
}

// Limits bound what one request may cost. Every field must be positive.
type Limits struct {
	Bytes         int64 // of a request's body
	UnpackedBytes int64 // of a compressed body's content
	Threads       int
	Posts         int           // over all threads of a request
	Queue         int           // requests at once, the one in work included
	Transfer      time.Duration // to send a body, and again to take the answer
}

// DefaultLimits suit a small team on one machine.
var DefaultLimits = Limits{
	Bytes: 8 << 20, UnpackedBytes: 32 << 20, Threads: 100, Posts: 5000, Queue: 32, Transfer: 30 * time.Second,
}

const (
	headerTime = 10 * time.Second
	idleTime   = time.Minute
	drainTime  = time.Minute
)

//go:embed assets/openapi.json
var openAPI []byte

// Options say what a Server does.
type Options struct {
	Limits Limits // the zero value stands for DefaultLimits
	// Desk is the folder in which cases are kept.
	Desk string
	// AllowLinks has the server fetch Bluesky and Mastodon posts, from public addresses alone.
	AllowLinks bool
	// Interleave lets a request in between the steps of another's thread. Calls to Predict then overlap,
	// as those of a hearsay.Model may, though only one computes at a time.
	Interleave bool
}

// Server serves the page at /, the API at /v1/predict, its description at /openapi.json, and /healthz.
type Server struct {
	http.Handler
	desk *desk.Desk
}

// New returns a Server, to be closed once it answers no more.
func New(ctx context.Context, p Predictor, options Options) (*Server, error) {
	options.Limits = cmp.Or(options.Limits, DefaultLimits)
	s := newService(p, options)
	if options.Desk != "" {
		var err error
		if s.desk, err = desk.Open(ctx, options.Desk); err != nil {
			return nil, err
		}
	}
	return &Server{s.handler(), s.desk}, nil
}

// Close closes the desk.
func (s *Server) Close() error {
	if s.desk == nil {
		return nil
	}
	return s.desk.Close()
}

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range s.routes() {
		mux.HandleFunc(pattern, answer)
	}
	return guard(mux)
}

func (s *service) routes() map[string]http.HandlerFunc {
	routes := map[string]http.HandlerFunc{
		"GET /{$}":                  s.showHome,
		"POST /{$}":                 s.answerPage,
		"POST /result":              s.showResult,
		"GET /result":               goHome,
		"POST /v1/predict":          s.answerAPI,
		"GET /v1/progress/{ticket}": api(s.progress.answer),
		"POST /v1/save":             s.saveResult,
		"GET /openapi.json":         staticJSON(openAPI),
		"GET /healthz":              staticJSON([]byte(`{"status":"ok"}` + "\n")),
	}
	if s.desk != nil {
		maps.Copy(routes, map[string]http.HandlerFunc{
			"GET /cases/{id}":           s.showCase,
			"GET /teach":                s.showTeach,
			"GET /v1/cases":             api(s.listCases),
			"GET /v1/cases/{id}":        api(s.getCase),
			"DELETE /v1/cases/{id}":     api(s.deleteCase),
			"PUT /v1/cases/{id}/stance": api(s.setStance),
			"PUT /v1/cases/{id}/status": api(s.setStatus),
			"PUT /v1/cases/{id}/note":   api(s.setNote),
			"PUT /v1/cases/{id}/claim":  s.setClaim,
			"GET /v1/cases/{id}/seen":   api(s.seenBefore),
			"GET /v1/cases/{id}/save":   s.saveCase,
			"GET /v1/queue":             api(s.listDoubts),
			"GET /v1/labels":            s.saveLabels,
		})
	}
	return routes
}

// Serve answers until ctx ends, and then gives the requests that it has taken a
// minute to finish. Once it returns, no handler runs, so the model may be closed.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	var connections sync.WaitGroup
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       idleTime,
		WriteTimeout:      idleTime,
		MaxHeaderBytes:    64 << 10,
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				connections.Add(1)
			case http.StateClosed, http.StateHijacked:
				connections.Done()
			}
		},
	}
	defer connections.Wait()
	defer server.Close()

	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	err := server.Shutdown(drain)
	if cause := <-stopped; !errors.Is(cause, http.ErrServerClosed) {
		return cause
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("requests still at work after %s were cancelled", drainTime)
	}
	return err
}
