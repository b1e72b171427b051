package server

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"hearsay/internal/view/plain"
)

// Access says who may use a server.
type Access int

const (
	// Local answers only the connections that come over loopback.
	Local Access = iota
	// SignIn answers whoever has the secret: in a session that it began, or as a bearer token.
	SignIn
	// BehindProxy answers everyone, as only a proxy that signs people in can reach the server.
	BehindProxy
)

// guard lets in whom Access admits, and keeps other sites' pages from using the server through a visitor's browser.
func (s *service) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The rest of the policy is in each page, as it is in a saved report.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin") // a site that a reply links to learns nothing of the desk
		w.Header().Set("Cache-Control", "private, no-cache")
		local, overTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		switch {
		case overTCP && !local.IP.IsLoopback() && s.Access == Local:
			writeError(w, refuse(http.StatusForbidden, "this server answers only its own machine; see server.Options.Access"))
		case overTCP && local.IP.IsLoopback() && s.Access != SignIn && foreign(r.Host):
			writeError(w, refuse(http.StatusForbidden, "on loopback, address this server as localhost or by its IP address"))
		case origins.Check(r) != nil:
			writeError(w, refuse(http.StatusForbidden, "another site's page may not post to this server"))
		case s.Access == BehindProxy:
			next.ServeHTTP(w, signedAs(r, r.Header.Get(s.NameHeader)))
		case s.Access == SignIn && r.URL.Path != "/healthz" && r.URL.Path != "/sign-in":
			s.requireSignIn(w, r, next)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// foreign reports whether a host is a name that anyone's DNS could have pointed at loopback.
func foreign(hostAndPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
	_, err := netip.ParseAddr(host)
	return err != nil && host != "" && host != "localhost" && !strings.HasSuffix(host, ".localhost")
}

type nameKey struct{}

func signedAs(r *http.Request, name string) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), nameKey{}, name))
}

// authorOf is the name that a request's sender signed in with, or else the one given.
func authorOf(r *http.Request, given string) string {
	const longestName = 60
	signed, _ := r.Context().Value(nameKey{}).(string)
	return plain.Cut(cmp.Or(signed, given), longestName)
}
