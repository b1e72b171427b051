package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"hearsay/internal/match"
	"hearsay/thread"
)

// ErrNoEncoders is wrapped where claims cannot be compared, as on a machine that could never download the encoders.
var ErrNoEncoders = errors.New("claims cannot be compared")

// state is all of a case that its story depends on.
type state struct {
	id, pin      int64
	claimVersion int
}

// comparison is the claims of all cases at one moment, in the order of their ids.
type comparison struct {
	*match.Posts
	states  []state
	sources []match.Source
	stories func() ([][]int, error)
}

func (c *comparison) place(id int64) (int, bool) {
	return slices.BinarySearchFunc(c.states, id, func(s state, id int64) int { return int(s.id - id) })
}

// comparisons keeps the latest, which serves until a case comes, goes, or gets another claim or story.
type comparisons struct {
	sync.Mutex
	latest comparison
}

func (d *Desk) compare(ctx context.Context) (comparison, error) {
	d.comparisons.Lock()
	defer d.comparisons.Unlock()
	old, now := d.comparisons.latest, comparison{}
	err := d.read(ctx, func(t *transaction) {
		now.states = rows(t, func(s *state) []any { return []any{&s.id, &s.claimVersion, &s.pin} },
			"SELECT id, claim_version, coalesce(pin, 0) FROM cases LEFT JOIN pins ON case_id = id ORDER BY id")
	})
	if err != nil || old.Posts != nil && slices.Equal(now.states, old.states) {
		return old, err
	}
	now.sources = make([]match.Source, len(now.states))
	var unknown []int
	for i, s := range now.states {
		if at, found := old.place(s.id); found && old.states[at].claimVersion == s.claimVersion {
			now.sources[i] = old.sources[at]
		} else {
			unknown = append(unknown, i)
		}
		now.sources[i].Pin = s.pin
	}
	const batchSize = 256
	for places := range slices.Chunk(unknown, batchSize) {
		if err := d.fillSources(ctx, &now, places); err != nil {
			return now, err
		}
	}
	now.Posts = match.NewPosts(now.sources)
	now.stories = sync.OnceValues(func() ([][]int, error) { return now.Group(context.WithoutCancel(ctx)) })
	d.comparisons.latest = now
	return now, nil
}

// fillSources takes claims from their table, and embeds those that it lacks.
func (d *Desk) fillSources(ctx context.Context, c *comparison, places []int) error {
	var lacking []int
	var texts []string
	err := d.read(ctx, func(t *transaction) {
		for _, i := range places {
			id, source := c.states[i].id, &c.sources[i]
			const stored = " FROM claims WHERE case_id = ? AND claim_version = ?"
			claim, err := match.Parse(cell[[]byte](t, "SELECT embedding"+stored, id, c.states[i].claimVersion))
			if err == nil {
				pages := cell[string](t, "SELECT pages"+stored, id, c.states[i].claimVersion)
				source.Claim, source.Pages = claim, strings.FieldsFunc(pages, func(r rune) bool { return r == '\n' })
			} else if t.exists(id) {
				r := t.load(id).Reading
				lacking, texts, source.Pages = append(lacking, i), append(texts, r.Subject()), match.Pages(r.Source())
			}
		}
	})
	if err != nil || len(lacking) == 0 {
		return err
	}
	embedder, err := match.Open(ctx, nil)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoEncoders, err)
	}
	claims, err := embedder.Claims(ctx, match.Post, texts...)
	if err != nil {
		return err
	}
	return d.write(ctx, func(t *transaction) {
		for at, i := range lacking {
			c.sources[i].Claim = claims[at]
			t.exec("INSERT OR REPLACE INTO claims SELECT id, ?, ?, ? FROM cases WHERE id = ?",
				c.states[i].claimVersion, strings.Join(c.sources[i].Pages, "\n"), claims[at].Bytes(), c.states[i].id)
		}
	})
}

func (t *transaction) exists(id int64) bool {
	return cell[bool](t, "SELECT 1 FROM cases WHERE id = ?", id)
}

// like is a case whose claim is like another's.
type like struct {
	id       int64
	likeness float64
}

// likes returns the cases with a claim like that of one, the likest first. The user's choice of stories goes first.
func (d *Desk) likes(ctx context.Context, id int64) (found []like, err error) {
	c, err := d.compare(ctx)
	ours, known := c.place(id)
	if err != nil || !known {
		return nil, err
	}
	for i, s := range c.states {
		likeness := c.Likeness(ours, i)
		if pin := c.states[ours].pin; pin != 0 && s.pin == pin {
			likeness = max(likeness, sure)
		} else if pin != 0 && s.pin != 0 {
			continue
		}
		if i != ours && likeness >= 1 {
			found = append(found, like{s.id, likeness})
		}
	}
	slices.SortStableFunc(found, func(a, b like) int { return cmp.Compare(b.likeness, a.likeness) })
	return found, nil
}

// sure is the likeness from which a settled case counts as a fact-check. It is more than a story takes, since a wrong
// match is worse than none.
const sure = 1.25

var settledAs = map[string]string{"debunked": thread.False, "verified": thread.True}

// Settled returns the other cases with a like claim that are debunked or verified, as fact-checks.
func (d *Desk) Settled(ctx context.Context, id int64) (checks []thread.Check, err error) {
	likes, err := d.likes(ctx, id)
	if err != nil {
		return nil, err
	}
	err = d.read(ctx, func(t *transaction) {
		settled := column[int64](t, "SELECT id FROM cases WHERE status IN ('debunked', 'verified') ORDER BY id")
		for _, l := range likes {
			if _, found := slices.BinarySearch(settled, l.id); !found || len(checks) == mostSeen {
				continue
			}
			for _, s := range t.summaries("WHERE id = ?", l.id) {
				checks = append(checks, thread.Check{
					ID: fmt.Sprint("case ", s.ID), Case: s.ID, Claim: s.Claim, Publisher: fmt.Sprint("Case ", s.ID, " on this desk"),
					Rating: s.Status, RatedAs: settledAs[s.Status], Date: s.Updated.Format(time.DateOnly),
					Score: min(math.Floor(l.likeness/sure*50)/100, 1), Accepted: l.likeness >= sure,
				})
			}
		}
	})
	return checks, err
}
