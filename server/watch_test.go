package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"hearsay/internal/browsertest"
	"hearsay/internal/desk"
)

func TestACaseFromALinkIsRefreshedAndWatched(t *testing.T) {
	var replies, fetches atomic.Int32
	mastodon := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var below []string
		for i := range int(replies.Load()) {
			below = append(below, status(strconv.Itoa(110002+i), `"110001"`, fmt.Sprint("No, number ", i)))
		}
		switch {
		case replies.Load() < 0:
			http.NotFound(w, r)
		case strings.HasSuffix(r.URL.Path, "/context"):
			fetches.Add(1)
			fmt.Fprintf(w, `{"ancestors":[],"descendants":[%s]}`, strings.Join(below, ","))
		default:
			fmt.Fprint(w, status("110001", "null", "The bridge is closed"))
		}
	}))
	defer mastodon.Close()
	service, err := fetchingFrom(mastodon, literal{}), error(nil)
	service.Desk = t.TempDir()
	if service.desk, err = desk.Open(t.Context(), service.Desk); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.desk.Close() })
	s, tab := serve(t, service.handler()), browsertest.Open(t)

	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.Do(fill("#text", mastodon.URL+"/@user1/110001"), click(".main"))
	tab.Await(shown("h1"), "The bridge is closed")
	replies.Store(1)
	tab.Do(click("#refreshing button"))
	tab.Await(shows(said, "1 new reply, a denial")+"&&"+shows(".tree", "number 0"), "true")
	tab.Do(click(`#case-watch [value="60"]`))
	tab.Await(shown(said), "It is fetched again every hour.")

	replies.Store(3)
	for _, minutes := range []time.Duration{59, 61} {
		service.refreshDue(t.Context(), time.Now().Add(minutes*time.Minute))
	}
	if s.call(t, "GET /", "").expect(t, 200, "2 new replies"); fetches.Load() != 3 {
		t.Errorf("the thread was fetched %d times", fetches.Load())
	}
	replies.Store(-1) // the post is deleted
	service.refreshDue(t.Context(), time.Now().Add(3*time.Hour))
	tab.Load(200, chromedp.Reload())
	tab.Expect(shows("#linked", "The last fetch failed")+"&&"+shows(".tree", "number 2"), "true")
}
