package desk

import (
	"context"
	"fmt"
	"time"
)

// The intervals at which a case may be watched, in minutes. A fetch that fails doubles the wait, up to the longest.
const (
	ShortestWatch = 15
	LongestWatch  = 24 * 60
)

// Watch is the link that a case came from, and how it is followed.
type Watch struct {
	Link    string `json:"link"`
	Minutes int    `json:"minutes"`           // between fetches; 0 where it is not watched
	Failure string `json:"failure,omitempty"` // of the last fetch
}

func (t *transaction) watch(id int64) *Watch {
	found := rows(t, func(w *Watch) []any { return []any{&w.Link, &w.Minutes, &w.Failure} },
		"SELECT link, minutes, failure FROM watches WHERE case_id = ?", id)
	if len(found) == 0 {
		return nil
	}
	return &found[0]
}

// link records that a copy has just come from a link.
func (t *transaction) link(s *stored, link string) {
	if link == "" {
		return
	}
	t.exec(`INSERT INTO watches (case_id, link) VALUES (?1, ?2) ON CONFLICT DO UPDATE
		SET link = ?2, failures = 0, failure = '', due = ?3 + 60 * minutes`, s.ID, link, t.now.Unix())
	s.Watch = t.watch(s.ID)
}

// SetWatch has a case from a link fetched again every so many minutes, or never for 0.
func (d *Desk) SetWatch(ctx context.Context, id int64, minutes int) (Case, error) {
	if minutes != 0 && (minutes < ShortestWatch || minutes > LongestWatch) {
		return Case{}, fmt.Errorf("%w: a case is watched every %d to %d minutes", ErrInvalid, ShortestWatch, LongestWatch)
	}
	return d.change(ctx, id, func(t *transaction, s *stored) {
		if s.Watch == nil {
			t.fail(fmt.Errorf("%w: this case did not come from a link", ErrInvalid))
		}
		t.exec("UPDATE watches SET minutes = ?1, due = ?2 + 60 * ?1 WHERE case_id = ?3", minutes, s.Checked.Unix(), id)
		s.Watch = t.watch(id)
	})
}

// NextDue returns the watched case that has waited longest at a time, or 0. It will not be due again for one interval,
// so that two servers on one desk do not both fetch it.
func (d *Desk) NextDue(ctx context.Context, now time.Time) (id int64, err error) {
	err = d.write(ctx, func(t *transaction) {
		id = cell[int64](t, `UPDATE watches SET due = ?1 + 60 * minutes WHERE case_id =
			(SELECT case_id FROM watches WHERE minutes > 0 AND due <= ?1 ORDER BY due LIMIT 1) RETURNING case_id`, now.Unix())
	})
	return id, err
}

// WatchFailed records why a case could not be fetched, and puts off the next try.
func (d *Desk) WatchFailed(ctx context.Context, id int64, now time.Time, failure string) error {
	return d.write(ctx, func(t *transaction) {
		t.exec(`UPDATE watches SET failure = ?, failures = failures + 1,
			due = ? + 60 * min(minutes << min(failures + 1, 10), ?) WHERE case_id = ?`, failure, now.Unix(), LongestWatch, id)
	})
}
