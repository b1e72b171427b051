// Package server answers threads over HTTP: pages for people and a JSON API. Unless its Options say otherwise,
// it keeps nothing, and fetches no address that a request names.
package server

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"hearsay/internal/desk"
	"hearsay/internal/match/factcheck"
	logs "hearsay/internal/progress"
	"hearsay/internal/teach"
	"hearsay/thread"
)

// Predictor reads one thread. A Server never calls it twice at once, unless it is a hearsay.Model.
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
	// FactChecks is a folder that `pipeline fact-checks add` has filled. It is read once, by New.
	FactChecks string
	// Runs are those that the Predictor was loaded from. A desk teaches a model in place of them.
	Runs []string
	// Sample is a file from `pipeline shares --sample`, which a desk's page Teach labels in place.
	Sample string
	// AllowLinks has the server fetch Bluesky and Mastodon posts, from public addresses alone.
	AllowLinks bool
	// Access says who may use the server. By default, only this machine may.
	Access Access
	// NewSecret replaces the desk's secret, and signs everyone out.
	NewSecret bool
	// NameHeader is where the proxy of BehindProxy puts the user's name.
	NameHeader string
}

// Server serves the page at /, the API at /v1/predict, its description at /openapi.json, and /healthz.
type Server struct {
	http.Handler
	// Secret is set where New has made one. Only its hash is kept, so show it now.
	Secret string

	desk    *desk.Desk
	taught  *teach.Models
	stop    context.CancelFunc
	watcher sync.WaitGroup
}

// New returns a Server, to be closed once it answers no more.
func New(ctx context.Context, p Predictor, options Options) (_ *Server, err error) {
	options.Limits = cmp.Or(options.Limits, DefaultLimits)
	s, server := newService(p, options), &Server{}
	ctx, server.stop = context.WithCancel(ctx)
	if options.FactChecks != "" {
		s.checks, err = factcheck.Open(ctx, options.FactChecks, logs.To(nil))
	}
	if err == nil && options.Desk != "" {
		s.desk, err = desk.Open(ctx, options.Desk)
		server.desk = s.desk
	}
	if err == nil && s.desk != nil {
		s.taught, err = teach.Open(ctx, options.Desk, options.Runs)
		server.taught = s.taught
	}
	if err == nil && options.Sample != "" {
		_, err = s.openSample()
	}
	if err == nil && options.Access == SignIn {
		s.gate, server.Secret, err = openGate(options.Desk, options.NewSecret)
	}
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	if s.desk != nil && options.AllowLinks {
		server.watcher.Go(func() { s.watch(ctx) })
	}
	server.Handler = s.handler()
	return server, nil
}

// Close stops watching cases, and closes the desk.
func (s *Server) Close() error {
	s.stop()
	s.watcher.Wait()
	s.taught.Close()
	if s.desk == nil {
		return nil
	}
	return s.desk.Close()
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
