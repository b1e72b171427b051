package server

import (
	"context"
	"net/http"
	"time"

	"hearsay/internal/desk"
)

// watchTime is how often the server looks for watched cases that are due.
const watchTime = 30 * time.Second

// refreshed is the answer to fetching a case's link again.
type refreshed struct {
	Case   desk.Case `json:"case"`
	Change string    `json:"change"`
}

func (s *service) refreshCase(r *http.Request) (refreshed, error) {
	kept, err := s.refresh(r.Context(), caseID(r), s.progress.of(r))
	return refreshed{kept.Case, kept.Change}, err
}

// refresh joins to a case what its link now shows.
func (s *service) refresh(ctx context.Context, id int64, tell func(float64)) (desk.Kept, error) {
	c, err := s.desk.Case(ctx, id)
	if err != nil {
		return desk.Kept{}, err
	}
	if c.Watch == nil {
		return desk.Kept{}, refuse(http.StatusBadRequest, "this case did not come from a link")
	}
	parsed, err := s.parse(ctx, input{Text: c.Watch.Link})
	if err != nil {
		return desk.Kept{}, err
	}
	if len(parsed.Threads) != 1 {
		return desk.Kept{}, refuse(http.StatusBadGateway, "the link now shows %d threads", len(parsed.Threads))
	}
	origin := desk.Origin{Remarks: resultOf(parsed).remarks(), Link: c.Watch.Link}
	return s.keepOne(ctx, origin, tell, func() (desk.Draft, error) { return s.desk.JoinTo(ctx, id, parsed.Threads[0]) })
}

func (s *service) setWatch(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.decode(r); err != nil {
		return desk.Case{}, err
	}
	switch {
	case c.Minutes == nil:
		return desk.Case{}, refuse(http.StatusBadRequest, `the body needs "minutes"`)
	case *c.Minutes != 0 && !s.AllowLinks:
		return desk.Case{}, errNoLinks
	}
	return s.desk.SetWatch(r.Context(), caseID(r), *c.Minutes)
}

// watch refreshes the watched cases as they fall due, until ctx ends.
func (s *service) watch(ctx context.Context) {
	for {
		s.refreshDue(ctx, time.Now())
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchTime):
		}
	}
}

// refreshDue takes the cases one at a time. A failure of the desk itself leaves the rest for the next round.
func (s *service) refreshDue(ctx context.Context, now time.Time) {
	for done := map[int64]bool{}; ; {
		id, err := s.desk.NextDue(ctx, now)
		if id == 0 || err != nil || done[id] {
			return
		}
		done[id] = true
		if _, err := s.refresh(ctx, id, func(float64) {}); err != nil {
			if s.desk.WatchFailed(ctx, id, now, refusalOf(err).Detail) != nil {
				return
			}
		}
	}
}
