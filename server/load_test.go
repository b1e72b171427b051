package server

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

func TestEachOfManyClientsGetsItsOwnAnswer(t *testing.T) {
	const clients, each = 16, 125
	s := start(t, &echo{}, DefaultLimits)
	heapAfter := func(from, to int) int64 {
		var all sync.WaitGroup
		for client := range clients {
			all.Go(func() {
				for n := from; n < to; n++ {
					id := fmt.Sprintf("c%dn%d", client, n)
					want := fmt.Sprintf("%[1]s<:claim | %[1]sr<%[1]s:from %[1]s", id)
					if got := s.post(t.Context(), jsonType, jsonThread(id, "from "+id)).outline(); got != want {
						t.Errorf("got %s, want %s", got, want)
						return
					}
				}
			})
		}
		all.Wait()
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early := heapAfter(0, 25)
	grown := heapAfter(25, each) - early
	t.Logf("the heap grew by %d bytes from request 400 to request 2,000", grown)
	if grown > 1<<20 {
		t.Error("memory is not flat")
	}
}

func TestAFullQueueAsksForPatience(t *testing.T) {
	model, limits := slowEcho(), DefaultLimits
	limits.Queue = 1
	s := start(t, model, limits)
	first := s.later(t.Context(), "first")
	<-model.entered
	refused := s.post(t.Context(), "text/plain", "second")
	refused.expect(t, 429, "busy")
	if refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	contentType, form := upload("typed with care")
	page := s.send(t.Context(), http.MethodPost, "/", strings.NewReader(form),
		map[string]string{"Content-Type": contentType})
	page.expect(t, 429, "typed with care</textarea>")
	s.send(t.Context(), http.MethodGet, "/healthz", nil, nil).expect(t, 200, "ok")
	close(model.release)
	(<-first).expect(t, 200, "first")
}

// stepped is a model that takes a step for each post of a long thread, whenever the test allows one.
type stepped struct {
	literal
	step chan struct{}
}

func (m *stepped) PredictWithProgress(
	ctx context.Context, t thread.Thread, tell func(float64),
) (thread.Reading, error) {
	for i := range t.Posts[1:] {
		tell(float64(i) / float64(len(t.Posts)-1))
		select {
		case <-m.step:
		case <-ctx.Done():
			return thread.Reading{}, ctx.Err()
		}
	}
	return m.Predict(ctx, t)
}

func TestALongRequestShowsItsProgressAndHoldsUpNoOther(t *testing.T) {
	const steps = 100
	for name, body := range map[string]string{
		"one thread": "claim" + strings.Repeat("\nreply", steps), "many threads": manyThreads(steps),
	} {
		model := &stepped{step: make(chan struct{})}
		s := start(t, model, DefaultLimits)
		long := make(chan reply, 1)
		go func() {
			header := map[string]string{"Content-Type": "text/plain"}
			long <- s.send(t.Context(), http.MethodPost, "/v1/predict?ticket=long", strings.NewReader(body), header)
		}()
		for range steps / 2 {
			model.step <- struct{}{}
		}
		var progress state
		// Threads are read side by side, so some have taken their step and not yet said so.
		for deadline := time.Now().Add(10 * time.Second); progress.Done < 0.485 && time.Now().Before(deadline); {
			_ = json.Unmarshal([]byte(s.call(t, "GET /v1/progress/long", "").body), &progress)
		}
		if math.Abs(progress.Done-0.5) > 0.02 {
			t.Errorf("%s: half way, the progress is %v", name, progress.Done)
		}
		(<-s.later(t.Context(), "short")).expect(t, 200, "short")
		close(model.step)
		(<-long).expect(t, 200, "reply")
		s.call(t, "GET /v1/progress/long", "").expect(t, 404, "ticket")
	}
}

func manyThreads(count int) (lines string) {
	for i := range count {
		lines += jsonThread(fmt.Sprint("t", i), "reply")
	}
	return lines
}

func TestACancelledRequestStopsItsWork(t *testing.T) {
	model := slowEcho()
	s := start(t, model, DefaultLimits)
	ctx, cancel := context.WithCancel(t.Context())
	gone := s.later(ctx, jsonThread("a", "no")+jsonThread("b", "no"))
	<-model.entered
	s.post(t.Context(), jsonType, "{").expect(t, 400, "JSON") // does not wait for the model
	next := s.later(t.Context(), "next")
	cancel()
	<-gone
	<-model.entered
	close(model.release)
	(<-next).expect(t, 200, "next")
	if model.cancelled.Load() != 1 || len(model.entered) > 0 {
		t.Errorf("%d calls cancelled, %d calls too many", model.cancelled.Load(), len(model.entered))
	}
}

func TestASlowClientTimesOutButASlowModelDoesNot(t *testing.T) {
	model, limits := slowEcho(), DefaultLimits
	limits.Transfer = 500 * time.Millisecond
	s := start(t, model, limits)
	patient := s.later(t.Context(), "patient")
	<-model.entered

	connection, err := net.Dial("tcp", s.address)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	fmt.Fprint(connection, "POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\nhalf")
	if answer, err := io.ReadAll(connection); err != nil || fmt.Sprintf("%.12s", answer) != "HTTP/1.1 408" {
		t.Errorf("got %q, %v", answer, err)
	}
	close(model.release)
	(<-patient).expect(t, 200, "patient")
}

func TestServeDrains(t *testing.T) {
	model := slowEcho()
	s := start(t, model, DefaultLimits)
	taken := s.later(t.Context(), "taken")
	<-model.entered
	s.stop()
	select {
	case <-s.stopped:
		t.Fatal("Serve returned with a request in work")
	case <-time.After(100 * time.Millisecond):
	}
	close(model.release)
	(<-taken).expect(t, 200, "taken")
	<-s.stopped
}
