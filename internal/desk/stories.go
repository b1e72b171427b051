package desk

import (
	"context"
	"fmt"
	"slices"
)

// Story is the cases on one rumour. Any of them names it.
type Story struct {
	// Cases are the oldest first.
	Cases []Summary `json:"cases"`
}

// Stories returns the stories with more than one case, the largest first.
func (d *Desk) Stories(ctx context.Context) ([]Story, error) {
	c, err := d.compare(ctx)
	if err != nil {
		return nil, err
	}
	groups, err := c.stories()
	if err != nil {
		return nil, err
	}
	stories := []Story{}
	err = d.read(ctx, func(t *transaction) {
		for _, places := range groups {
			if len(places) == 1 {
				break
			}
			if s := t.story(c, places); len(s.Cases) > 1 {
				stories = append(stories, s)
			}
		}
	})
	return stories, err
}

// Story returns the story that a case is in.
func (d *Desk) Story(ctx context.Context, id int64) (s Story, err error) {
	c, err := d.compare(ctx)
	if err != nil {
		return s, err
	}
	place, found := c.place(id)
	if !found {
		return s, ErrNotFound
	}
	groups, err := c.stories()
	if err != nil {
		return s, err
	}
	places := groups[slices.IndexFunc(groups, func(places []int) bool { return slices.Contains(places, place) })]
	err = d.read(ctx, func(t *transaction) {
		if s = t.story(c, places); !t.exists(id) {
			t.fail(ErrNotFound)
		}
	})
	return s, err
}

func (t *transaction) story(c comparison, places []int) (s Story) {
	for _, place := range places {
		s.Cases = append(s.Cases, t.summaries("WHERE id = ?", c.states[place].id)...)
	}
	return s
}

// MergeStories makes one story of those of two cases, for good.
func (d *Desk) MergeStories(ctx context.Context, id, other int64) (Story, error) {
	ours, err := d.Story(ctx, id)
	if err != nil {
		return Story{}, err
	}
	theirs, err := d.Story(ctx, other)
	if err != nil {
		return Story{}, fmt.Errorf("case %d: %w", other, err)
	}
	return d.pin(ctx, id, slices.Concat(ours.Cases, theirs.Cases))
}

// TakeOut parts a case from the others of its story, for good. It returns the case's new story.
func (d *Desk) TakeOut(ctx context.Context, id int64) (Story, error) {
	s, err := d.Story(ctx, id)
	if err != nil {
		return Story{}, err
	}
	return d.pin(ctx, id, []Summary{{ID: id}}, slices.DeleteFunc(s.Cases, func(c Summary) bool { return c.ID == id }))
}

// pin gives each of some stories a new pin, and returns the story of a case.
func (d *Desk) pin(ctx context.Context, id int64, stories ...[]Summary) (Story, error) {
	if err := d.write(ctx, func(t *transaction) {
		last := cell[int](t, "SELECT coalesce(max(pin), 0) FROM pins")
		for i, cases := range stories {
			for _, c := range cases {
				t.exec("INSERT OR REPLACE INTO pins SELECT id, ? FROM cases WHERE id = ?", last+1+i, c.ID)
			}
		}
	}); err != nil {
		return Story{}, err
	}
	return d.Story(ctx, id)
}
