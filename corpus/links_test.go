package corpus

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hearsay/internal/format/link"
)

// serve starts a loopback server that also stands in for Bluesky's API.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv(link.BlueskyAPIVariable, server.URL)
	return server.URL
}

func TestBlueskyLink(t *testing.T) {
	var calls atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		equal(
			t,
			"request",
			r.URL.Path+" "+r.FormValue("uri")+" "+r.FormValue("depth"),
			"/xrpc/app.bsky.feed.getPostThread at://user1/app.bsky.feed.post/2 1000",
		)
		if calls.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		must(io.WriteString(w, strings.ReplaceAll(fixture("bluesky.json"), `"replyCount": 0`, `"replyCount": 4`)))
	})
	start := time.Now()
	c := must(Read(t.Context(), address+"/profile/user1/post/2?ref=share"))
	equal(t, "waited as asked", time.Since(start) >= time.Second, true)
	equal(t, "posts", c.Threads[0].Posts, must(parse(fixture("bluesky.json"))).Threads[0].Posts)
	equal(t, "missing", c.Threads[0].Missing >= 4, true)
	wantError(t, errors.New(strings.Join(c.Warnings, "\n")), "cut a thread short")
}

func TestMastodonLink(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		must(io.WriteString(w, map[string]string{
			"/api/v1/statuses/2":         fixture("mastodon-status.json"),
			"/api/v1/statuses/2/context": fixture("mastodon-context.json"),
			"/api/v1/statuses/7":         `{"id":"7","content":"x","account":{},"replies_count":90}`,
			"/api/v1/statuses/7/context": `{"ancestors":[],"descendants":[]}`,
		}[r.URL.Path]))
	})
	for _, path := range []string{"/@user1/2", "/users/user1/statuses/2", "/ap/users/109/statuses/2",
		"/deck/@user1@example.com/2/"} {
		c := must(Read(t.Context(), address+path))
		equal(t, path, shapes(c), "1 2<1 3<2")
		equal(t, "warnings", len(c.Warnings), 0)
	}
	equal(t, "warnings of a cut", len(must(Read(t.Context(), address+"/@user1/7")).Warnings), 1)
}

func TestLinksThatFail(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimPrefix(r.URL.Path, "/api/v1/statuses/") {
		case "busy":
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		case "limited":
			w.Header().Set("X-RateLimit-Reset", time.Now().Add(2*time.Hour+time.Minute).UTC().Format(time.RFC3339Nano))
			w.WriteHeader(http.StatusTooManyRequests)
		case "/xrpc/app.bsky.feed.getPostThread":
			http.Error(w, `{"error":"NotFound","message":"Post not found\u001b"}`, http.StatusBadRequest)
		case "page":
			must(io.WriteString(w, "<html>Sign in</html>"))
		case "endless":
			for block, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = w.Write(block)
			}
		case "silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	for path, want := range map[string]string{
		"/@user1/busy": "come back in 1h", "/@user1/page": "no thread", "/@user1/endless": "larger than 64 MiB",
		"/@user1/limited": "come back in 2h", "/profile/a/post/b": `400 Bad Request, saying "NotFound: Post not found\x1b"`,
		"/@user1/gone": "404", "/user1/status/1": "not the address of a Bluesky or Mastodon post",
	} {
		_, err := Read(t.Context(), address+path)
		wantError(t, err, address+path, want)
	}
	defer func(usual time.Duration) { link.RequestTimeout = usual }(link.RequestTimeout)
	link.RequestTimeout = 20 * time.Millisecond
	_, err := Read(t.Context(), address+"/@user1/silent")
	wantError(t, err, "imeout")
}

func TestParseFetchesNothing(t *testing.T) {
	link := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("Parse made a request") }) + "/@user1/2"
	if _, err := Parse(t.Context(), link, strings.NewReader(link), 1000); !errors.Is(err, ErrNoThreads) {
		t.Error(err)
	}
}

type countingTransport struct{ calls atomic.Int32 }

func (c *countingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	c.calls.Add(1)
	return http.DefaultTransport.RoundTrip(r)
}

func TestFetchWaitsForTheRateLimitThroughTheCallersClient(t *testing.T) {
	reset := time.Now().Add(500 * time.Millisecond)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case time.Now().Before(reset):
			w.Header().Set("X-RateLimit-Reset", reset.UTC().Format(time.RFC3339Nano))
			w.WriteHeader(http.StatusTooManyRequests)
		case strings.HasSuffix(r.URL.Path, "/context"):
			must(io.WriteString(w, `{"ancestors":[],"descendants":[{"id":"8","in_reply_to_id":"7","content":"y"}]}`))
		default:
			must(io.WriteString(w, `{"id":"7","content":"x","account":{},"replies_count":3,"url":"https://a.example/7"}`))
		}
	})
	transport := &countingTransport{}
	got := must(Options{}.Fetch(t.Context(), &http.Client{Transport: transport}, address+"/@user1/7")).Threads[0]
	equal(t, "thread", []any{shape(got), got.Missing, got.Source().Meta.URL}, []any{"7 8<7", 2, "https://a.example/7"})
	equal(t, "requests, with one refused at most", transport.calls.Load() == 2 || transport.calls.Load() == 3, true)
	equal(t, "links", []bool{link.IsPostLink(address + "/@a/7"), link.IsPostLink(address + "/a/status/7")},
		[]bool{true, false})
}
