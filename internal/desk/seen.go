package desk

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"hearsay/evidence"
)

const (
	mostSeen = 5 // of each kind
	// Two claims are alike when the cosine of their gists is above this.
	likeness = 0.5
)

// Seen is an earlier case with a like claim, the same links, or both.
type Seen struct {
	Case      Summary `json:"case"`
	LikeClaim bool    `json:"like_claim"`
	Links     int     `json:"links"` // the pages that both cite
}

// SeenBefore returns the earlier cases that bear on one, those with a like claim first.
func (d *Desk) SeenBefore(ctx context.Context, c Case) (seen []Seen, err error) {
	err = d.read(ctx, func(t *transaction) {
		seen = t.likeClaims(c)
		for _, linked := range rows(t, func(s *Seen) []any { return []any{&s.Case.ID, &s.Links} }, `
			SELECT theirs.case_id, count(*) FROM links ours JOIN links theirs USING (page)
			WHERE ours.case_id = ?1 AND theirs.case_id < ?1 GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT ?2`, c.ID, mostSeen) {
			if i := slices.IndexFunc(seen, func(s Seen) bool { return s.Case.ID == linked.Case.ID }); i >= 0 {
				seen[i].Links = linked.Links
			} else {
				seen = append(seen, linked)
			}
		}
		for i, s := range seen {
			for _, summary := range t.summaries("WHERE id = ?", s.Case.ID) {
				seen[i].Case = summary
			}
		}
	})
	return seen, err
}

func (t *transaction) likeClaims(c Case) (seen []Seen) {
	const candidates = 50
	ours := gist(claim(c.Reading))
	if len(ours) == 0 {
		return nil
	}
	type candidate struct {
		id   int64
		gist string
	}
	for _, other := range rows(t, func(c *candidate) []any { return []any{&c.id, &c.gist} },
		"SELECT rowid, gist FROM words WHERE gist MATCH ? AND rowid < ? ORDER BY rank LIMIT ?",
		`"`+strings.Join(slices.Sorted(maps.Keys(ours)), `" OR "`)+`"`, c.ID, candidates) {
		theirs := map[string]bool{}
		for stem := range strings.FieldsSeq(other.gist) {
			theirs[stem] = true
		}
		cosine := float64(shared(ours, theirs)) / math.Sqrt(float64(len(ours)*len(theirs)))
		if cosine > likeness && len(seen) < mostSeen {
			seen = append(seen, Seen{Case: Summary{ID: other.id}, LikeClaim: true})
		}
	}
	return seen
}

func (t *transaction) indexLinks(s stored) {
	t.exec("DELETE FROM links WHERE case_id = ?", s.ID)
	for _, post := range s.Reading.Posts {
		for _, page := range evidence.Pages(post) {
			t.exec("INSERT OR IGNORE INTO links VALUES (?, ?)", s.ID, page)
		}
	}
}

func shared(a, b map[string]bool) (count int) {
	for member := range a {
		if b[member] {
			count++
		}
	}
	return count
}
