package story

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/match"
	"hearsay/internal/progress"
	"hearsay/thread"
)

// Sorter sorts readings into stories. They wait in a temporary file, so that only their claims take memory.
type Sorter struct {
	file    *os.File
	ends    []int64 // of each reading in the file
	sources []match.Source
	texts   []string
}

// waiting is a reading with the labels that its JSON leaves out.
type waiting struct {
	Reading thread.Reading
	Label   string
	Given   [][2]string
}

// NewSorter returns a Sorter, to be closed.
func NewSorter() (*Sorter, error) {
	file, err := os.CreateTemp("", "hearsay-stories-")
	if err != nil {
		return nil, fmt.Errorf("sorting the threads into stories: %w", err)
	}
	_ = os.Remove(file.Name()) // so that it is gone however the process ends; Windows removes no open file
	return &Sorter{file: file, ends: []int64{0}}, nil
}

// Close removes the temporary file.
func (s *Sorter) Close() error {
	defer os.Remove(s.file.Name())
	return s.file.Close()
}

// Write adds a reading.
func (s *Sorter) Write(r thread.Reading) error {
	w := waiting{Reading: r, Label: r.Label}
	for _, post := range r.Posts {
		w.Given = append(w.Given, [2]string{post.Given, post.GivenBasis})
	}
	record, err := json.Marshal(w)
	if err == nil {
		_, err = s.file.Write(record)
	}
	s.ends = append(s.ends, s.ends[len(s.ends)-1]+int64(len(record)))
	s.sources, s.texts = append(s.sources, match.Source{Pages: match.Pages(r.Source())}), append(s.texts, r.Subject())
	return err
}

func (s *Sorter) read(place int) (thread.Reading, error) {
	var w waiting
	record := io.NewSectionReader(s.file, s.ends[place], s.ends[place+1]-s.ends[place])
	err := json.NewDecoder(record).Decode(&w)
	w.Reading.Label = w.Label
	for i, given := range w.Given {
		w.Reading.Posts[i].Given, w.Reading.Posts[i].GivenBasis = given[0], given[1]
	}
	return w.Reading, err
}

// Sort gives eachStory the stories, those with the most threads first. It then gives eachReading the readings in the
// order in which they came, each with its story. Either may be nil.
func (s *Sorter) Sort(
	ctx context.Context, log progress.Log, eachStory func(thread.Story) error, eachReading func(thread.Reading) error,
) error {
	groups, err := s.group(ctx, log)
	if err != nil {
		return err
	}
	stories, met := make([]*thread.Story, len(s.sources)), map[string]int{}
	for _, places := range groups {
		readings := make([]thread.Reading, len(places))
		for i, place := range places {
			if readings[i], err = s.read(place); err != nil {
				return err
			}
		}
		story := Pool(readings)
		if met[story.ID]++; met[story.ID] > 1 { // two inputs may have threads with one id, and no words
			Name(&story, fmt.Sprint(story.ID, "-", met[story.ID]))
		}
		brief := &thread.Story{ID: story.ID, StoryVerdict: story.StoryVerdict}
		for _, place := range places {
			stories[place] = brief
		}
		if err := ctx.Err(); err != nil {
			return err
		} else if eachStory != nil {
			if err := eachStory(story); err != nil {
				return err
			}
		}
	}
	for place := 0; place < len(stories) && eachReading != nil; place++ {
		r, err := s.read(place)
		r.Story, r.StoryVerdict = stories[place].ID, &stories[place].StoryVerdict
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		} else if err := eachReading(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) group(ctx context.Context, log progress.Log) ([][]int, error) {
	const batchSize = 256
	embedder, err := match.Open(ctx, log.Out)
	if err != nil {
		return nil, err
	}
	meter, done := log.Meter("comparing claims"), 0
	defer meter.Clear()
	for texts := range slices.Chunk(s.texts, batchSize) {
		claims, err := embedder.Claims(ctx, match.Post, texts...)
		if err != nil {
			return nil, err
		}
		for _, claim := range claims {
			s.sources[done].Claim, done = claim, done+1
		}
		meter.Show(done, len(s.texts), "")
	}
	return match.NewPosts(s.sources).Group(ctx)
}
