package server

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

// startShared returns a desk that asks for a secret, and the secret if it is new.
func startShared(t *testing.T, dir string, renew bool) (site, string) {
	server, err := New(t.Context(), literal{}, Options{Desk: dir, Access: SignIn, NewSecret: renew})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return serve(t, server), server.Secret
}

func (s site) callAs(t *testing.T, secret, route, body string) reply {
	method, path, _ := strings.Cut(route, " ")
	return s.send(t.Context(), method, path, strings.NewReader(body),
		map[string]string{"Authorization": "Bearer " + secret, "Content-Type": "text/plain"})
}

func TestEveryRouteNeedsTheSecret(t *testing.T) {
	s, secret := startShared(t, t.TempDir(), false)
	s.callAs(t, secret, "POST /v1/predict", bridge).expect(t, 200, `"cases":[1]`)
	for route := range allRoutes() {
		if route != "GET /healthz" && route != "GET /sign-in" {
			route = strings.NewReplacer("{id}", "1", "{$}", "").Replace(route) + "?version=1"
			s.call(t, route, `{"version":1,"note":"a"}`).expect(t, 401, "")
		}
	}
	s.call(t, "GET /healthz", "").expect(t, 200, "ok")
	s.callAs(t, secret, "PUT /v1/cases/1/note", `{"version":1,"note":"a","by":"ana"}`).expect(t, 200, `"note_by":"ana"`)
}

func TestTheSecretIsMadeOnceAndKeptAsAHash(t *testing.T) {
	dir := t.TempDir()
	_, secret := startShared(t, dir, false)
	if kept, err := os.ReadFile(filepath.Join(dir, gateFile)); err != nil || strings.Contains(string(kept), secret) {
		t.Errorf("the desk keeps %s: %v", kept, err)
	}
	again, none := startShared(t, dir, false)
	if again.callAs(t, secret, "GET /v1/cases", "").expect(t, 200, "cases"); none != "" {
		t.Error("a second start made another secret")
	}
	renewed, other := startShared(t, dir, true)
	renewed.callAs(t, secret, "GET /v1/cases", "").expect(t, 401, "wrong")
	renewed.callAs(t, other, "GET /v1/cases", "").expect(t, 200, "cases")
}

func TestGuessesAreLimited(t *testing.T) {
	s, secret := startShared(t, t.TempDir(), false)
	for range freeGuesses {
		s.callAs(t, "wrong", "GET /v1/cases", "").expect(t, 401, "wrong")
	}
	refused := s.callAs(t, secret, "GET /v1/cases", "")
	if refused.expect(t, 429, "too many"); refused.header.Get("Retry-After") != "15" {
		t.Errorf("the headers are %v", refused.header)
	}
}

// TestWhoIsLetInBeyondLoopback asks the handler alone: nothing is dialled.
func TestWhoIsLetInBeyondLoopback(t *testing.T) {
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
	for access, want := range map[Access]int{Local: 403, SignIn: 401, BehindProxy: 200} {
		server, err := New(t.Context(), literal{}, Options{Access: access})
		if err != nil {
			t.Fatal(err)
		}
		got := httptest.NewRecorder()
		if server.ServeHTTP(got, httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil)); got.Code != want {
			t.Errorf("access %d gives %d, want %d", access, got.Code, want)
		}
	}
}

func TestAProxyNamesTheAuthor(t *testing.T) {
	s := startWith(t, literal{}, Options{Desk: t.TempDir(), Access: BehindProxy, NameHeader: "X-User"})
	s.post(t.Context(), "text/plain", bridge)
	change := strings.NewReader(`{"version":1,"post":"2","stance":"deny","by":"another"}`)
	s.send(t.Context(), http.MethodPut, "/v1/cases/1/stance", change, map[string]string{"X-User": "bo"}).
		expect(t, 200, `"reviewed_by":"bo"`)
}

func TestSigningInInABrowser(t *testing.T) {
	s, secret := startShared(t, t.TempDir(), false)
	s.callAs(t, secret, "POST /v1/predict", bridge)
	tab := browsertest.Open(t)
	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(401, chromedp.Navigate(s.url("/cases/1")))
	tab.ExpectSound()
	tab.Expect(shows("body", "bridge"), "false")
	tab.Load(401, typeIn("[name=name]", "Ana"), typeIn("[name=secret]", "wrong"+kb.Enter))
	tab.Expect(shows(".failure", "not this server's secret"), "true")
	tab.Do(typeIn("[name=secret]", secret+kb.Enter))
	tab.Await("location.pathname + document.cookie", "/cases/1")
	tab.Do(click("#t1-1 [value=deny]"), click("#noting summary"), typeIn("#note", "rang"), click("#save-note"))
	tab.Await(shows("#noting", "Last changed by Ana")+"&&"+shows("#t1-1", "corrected by Ana"), "true")
	tab.Do(click("nav button"))
	tab.Await(shown("h1"), "Sign in")
	tab.Load(401, chromedp.Navigate(s.url("/cases/1")))
}
