package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

// echo is a model that gives the thread back. It fails when called twice at once.
type echo struct {
	busy atomic.Bool
	// Where set, a call is announced on entered, and then waits for release or its context.
	entered, release chan struct{}
	cancelled        atomic.Int32
}

func slowEcho() *echo { return &echo{entered: make(chan struct{}, 8), release: make(chan struct{})} }

func (e *echo) Predict(ctx context.Context, t thread.Thread) (thread.Reading, error) {
	if e.busy.Swap(true) {
		return thread.Reading{}, errors.New("called twice at once")
	}
	defer e.busy.Store(false)
	if e.entered != nil {
		e.entered <- struct{}{}
		select {
		case <-e.release:
		case <-ctx.Done():
			e.cancelled.Add(1)
			return thread.Reading{}, ctx.Err()
		}
	}
	switch t.Source().Text {
	case "fail":
		return thread.Reading{}, errors.New("out of order")
	case "panic":
		panic("broken")
	}
	reading := thread.Reading{
		ID: t.ID, Veracity: thread.False, Leaning: thread.False, Confidence: 0.7, Caveat: "Not a fact check.",
	}
	for i, post := range t.Posts {
		stance := thread.Stances[i%len(thread.Stances)]
		reading.Posts = append(reading.Posts, thread.PostReading{
			ID: post.ID, Parent: post.Parent, Text: post.Text, Stance: stance, Probabilities: map[string]float64{stance: 1},
		})
	}
	return reading, nil
}

// literal is a model that takes a reply for a support if it repeats the claim, and else for a comment.
// What starts with "No," is a denial. The longer a reply, the surer it is.
type literal struct{}

func (literal) Predict(_ context.Context, t thread.Thread) (thread.Reading, error) {
	stances := make([][]float64, len(t.Posts))
	for i, post := range t.Posts {
		doubt := 1 / float64(len(post.Text)+3)
		if stances[i] = []float64{0, 0, doubt, 1 - doubt}; strings.Contains(post.Text, t.Source().Text) {
			stances[i] = []float64{1, 0, 0, 0}
		}
		if strings.HasPrefix(post.Text, "No,") {
			stances[i] = []float64{0, 1, 0, 0}
		}
	}
	reading := thread.Reading{ID: t.ID, Posts: crowd.Posts(t, stances, nil), Declined: crowd.Decline(t, nil)}
	reading.Coverage = t.Coverage()
	evidence.Update(&reading)
	return reading, nil
}

// ownClasses is a model of a user's classes, which gives no verdict. It takes every post for the second class.
type ownClasses []string

func (classes ownClasses) Predict(_ context.Context, t thread.Thread) (thread.Reading, error) {
	stances := slices.Repeat([][]float64{{0.3, 0.6, 0.1}}, len(t.Posts))
	reading := thread.Reading{ID: t.ID, Classes: classes, Posts: crowd.PostsOfClasses(t, classes, stances, nil)}
	evidence.Update(&reading)
	return reading, nil
}

// bridge is an invented thread, whose replies literal takes for comments.
const bridge = "The bridge is closed\nI drove over it\nThe council says it is open\n" +
	"That photo is from 2011\nMy bus crossed"

// site is a server on loopback, which lasts until stop or the end of the test.
type site struct {
	address string
	client  *http.Client
	stop    context.CancelFunc
	stopped chan struct{}
}

func start(t *testing.T, p Predictor, limits Limits) site {
	return startWith(t, p, Options{Limits: limits})
}

func startWith(t *testing.T, p Predictor, options Options) site {
	t.Helper()
	server, err := New(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return serve(t, server)
}

func startDesk(t *testing.T) site { return startWith(t, literal{}, Options{Desk: t.TempDir()}) }

func serve(t *testing.T, handler http.Handler) site {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	s := site{listener.Addr().String(), client, stop, make(chan struct{})}
	go func() {
		defer close(s.stopped)
		if err := Serve(ctx, listener, handler); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { s.client.CloseIdleConnections(); <-s.stopped })
	return s
}

func (s site) url(path string) string { return "http://" + s.address + path }

// reply is what came back; a request that failed has status 0 and the error as its body.
type reply struct {
	status int
	header http.Header
	body   string
}

func (s site) send(ctx context.Context, method, path string, body io.Reader, header map[string]string) reply {
	request, err := http.NewRequestWithContext(ctx, method, s.url(path), body)
	if err != nil {
		return reply{body: err.Error()}
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	response, err := s.client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{response.StatusCode, response.Header, string(content)}
}

func (s site) post(ctx context.Context, contentType, body string) reply {
	return s.send(ctx, http.MethodPost, "/v1/predict", strings.NewReader(body),
		map[string]string{"Content-Type": contentType})
}

// call sends a body of JSON, or none, to a route such as "GET /healthz".
func (s site) call(t *testing.T, route, body string) reply {
	method, path, _ := strings.Cut(route, " ")
	return s.send(t.Context(), method, path, strings.NewReader(body), nil)
}

// later posts text, and returns at once.
func (s site) later(ctx context.Context, text string) <-chan reply {
	done := make(chan reply, 1)
	go func() { done <- s.post(ctx, "text/plain", text) }()
	return done
}

func (r reply) expect(t *testing.T, status int, part string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %.300s, want %d with %q", r.status, r.body, status, part)
	}
}

// outline lists the posts of an answer as id<parent:text, or else gives the body.
func (r reply) outline() string {
	var answer result
	if r.status != http.StatusOK || json.Unmarshal([]byte(r.body), &answer) != nil {
		return r.body
	}
	var posts []string
	for _, reading := range answer.Threads {
		for _, post := range reading.Posts {
			posts = append(posts, post.ID+"<"+post.Parent+":"+post.Text)
		}
	}
	return strings.Join(posts, " | ")
}

func jsonThread(id, reply string) string {
	return fmt.Sprintf(`{"id":%[1]q,"posts":[{"id":%[1]q,"text":"claim"},{"id":"%[1]sr","parent":%[1]q,"text":%q}]}`+"\n",
		id, reply)
}
