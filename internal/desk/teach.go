package desk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/evidence"
	"hearsay/thread"
)

// QueueSize is how many replies the queue offers at a time.
const QueueSize = 20

// Doubt is a reply that the model is unsure of, with what a reader needs to judge it.
type Doubt struct {
	Case    int64              `json:"case"`
	Version int                `json:"version"`
	Claim   string             `json:"claim"`
	Answers string             `json:"answers,omitempty"` // the text of the reply above it
	Post    thread.PostReading `json:"post"`
	Classes []string           `json:"classes"`
}

func (t *transaction) indexDoubts(c Case) {
	open := slices.DeleteFunc(slices.Clone(c.Reading.Posts), func(post thread.PostReading) bool {
		return post.Parent == "" || post.Review != "" || blank(post)
	})
	slices.SortFunc(open, func(a, b thread.PostReading) int {
		return cmp.Or(cmp.Compare(a.Sure(), b.Sure()), cmp.Compare(a.ID, b.ID))
	})
	t.exec("DELETE FROM doubts WHERE case_id = ?", c.ID)
	if claim(c.Reading) == "" { // nobody could say what these replies support or deny
		return
	}
	for _, post := range open[:min(len(open), QueueSize)] {
		t.exec("INSERT INTO doubts VALUES (?, ?, ?)", c.ID, post.ID, post.Sure())
	}
}

// Queue returns the replies of all cases that the model is least sure of, and that the user has not reviewed.
func (d *Desk) Queue(ctx context.Context) (queue []Doubt, err error) {
	err = d.read(ctx, func(t *transaction) {
		queue = rows(t, func(d *Doubt) []any { return []any{&d.Case, &d.Post.ID} },
			"SELECT case_id, post FROM doubts ORDER BY sure, case_id, post LIMIT ?", QueueSize)
		loaded := map[int64]stored{}
		for i, doubt := range queue {
			if _, found := loaded[doubt.Case]; !found {
				loaded[doubt.Case] = t.load(doubt.Case)
			}
			s := loaded[doubt.Case]
			posts := byID(s.Reading.Posts)
			doubt.Version, doubt.Claim, doubt.Classes = s.Version, claim(s.Reading), s.Reading.StanceClasses()
			if doubt.Post = posts[doubt.Post.ID]; posts[doubt.Post.Parent].Parent != "" {
				doubt.Answers = posts[doubt.Post.Parent].Text
			}
			queue[i] = doubt
		}
	})
	return queue, err
}

// Labels counts what the user has corrected or confirmed.
type Labels struct {
	Posts, Cases int
	Stances      []string // those that occur
}

// Labels counts the labels that Export would write.
func (d *Desk) Labels(ctx context.Context) (labels Labels, err error) {
	err = d.read(ctx, func(t *transaction) {
		labels.Posts = cell[int](t, "SELECT count(*) FROM reviews WHERE stance != ''")
		labels.Cases = cell[int](t, "SELECT count(DISTINCT case_id) FROM reviews WHERE stance != ''")
		labels.Stances = column[string](t, "SELECT DISTINCT stance FROM reviews WHERE stance != '' ORDER BY 1")
	})
	return labels, err
}

// exported is a line of Hearsay's JSON Lines. It has no label: a verdict is the model's guess.
type exported struct {
	ID       string         `json:"id"`
	Platform string         `json:"platform,omitempty"`
	Event    string         `json:"event,omitempty"`
	Posts    []exportedPost `json:"posts"`
}

type exportedPost struct {
	ID     string    `json:"id"`
	Parent string    `json:"parent"`
	Author string    `json:"author,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Text   string    `json:"text"`
	Stance string    `json:"stance,omitempty"`
}

// Export writes, as JSON Lines, the threads in which the user corrected or confirmed a stance. Only those posts have
// one, and the others are context. A restated claim stands in place of its source's text, unless it is the opposite.
func (d *Desk) Export(ctx context.Context, w io.Writer) error {
	var ids []int64
	if err := d.read(ctx, func(t *transaction) {
		ids = column[int64](t, "SELECT DISTINCT case_id FROM reviews WHERE stance != '' ORDER BY 1")
	}); err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, id := range ids { // one at a time, so that a slow reader holds up no correction
		var s stored
		if err := d.read(ctx, func(t *transaction) { s = t.load(id) }); errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		line := s.exported()
		for taken[line.ID] {
			line.ID += fmt.Sprintf("-case-%d", id)
		}
		taken[line.ID] = true
		if err := json.NewEncoder(w).Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// ReadLabels returns the Export of the desk in a folder, which a server may have open.
func ReadLabels(ctx context.Context, dir string) ([]byte, error) {
	d, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	var lines bytes.Buffer
	if err = d.Export(ctx, &lines); err == nil && lines.Len() == 0 {
		err = fmt.Errorf("the desk %s has no labels yet: correct or confirm some stances first", dir)
	}
	return lines.Bytes(), err
}

func (s stored) exported() exported {
	line := exported{ID: s.Reading.ID, Platform: s.Reading.Platform, Event: s.Reading.Event}
	for _, post := range s.Reading.Posts {
		stance := s.reviews[post.ID].stance
		if s.Reading.Opposite { // as the model reads it
			stance = evidence.OtherSide(stance)
		} else if post.Parent == "" {
			post.Text = claim(s.Reading)
		}
		line.Posts = append(line.Posts,
			exportedPost{post.ID, post.Parent, post.Author, post.Time, post.Text, stance})
	}
	return line
}
