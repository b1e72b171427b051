package shares

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearsay/internal/model"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// The ways to group replies that are no column of the input.
const (
	ByThread = "thread"
	ByStory  = "story"
	ByDay    = "day"
)

// ErrNoReplies is the error for an input of sources alone.
var ErrNoReplies = errors.New("the input has no reply with a text")

// IsColumn reports whether a way to group names a column of the input.
func IsColumn(by string) bool { return !slices.Contains([]string{"", ByThread, ByStory, ByDay}, by) }

// Census gathers what a model made of each reply, and keeps no reply's text.
type Census struct {
	By string // empty for all replies together
	// Trained, if set, has the threads that a user's own model learnt from.
	Trained model.Trained

	classes []string
	threads []countedThread
	sources []thread.Reading // of each thread, where they are grouped by story
	replies []countedReply
	models  []namedModel
	blank   int // replies with no text
	// warnings counts the threads with each warning of their readings, such as on their language.
	warnings map[string]int
}

type namedModel struct{ name, version string }

type countedThread struct{ id, group string }

type countedReply struct {
	Reply
	id, group string
	words     uint32
	learnt    bool
}

// Saved returns the reading that a thread of a saved output carries. It reports false where a reply has none.
func Saved(t thread.Thread) (thread.Reading, bool) {
	reading := thread.Reading{ID: t.ID, Model: t.Model, ModelVersion: t.ModelVersion}
	for i, post := range t.Posts {
		if post.Probabilities != nil {
			if reading.Classes == nil {
				reading.Classes = plain.Ordered(post.Probabilities, thread.Stances)
			}
			reading.Posts = append(reading.Posts, thread.PostReading{ID: post.ID, Probabilities: post.Probabilities})
		} else if i > 0 && !post.Blank() {
			return reading, false
		}
	}
	return reading, true
}

// Add counts the replies of a thread. It goes by the model's probabilities, since a person's corrections are no
// random sample.
func (c *Census) Add(t thread.Thread, reading thread.Reading) error {
	c.threads = append(c.threads, countedThread{t.ID, c.groupOfThread(t)})
	if c.By == ByStory {
		c.sources = append(c.sources, sourceOf(t, reading))
	}
	read := make(map[string]map[string]float64, len(reading.Posts))
	for _, post := range reading.Posts {
		read[post.ID] = post.Probabilities
	}
	classes, before := reading.StanceClasses(), len(c.replies)
	for _, post := range t.Posts[1:] {
		if post.Blank() {
			c.blank++
			continue
		}
		p, err := c.vector(classes, read[post.ID])
		if err != nil {
			return fmt.Errorf("thread %.60q, post %.60q: %w", t.ID, post.ID, err)
		}
		reply := Reply{Thread: len(c.threads) - 1, P: p, Label: Unlabelled}
		learnt := c.Trained != nil && c.Trained.Has(thread.Thread{Posts: []thread.Post{t.Source(), post}})
		c.replies = append(c.replies, countedReply{reply, post.ID, c.groupOfPost(post), wordsOf(post.Text), learnt})
	}
	if len(c.replies) == before {
		return nil
	}
	by := namedModel{cmp.Or(reading.Model, "unknown"), cmp.Or(reading.ModelVersion, "unknown")}
	if !slices.Contains(c.models, by) {
		c.models = append(c.models, by)
	}
	if c.warnings == nil {
		c.warnings = map[string]int{}
	}
	for _, warning := range reading.Warnings {
		c.warnings[warning]++
	}
	return nil
}

// vector puts a reply's probabilities in the order of the first reply's classes.
func (c *Census) vector(classes []string, byClass map[string]float64) ([]float64, error) {
	if c.classes == nil {
		c.classes = classes
	}
	p, sum := make([]float64, len(c.classes)), 0.0
	for class, value := range byClass {
		place := slices.Index(c.classes, class)
		if place < 0 {
			return nil, fmt.Errorf("it was read by a model with the class %.40q, and earlier replies by one with %s",
				class, strings.Join(c.classes, ", "))
		} else if !(value >= 0 && value <= 1) {
			return nil, fmt.Errorf("its probability of %.40q is %v", class, value)
		}
		p[place], sum = value, sum+value
	}
	if sum < 0.95 || sum > 1.05 { // a spreadsheet may have rounded them
		return nil, fmt.Errorf("its probabilities add up to %.2f, and not to 1", sum)
	}
	return p, nil
}

func (c *Census) groupOfThread(t thread.Thread) string {
	switch c.By {
	case ByThread:
		return t.ID
	case ByStory:
		return t.Story
	}
	known := map[string]string{"event": t.Event, "platform": t.Platform, "corpus": t.Corpus, "label": t.Label}
	return cmp.Or(strings.TrimSpace(t.Source().Columns[c.By]), known[strings.ToLower(c.By)])
}

func (c *Census) groupOfPost(post thread.Post) string {
	switch cell := strings.TrimSpace(post.Columns[c.By]); {
	case c.By == ByDay && !post.Time.IsZero():
		return post.Time.UTC().Format(time.DateOnly)
	case strings.EqualFold(c.By, "author"):
		return cmp.Or(cell, post.Author)
	default:
		return cell
	}
}

// groups sorts the replies by the column. Where no reply fills it, their threads' cells count.
func (c *Census) groups() (names []string, groups map[string][]Reply, err error) {
	groups = map[string][]Reply{}
	own := slices.ContainsFunc(c.replies, func(reply countedReply) bool { return reply.group != "" })
	for _, reply := range c.replies {
		name := reply.group
		if !own {
			name = c.threads[reply.Thread].group
		}
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], reply.Reply)
	}
	switch {
	case len(c.replies) == 0:
		return nil, nil, ErrNoReplies
	case c.By == ByDay && !own:
		return nil, nil, errors.New("--by day: no reply has a time; if a column holds it, give --columns time=NAME")
	case c.By != "" && slices.Equal(names, []string{""}):
		return nil, nil, fmt.Errorf("--by %s: the input has no such column, or it is empty; "+
			"want thread, story, day or a column's name", c.By)
	case c.By != ByThread && c.By != ByStory:
		slices.SortFunc(names, inNaturalOrder)
	}
	return names, groups, nil
}

// inNaturalOrder puts numbers in their own order, and the empty name last.
func inNaturalOrder(a, b string) int {
	number := func(name string) float64 {
		if value, err := strconv.ParseFloat(name, 64); err == nil {
			return value
		} else if name == "" {
			return math.Inf(1)
		}
		return math.MaxFloat64
	}
	return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(a, b))
}
