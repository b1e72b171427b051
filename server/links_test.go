package server

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// unvisited is the address of a server on loopback that must get no request.
func unvisited(t *testing.T) string {
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	t.Cleanup(func() {
		if other.Close(); visits.Load() > 0 {
			t.Error("the server fetched an address")
		}
	})
	return other.URL
}

func TestLinksAreNotFollowed(t *testing.T) {
	s, link := start(t, &echo{}, DefaultLimits), unvisited(t)+"/@user1/123"
	s.post(t.Context(), "text/plain", link).expect(t, 400, "follows no links")
	s.post(t.Context(), "text/plain", link+"\nno").expect(t, 200, link)
	s.post(t.Context(), jsonType, jsonThread("a", link)).expect(t, 200, link)
}

func TestAllowedLinksNeverLeadToLoopback(t *testing.T) {
	s, private := startWith(t, &echo{}, Options{AllowLinks: true}), unvisited(t)
	t.Setenv("HEARSAY_BLUESKY_API", private)
	byName := strings.Replace(private, "127.0.0.1", "localhost", 1)
	for _, link := range []string{private + "/@user1/123", byName + "/@user1/123", private + "/profile/a/post/b"} {
		s.post(t.Context(), "text/plain", link).expect(t, 400, "private address")
	}
	s.post(t.Context(), "text/plain", private+"/about").expect(t, 400, "Only Bluesky and Mastodon")
}

// TestWhatIsPublic asks the guard alone: nothing is dialled.
func TestWhatIsPublic(t *testing.T) {
	for _, host := range strings.Fields(`127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
		[::1] [::] [fe80::1%eth0] [fd00::1] [::ffff:10.1.2.3] [64:ff9b::a01:203] [2002:a01:203::1]`) {
		if err := publicOnly("tcp4", host+":443", nil); !errors.Is(err, errPrivate) {
			t.Errorf("%s: got %v", host, err)
		}
	}
	for address, allowed := range map[string]bool{"11.1.2.3:443": true, "[2a00::1]:80": true, "11.1.2.3:25": false} {
		if err := publicOnly("tcp6", address, nil); (err == nil) != allowed {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

// fetchingFrom returns a service for which a test's server plays a public one.
func fetchingFrom(platform *httptest.Server, p Predictor) *service {
	s := newService(p, Options{Limits: DefaultLimits, AllowLinks: true})
	s.client = newLinkClient(func(network, address string, connection syscall.RawConn) error {
		if address == platform.Listener.Addr().String() {
			return nil
		}
		return publicOnly(network, address, connection)
	})
	return s
}

func TestALinkIsFetchedAndItsRedirectsAreGuarded(t *testing.T) {
	routes := http.NewServeMux()
	for path, body := range map[string]string{
		"101":         status("101", "null", "claim"),
		"101/context": `{"ancestors":[],"descendants":[` + status("102", `"101"`, "no") + `]}`,
	} {
		routes.HandleFunc("/api/v1/statuses/"+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	routes.Handle("/api/v1/statuses/302", http.RedirectHandler(unvisited(t), http.StatusFound))
	mastodon := httptest.NewServer(routes)
	defer mastodon.Close()

	s := serve(t, fetchingFrom(mastodon, &echo{}).handler())
	contentType, form := upload(" " + mastodon.URL + "/@user1/101\r\n")
	if got, want := s.post(t.Context(), contentType, form).outline(), "101<:claim | 102<101:no"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.post(t.Context(), "text/plain", mastodon.URL+"/@user1/302").expect(t, 400, "private address")
	s.post(t.Context(), "text/plain", mastodon.URL+"/@user1/404").expect(t, 502, "404")
}
