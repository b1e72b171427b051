package shares

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// Sampler draws replies at random from threads that come one by one. Each reply's place in the draw follows from the
// seed and its ids, so a larger sample begins with a smaller one, and the order of the input does not matter.
type Sampler struct {
	Size, Seed int

	replies int
	drawn   []drawnRow
}

type drawnRow struct {
	Row
	place uint64
}

// Add offers the replies of a thread.
func (s *Sampler) Add(t thread.Thread) error {
	parents := t.Parents()
	for i, post := range t.Posts {
		if i == 0 || post.Blank() {
			continue
		}
		row := Row{Thread: t.ID, ID: post.ID, Text: post.Text, Source: t.Restated}
		if !t.Source().StandIn {
			row.Source = cmp.Or(row.Source, t.Source().Text)
		}
		if parents[i] > 0 {
			row.Answers = t.Posts[parents[i]].Text
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q", s.Seed, t.ID, post.ID))
		s.replies, s.drawn = s.replies+1, append(s.drawn, drawnRow{row, binary.BigEndian.Uint64(sum[:])})
	}
	if len(s.drawn)/2 > s.Size {
		s.trim()
	}
	return nil
}

func (s *Sampler) trim() {
	slices.SortFunc(s.drawn, func(a, b drawnRow) int { return cmp.Compare(a.place, b.place) })
	s.drawn = s.drawn[:min(len(s.drawn), s.Size)]
}

// Rows returns the sample in random order, so that its first rows are a random sample too.
func (s *Sampler) Rows() Sheet {
	s.trim()
	rows := make(Sheet, len(s.drawn))
	for i, drawn := range s.drawn {
		rows[i] = drawn.Row
	}
	return rows
}

// Promise says how narrow an interval the sample can give.
func (s *Sampler) Promise() string {
	size := min(s.Size, s.replies)
	about := func(share float64) string {
		b := Binomial(share, float64(size))
		return fmt.Sprintf("%s to %s", percent(b.Low), percent(b.High))
	}
	return fmt.Sprintf("This is a random sample of %s out of %s. By themselves, these labels give a share of 50%% a 95%% "+
		"interval of %s, and a share of 10%% one of %s. A good model narrows that, and having few threads widens it. "+
		"To halve the width, label four times as many.",
		plain.Counted(size, "reply", "replies"), plain.Number(s.replies), about(0.5), about(0.1))
}
