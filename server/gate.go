package server

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	json "github.com/go-json-experiment/json/v1"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"hearsay/internal/atomicfile"
)

const (
	gateFile    = "access.json"
	sessionTime = 30 * 24 * time.Hour
	// An address has freeGuesses at the secret, and then one every guessTime.
	freeGuesses  = 5
	guessTime    = 15 * time.Second
	mostGuessers = 10_000
)

var (
	errWrongSecret = refuse(http.StatusUnauthorized, "the secret is wrong").advise("That is not this server's secret.")
	errGuessing    = refuse(http.StatusTooManyRequests, "too many wrong secrets from this address").
			advise("Too many wrong tries. Wait %d seconds.", guessTime/time.Second)
)

// gate knows the secret and the sessions, by their hashes alone. Both are 128 random bits, which no slow hash would
// make harder to guess.
type gate struct {
	Secret   string             `json:"secret_sha256"`
	Sessions map[string]session `json:"sessions"`

	path     string // empty where nothing is kept
	lock     sync.Mutex
	guessers *lru.Cache[netip.Prefix, *rate.Limiter]
}

type session struct {
	Name    string    `json:"name"`
	Expires time.Time `json:"expires"`
}

func hashOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// openGate reads the gate of the desk in a folder, which may be empty for none. It returns a secret where it made one.
func openGate(dir string, renew bool) (g *gate, secret string, err error) {
	g = &gate{Sessions: map[string]session{}}
	if g.guessers, err = lru.New[netip.Prefix, *rate.Limiter](mostGuessers); err != nil {
		return nil, "", err
	}
	if dir != "" {
		g.path = filepath.Join(dir, gateFile)
	}
	if dir != "" && !renew {
		kept, err := os.ReadFile(g.path)
		if err == nil && (json.Unmarshal(kept, g) != nil || len(g.Secret) != 2*sha256.Size || g.Sessions == nil) {
			err = fmt.Errorf("%s is damaged; make a new secret with --new-secret", g.path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return g, "", err
		}
	}
	secret = rand.Text()
	g.Secret = hashOf(secret)
	return g, secret, g.save()
}

func (g *gate) save() error {
	if g.path == "" {
		return nil
	}
	return atomicfile.Write(g.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(g) })
}

// check takes a guess at the secret. Past the limit even the right one is refused, or the limit would stop nobody.
func (g *gate) check(r *http.Request, secret string) error {
	g.lock.Lock()
	defer g.lock.Unlock()
	from := networkOf(r)
	guesses, known := g.guessers.Get(from)
	switch {
	case known && guesses.Tokens() < 1:
		return errGuessing
	case subtle.ConstantTimeCompare([]byte(hashOf(secret)), []byte(g.Secret)) == 1:
		return nil
	case !known:
		guesses = rate.NewLimiter(rate.Every(guessTime), freeGuesses)
		g.guessers.Add(from, guesses)
	}
	guesses.Allow()
	return errWrongSecret
}

// networkOf is a client's address. In IPv6 one client has a whole /64.
func networkOf(r *http.Request) netip.Prefix {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // all that have none count as one
	address := remote.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network
}

// begin returns the token of a new session.
func (g *gate) begin(name string) (string, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	maps.DeleteFunc(g.Sessions, func(_ string, s session) bool { return time.Now().After(s.Expires) })
	token := rand.Text()
	g.Sessions[hashOf(token)] = session{name, time.Now().Add(sessionTime)}
	return token, g.save()
}

func (g *gate) end(token string) error {
	g.lock.Lock()
	defer g.lock.Unlock()
	delete(g.Sessions, hashOf(token))
	return g.save()
}

func (g *gate) nameOf(token string) (name string, signedIn bool) {
	g.lock.Lock()
	defer g.lock.Unlock()
	s := g.Sessions[hashOf(token)]
	return s.Name, time.Now().Before(s.Expires)
}
