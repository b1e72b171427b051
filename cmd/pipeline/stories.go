package main

import (
	"errors"

	"github.com/spf13/cobra"

	"hearsay/internal/match/story"
	"hearsay/internal/view"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// storyViews holds readings back until all have come. Views for people then get stories, and the others get the
// readings in the order of the input.
type storyViews struct {
	*story.Sorter
	cmd   *cobra.Command
	views []view.Writer
}

func (s storyViews) Close() error {
	var people []view.StoryWriter
	var tables []view.Writer
	for _, v := range s.views {
		if file, isFile := v.(*outFile); isFile {
			v = file.view
		}
		if forPeople, tellsStories := v.(view.StoryWriter); tellsStories {
			people = append(people, forPeople)
		} else {
			tables = append(tables, v)
		}
	}
	stories, alone := 0, 0
	eachStory := func(one thread.Story) (err error) {
		write := func(v view.StoryWriter) error { return v.WriteStory(one) }
		if stories++; one.Threads == 1 {
			alone, write = alone+1, func(v view.StoryWriter) error { return v.Write(one.Readings[0]) }
		}
		return each(people, write)
	}
	var eachReading func(thread.Reading) error
	if tables != nil {
		eachReading = func(r thread.Reading) error { return each(tables, func(v view.Writer) error { return v.Write(r) }) }
	}
	err := s.Sort(s.cmd.Context(), console(s.cmd).Log, eachStory, eachReading)
	if err != nil {
		return err
	}
	console(s.cmd).Notef("%s, %s of them with one thread", plain.Counted(stories, "story", "stories"), plain.Number(alone))
	for _, v := range s.views {
		err = errors.Join(err, v.Close())
	}
	return err
}

// each stops at the first failure.
func each[T any](items []T, do func(T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}
