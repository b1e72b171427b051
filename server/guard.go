package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard keeps other sites' pages from using the server through a visitor's browser.
func guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The rest of the policy is in each page, as it is in a saved report.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin") // a site that a reply links to learns nothing of the desk
		switch {
		case rebound(r):
			writeError(w, refuse(http.StatusForbidden, "on loopback, address this server as localhost or by its IP address"))
		case origins.Check(r) != nil:
			writeError(w, refuse(http.StatusForbidden, "another site's page may not post to this server"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// rebound reports whether a request reached loopback under a name that anyone's
// DNS could have pointed there.
func rebound(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() || r.Host == "" {
		return false
	}
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	_, err := netip.ParseAddr(host)
	return err != nil && host != "localhost" && !strings.HasSuffix(host, ".localhost")
}
