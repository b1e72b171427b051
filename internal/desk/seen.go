package desk

import (
	"context"
	"errors"
	"slices"

	"hearsay/evidence"
)

const mostSeen = 5 // of each kind

// Seen is an earlier case with a like claim, the same links, or both.
type Seen struct {
	Case      Summary `json:"case"`
	LikeClaim bool    `json:"like_claim"`
	Links     int     `json:"links"` // the pages that both cite
}

// SeenBefore returns the earlier cases that bear on one, those with a like claim first.
func (d *Desk) SeenBefore(ctx context.Context, c Case) (seen []Seen, err error) {
	likes, err := d.likes(ctx, c.ID)
	if err != nil && !errors.Is(err, ErrNoEncoders) { // Settled tells of that
		return nil, err
	}
	for _, l := range likes {
		if l.id < c.ID && len(seen) < mostSeen {
			seen = append(seen, Seen{Case: Summary{ID: l.id}, LikeClaim: true})
		}
	}
	err = d.read(ctx, func(t *transaction) {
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

func (t *transaction) indexLinks(s stored) {
	t.exec("DELETE FROM links WHERE case_id = ?", s.ID)
	for _, post := range s.Reading.Posts {
		for _, page := range evidence.Pages(post) {
			t.exec("INSERT OR IGNORE INTO links VALUES (?, ?)", s.ID, page)
		}
	}
}
