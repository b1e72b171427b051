package factcheck

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"os"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"hearsay/evidence"
	"hearsay/internal/match"
	"hearsay/internal/progress"
	"hearsay/internal/sqlite"
	"hearsay/thread"
)

const (
	// MostFound is how many checks Search returns.
	MostFound  = 5
	mostRecent = 10_000
	mostLike   = 3
	leastLike  = 0.05 // the score below which a claim is not worth a look
)

// Store is the fact-checks of a folder, as they were when it was opened. It is safe for concurrent use.
type Store struct {
	embedder *match.Embedder
	index    *match.Index
	entries  []*entry
	pages    map[string][]int // the places of the checks on each
	// recent spares a search for each copy of a post, and each time that a desk shows a case.
	recent *lru.Cache[string, []match.Hit]
}

// Open reads a folder that Add has filled.
func Open(ctx context.Context, dir string, log progress.Log) (_ *Store, err error) {
	s := &Store{pages: map[string][]int{}}
	if s.recent, err = lru.New[string, []match.Hit](mostRecent); err != nil {
		return nil, err
	}
	if s.entries, err = readEntries(ctx, dir); err != nil {
		return nil, fmt.Errorf("%s: %w", storePath(dir), err)
	}
	if len(s.entries) == 0 {
		return nil, fmt.Errorf("%s holds no fact-checks; import some with `pipeline fact-checks add FILE --into %[1]s`", dir)
	}
	if s.embedder, err = match.Open(ctx, log.Out); err != nil {
		return nil, err
	}
	stale := slices.DeleteFunc(slices.Clone(s.entries), func(e *entry) bool { return match.Current(e.embedding) })
	if len(stale) > 0 {
		log.Notef("%d fact-checks are embedded again at each start; `pipeline fact-checks add` with their files mends that",
			len(stale))
	}
	if err := embed(ctx, stale, log); err != nil {
		return nil, err
	}
	claims, wordings := make([]match.Claim, len(s.entries)), make([]string, len(s.entries))
	for i, e := range s.entries {
		if claims[i], err = match.Parse(e.embedding); err != nil {
			return nil, err
		}
		if wordings[i], e.embedding = e.Claim, nil; pageOf(e.Check) != "" {
			s.pages[pageOf(e.Check)] = append(s.pages[pageOf(e.Check)], i)
		}
	}
	s.index = match.NewIndex(claims, wordings)
	return s, nil
}

func readEntries(ctx context.Context, dir string) ([]*entry, error) {
	if _, err := os.Stat(storePath(dir)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, err := sqlite.Open(storePath(dir), "busy_timeout(60000)")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return load(ctx, db)
}

// Fingerprint changes with any check. That of a nil Store is empty.
func (s *Store) Fingerprint() string {
	if s == nil {
		return ""
	}
	sum := sha256.New()
	for _, e := range s.entries {
		fmt.Fprintln(sum, e.Check)
	}
	return fmt.Sprintf(" with fact-checks %.6x", sum.Sum(nil))
}

// pageOf is empty for a check with no address, or with only its publisher's.
func pageOf(c thread.Check) string {
	return append(match.Pages(thread.PostReading{Links: []string{c.URL}}), "")[0]
}

func (s *Store) check(hit match.Hit) thread.Check {
	c := s.entries[hit.Place].Check
	c.RatedAs, c.Score, c.Accepted = RatedAs(c.Rating), math.Floor(hit.Score*1e4)/1e4, hit.Accepted()
	return c
}

func (s *Store) hits(ctx context.Context, text string) ([]match.Hit, error) {
	key := match.Clean(text)
	if hits, found := s.recent.Get(key); found {
		return hits, nil
	}
	claims, err := s.embedder.Claims(ctx, match.Post, text)
	if err != nil {
		return nil, err
	}
	hits := s.index.Search(claims[0])
	s.recent.Add(key, hits)
	return hits, nil
}

// Search returns the checks that are most like a text, the best first.
func (s *Store) Search(ctx context.Context, text string) ([]thread.Check, error) {
	hits, err := s.hits(ctx, text)
	checks := []thread.Check{}
	for _, hit := range hits[:min(len(hits), MostFound)] {
		checks = append(checks, s.check(hit))
	}
	return checks, err
}

// Find returns the checks of a reading's claim, and those that its posts link to. A nil Store finds nothing.
func (s *Store) Find(ctx context.Context, r thread.Reading) (m thread.Matches, err error) {
	if s == nil {
		return m, nil
	}
	hits, err := s.hits(ctx, r.Subject())
	if err != nil {
		return m, err
	}
	cited := s.cited(r, hits)
	m.FactChecks = []thread.Check{}
	for rank, hit := range hits {
		c := s.check(hit)
		switch at := slices.IndexFunc(cited, func(other citation) bool { return other.Place == hit.Place }); {
		case at >= 0 && c.Accepted:
			c.CitedBy, cited = cited[at].post, slices.Delete(cited, at, at+1)
			m.FactChecks = append(m.FactChecks, c)
		case at >= 0:
		case c.Accepted && rank < MostFound:
			m.FactChecks = append(m.FactChecks, c)
		case !c.Accepted && hit.Score >= leastLike && len(m.LikeClaims) < mostLike:
			m.LikeClaims = append(m.LikeClaims, c)
		}
	}
	for _, citation := range cited {
		c := s.check(citation.Hit)
		c.Accepted, c.CitedBy = true, citation.post
		m.FactChecks = append(m.FactChecks, c)
	}
	if len(m.FactChecks) == 0 {
		m.Searches = searches(r.Subject())
	}
	return m, nil
}

type citation struct {
	match.Hit
	post string
}

// cited returns a check for each known page that a post links to: of several on one page, the likest.
func (s *Store) cited(r thread.Reading, hits []match.Hit) (found []citation) {
	met := map[string]bool{}
	for _, post := range r.Posts {
		for _, page := range evidence.Pages(post) {
			places := s.pages[page]
			if len(places) == 0 || met[page] {
				continue
			}
			hit := match.Hit{Place: places[0]}
			if at := slices.IndexFunc(hits, func(h match.Hit) bool { return slices.Contains(places, h.Place) }); at >= 0 {
				hit = hits[at]
			}
			found, met[page] = append(found, citation{hit, post.ID}), true
		}
	}
	return found
}

func searches(claim string) []thread.Search {
	const mostWords, mostLetters = 14, 100
	words := strings.Fields(fmt.Sprintf("%.*s", 2*mostLetters, match.Clean(claim)))
	if len(words) == 0 {
		return nil
	}
	query := fmt.Sprintf("%.*s", mostLetters, strings.Join(words[:min(len(words), mostWords)], " "))
	return []thread.Search{
		{Name: "Fact Check Explorer", URL: "https://toolbox.google.com/factcheck/explorer/search/" +
			strings.ReplaceAll(url.QueryEscape(query), "+", "%20")},
		{Name: "DuckDuckGo", URL: "https://duckduckgo.com/?q=" + url.QueryEscape(query+" fact check")},
	}
}
