package shares

import (
	"cmp"
	"context"
	"slices"

	"hearsay/internal/match/story"
	"hearsay/internal/progress"
	"hearsay/thread"
)

// sourceOf is as much of a reading as decides its story.
func sourceOf(t thread.Thread, reading thread.Reading) thread.Reading {
	r := thread.Reading{ID: t.ID, Restated: cmp.Or(reading.Restated, t.Restated)}
	if s := t.Source(); !s.StandIn {
		r.Posts = []thread.PostReading{{ID: s.ID, Text: s.Text, Time: s.Time, URL: s.Meta.URL, Links: s.Meta.Links}}
	}
	return r
}

// FindStories groups the threads as `predict --stories` does, unless the input names the story of each.
func (c *Census) FindStories(ctx context.Context, log progress.Log) error {
	if c.By != ByStory || !slices.ContainsFunc(c.threads, func(t countedThread) bool { return t.group == "" }) {
		return nil
	}
	sorter, err := story.NewSorter()
	if err != nil {
		return err
	}
	defer sorter.Close()
	for _, source := range c.sources {
		if err := sorter.Write(source); err != nil {
			return err
		}
	}
	place := 0
	return sorter.Sort(ctx, log, nil, func(r thread.Reading) error {
		c.threads[place].group = r.Story
		place++
		return nil
	})
}

// openings returns, for each story, what the first of its threads says.
func (c *Census) openings() map[string]string {
	first := map[string]string{}
	for i, source := range slices.Backward(c.sources) {
		first[c.threads[i].group] = cmp.Or(source.Subject(), first[c.threads[i].group])
	}
	return first
}
