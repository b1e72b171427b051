package server

import (
	"context"
	"errors"
	"net/http"

	"hearsay/internal/desk"
	"hearsay/thread"
)

// mostDrafts is how often a case is drafted and read, while others keep sending it too.
const mostDrafts = 5

// keep drafts cases, has the model read them, and stores them. A draft that is not Changed is not read again.
func (s *service) keep(
	ctx context.Context, origin desk.Origin, tell func(float64), draft func() ([]desk.Draft, error),
) (kept []desk.Kept, err error) {
	for range mostDrafts {
		drafts, draftErr := draft()
		if draftErr != nil {
			return nil, draftErr
		}
		if err := s.readDrafts(ctx, drafts, tell); err != nil {
			return nil, err
		}
		if kept, err = s.desk.Keep(ctx, drafts, origin); !errors.Is(err, desk.ErrStale) {
			break
		}
	}
	return kept, err
}

func (s *service) readDrafts(ctx context.Context, drafts []desk.Draft, tell func(float64)) error {
	var threads []thread.Thread
	for _, draft := range drafts {
		if draft.Changed {
			threads = append(threads, draft.Thread)
		}
	}
	readings, err := s.predict(ctx, threads, tell)
	if err != nil {
		return err
	}
	for i := range drafts {
		if drafts[i].Changed {
			drafts[i].Reading, readings = readings[0], readings[1:]
		}
	}
	return nil
}

// keepOne is keep for one case.
func (s *service) keepOne(
	ctx context.Context, origin desk.Origin, tell func(float64), draft func() (desk.Draft, error),
) (desk.Kept, error) {
	kept, err := s.keep(ctx, origin, tell, func() ([]desk.Draft, error) {
		one, err := draft()
		return []desk.Draft{one}, err
	})
	if err != nil {
		return desk.Kept{}, err
	}
	return kept[0], nil
}

// keepSent puts the threads of a request on the desk, and their cases in the answer.
func (s *service) keepSent(r *http.Request, in input, threads []thread.Thread, answer *result) error {
	origin := desk.Origin{Remarks: answer.remarks(), Link: in.link(), Author: authorOf(r, "")}
	kept, err := s.keep(r.Context(), origin, s.progress.of(r), func() ([]desk.Draft, error) {
		drafts := make([]desk.Draft, len(threads))
		for i, t := range threads {
			draft, err := s.desk.Join(r.Context(), t)
			if err != nil {
				return nil, err
			}
			if in.Claim != "" && t.Restated == in.Claim { // it goes before the case's, which goes before a file's
				draft.Thread.Restated = in.Claim
			}
			draft.Changed = true // the model may be another
			drafts[i] = draft
		}
		return drafts, nil
	})
	for _, c := range kept {
		answer.Threads, answer.Cases = append(answer.Threads, c.Reading), append(answer.Cases, c.ID)
		answer.Changes = append(answer.Changes, c.Change)
	}
	return err
}
