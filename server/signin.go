package server

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

var errSignedOut = refuse(http.StatusUnauthorized, `sign in, or send the secret as "Authorization: Bearer SECRET"`).
	advise("You are not signed in. Sign in, in another tab, and then try again here.")

// cookieName differs between desks, since servers on one host share their cookies.
func (g *gate) cookieName() string { return "hearsay-" + hashOf(g.Secret)[:8] }

func (g *gate) tokenOf(r *http.Request) string {
	if cookie, err := r.Cookie(g.cookieName()); err == nil {
		return cookie.Value
	}
	return ""
}

// requireSignIn passes on a request that has a session or the secret. A page that has neither shows the form instead.
func (s *service) requireSignIn(w http.ResponseWriter, r *http.Request, next http.Handler) {
	w.Header().Set("Cache-Control", "no-store") // or going back would show a case after signing out
	if name, signedIn := s.gate.nameOf(s.gate.tokenOf(r)); signedIn {
		next.ServeHTTP(w, signedAs(r, name))
		return
	}
	var err error = errSignedOut
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	bearer := strings.EqualFold(scheme, "Bearer")
	if bearer {
		err = s.gate.check(r, strings.TrimSpace(secret))
	}
	switch {
	case err == nil:
		next.ServeHTTP(w, r)
	case bearer || strings.HasPrefix(r.URL.Path, "/v1/") || !strings.Contains(r.Header.Get("Accept"), "text/html"):
		challenge(w, err)
		writeError(w, err)
	default:
		s.writeSignIn(w, r, signInView{Next: r.URL.RequestURI()}, refusal{status: http.StatusUnauthorized})
	}
}

func challenge(w http.ResponseWriter, err error) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	if errors.Is(err, errGuessing) {
		w.Header().Set("Retry-After", strconv.Itoa(int(guessTime/time.Second)))
	}
}

type signInView struct{ Name, Next string }

func (s *service) writeSignIn(w http.ResponseWriter, r *http.Request, it signInView, failure error) {
	challenge(w, failure)
	p := s.newPage(r, "Sign in", failure)
	p.frame.Script = ""
	p.write(w, render(p, "sign-in", it))
}

func (s *service) signIn(w http.ResponseWriter, r *http.Request) {
	const maxForm = 16 << 10
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	it := signInView{Name: authorOf(r, r.PostFormValue("name")), Next: r.PostFormValue("next")}
	var token string
	err := s.gate.check(r, strings.TrimSpace(r.PostFormValue("secret")))
	if err == nil {
		token, err = s.gate.begin(it.Name)
	}
	if err != nil {
		s.writeSignIn(w, r, it, err)
		return
	}
	s.setCookie(w, r, token, int(sessionTime/time.Second))
	redirect(w, "./"+strings.TrimLeft(it.Next, "/")) // which never leads to another site
}

func (s *service) signOut(w http.ResponseWriter, r *http.Request) {
	if err := s.gate.end(s.gate.tokenOf(r)); err != nil {
		writeError(w, err)
		return
	}
	s.setCookie(w, r, "", -1)
	redirect(w, "./")
}

// setCookie names no path, so that the cookie is for the folder of /sign-in, wherever a proxy has put that.
func (s *service) setCookie(w http.ResponseWriter, r *http.Request, token string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: s.gate.cookieName(), Value: token, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
