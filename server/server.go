// Package server answers threads over HTTP: a page for people and a JSON API.
// It has no HTTP client, and so fetches no address that a request names.
package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"hearsay/thread"
)

// Predictor reads one thread. Handler never calls it twice at once.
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

// Handler serves the page at /, the API at /v1/predict, its description at
// /openapi.json, and /healthz.
func Handler(p Predictor, limits Limits) http.Handler {
	s := newService(p, limits)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.showPage)
	routes.HandleFunc("POST /{$}", s.answerPage)
	routes.HandleFunc("POST /v1/predict", s.answerAPI)
	routes.HandleFunc("GET /openapi.json", staticJSON(openAPI))
	routes.HandleFunc("GET /healthz", staticJSON([]byte(`{"status":"ok"}`+"\n")))
	return guard(routes)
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
