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

	"hearsay/thread"
)

// QueueSize is how many replies the queue offers at a time.
const QueueSize = 20

// Doubt is a reply that the model is unsure of, with what a reader needs to judge it.
type Doubt struct {
	Case    int64              `json:"case"`
	Version int                `json:"version"`
	Claim   string             `json:"claim"`
	Debunk  bool               `json:"debunk,omitempty"`  // the first post denies the rumour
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
		queue = t.describe(queue)
	})
	return queue, err
}

// Describe fills in doubts that have only their Case and the ID of their Post, as these now are. Those that are no
// longer on the desk are left out.
func (d *Desk) Describe(ctx context.Context, doubts []Doubt) (described []Doubt, err error) {
	err = d.read(ctx, func(t *transaction) { described = t.describe(doubts) })
	return described, err
}

func (t *transaction) describe(doubts []Doubt) (described []Doubt) {
	cases, posts := map[int64]stored{}, map[int64]map[string]thread.PostReading{}
	for _, doubt := range doubts {
		id := doubt.Case
		if posts[id] == nil && cell[bool](t, "SELECT true FROM cases WHERE id = ?", id) {
			cases[id] = t.load(id)
			posts[id] = byID(cases[id].Reading.Posts)
		}
		s := cases[id]
		post, found := posts[id][doubt.Post.ID]
		if !found {
			continue
		}
		doubt = Doubt{
			Case: id, Version: s.Version, Claim: claim(s.Reading), Debunk: s.debunk(), Classes: s.Reading.StanceClasses(),
		}
		doubt.Post = s.reviewed(post, doubt.Classes)
		if above := posts[id][post.Parent]; above.Parent != "" {
			doubt.Answers = above.Text
		}
		described = append(described, doubt)
	}
	return described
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
// one, and the others are context. A restated claim stands in place of its source's text, unless that is a debunk.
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
		if post.Parent == "" && s.Reading.Restated != "" && !s.debunk() {
			post.Text, stance = s.Reading.Restated, "" // the stance was that of other words
		}
		line.Posts = append(line.Posts,
			exportedPost{post.ID, post.Parent, post.Author, post.Time, post.Text, stance})
	}
	return line
}
