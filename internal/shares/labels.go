package shares

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"hearsay/corpus"
	"hearsay/internal/format"
	"hearsay/thread"
)

// Labels are people's stances on a random sample of the replies.
type Labels struct {
	name string
	all  []label
}

type label struct {
	thread, id, stance string
	text               string // empty in a table of ids
	place              string // for errors
	ofSource           bool
}

// ReadLabels reads a table with the columns id and stance, such as a filled-in sample, or any other input with stances.
func ReadLabels(ctx context.Context, path string) (*Labels, error) {
	labels := &Labels{name: path}
	err := labels.readRows(ctx)
	if labels.all == nil { // it is no such table
		err = labels.readThreads(ctx)
	}
	if err != nil {
		return nil, err
	}
	if labels.all == nil {
		return nil, fmt.Errorf("%s has no labels: fill in its column stance", path)
	}
	return labels, nil
}

func (l *Labels) readRows(ctx context.Context) error {
	return corpus.EachRow(ctx, l.name, func(row corpus.Row) error {
		keys := make([]string, len(row.Header))
		for i, name := range row.Header {
			keys[i] = format.ColumnKey(name)
		}
		// A saved reading has guesses, which the readers tell from labels.
		if !slices.Contains(keys, "id") || slices.ContainsFunc(keys, func(key string) bool {
			return slices.Contains([]string{"posts", "parent", "parentid"}, key)
		}) {
			return corpus.ErrNoThreads
		}
		stance := row.Get("stance")
		if !slices.Contains(keys, "stance") {
			stance = row.Get("label")
		}
		if stance == "" {
			return nil
		}
		threadID, id, err := idsOf(row.Get("thread_id"), row.Get("id"))
		if l.all = append(l.all, label{threadID, id, stance, row.Get("text"), row.Place, false}); err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
		return nil
	})
}

// idsOf undoes what a spreadsheet does to the ids of a thread and a post.
func idsOf(threadCell, postCell string) (threadID, id string, err error) {
	threadID, threadErr := format.CellID("thread_id", format.Scalar(threadCell))
	id, err = format.CellID("id", format.Scalar(postCell))
	return threadID, id, cmp.Or(threadErr, err)
}

func (l *Labels) readThreads(ctx context.Context) error {
	_, err := corpus.AnyLabels().Stream(ctx, []string{l.name}, func(t thread.Thread) error {
		for i, post := range t.Posts {
			if post.Stance != "" && !post.Blank() {
				place := fmt.Sprintf("%s: post %.60q", l.name, post.ID)
				l.all = append(l.all, label{t.ID, post.ID, post.Stance, post.Text, place, i == 0})
			}
		}
		return nil
	})
	return err
}

// wordsOf sums up a text, so that a label meant for another input's post is noticed.
func wordsOf(text string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)))
}

// label gives the replies their labels, and counts those that name no reply. A post is found by its thread's id and
// its own, or by its own alone where that is unique.
func (c *Census) label(labels *Labels) (strays int, err error) {
	type key struct{ thread, id string }
	threadIDs, wanted := map[string]bool{}, map[key][]*countedReply{}
	for _, t := range c.threads {
		threadIDs[t.id] = true
	}
	keyOf := func(l label) key {
		if threadIDs[l.thread] {
			return key{l.thread, l.id}
		}
		return key{id: l.id}
	}
	for _, l := range labels.all {
		wanted[keyOf(l)] = nil
	}
	for i, reply := range c.replies {
		for _, k := range []key{{c.threads[reply.Thread].id, reply.id}, {id: reply.id}} {
			if like, found := wanted[k]; found {
				wanted[k] = append(like, &c.replies[i])
			}
		}
	}
	matched, otherText := 0, 0
	for _, l := range labels.all {
		like := wanted[keyOf(l)]
		if len(like) == 0 {
			if !l.ofSource {
				strays++
			}
			continue
		}
		if err := c.give(like, l.stance); err != nil {
			return 0, fmt.Errorf("%s: %w", l.place, err)
		}
		if matched++; l.text != "" && like[0].words != wordsOf(l.text) {
			otherText++
		}
	}
	switch {
	case matched == 0:
		return 0, fmt.Errorf("%s: no label names a reply of the input; keep the columns thread_id and id as they are",
			labels.name)
	case 2*otherText > matched:
		return 0, fmt.Errorf("%s: %d of its %d labelled posts have another text in the input, so it is of another input",
			labels.name, otherText, matched)
	}
	return strays, nil
}

// learntLabels reports whether the model was trained on a labelled reply, which then cannot show its errors.
func (c *Census) learntLabels() bool {
	return slices.ContainsFunc(c.replies, func(r countedReply) bool { return r.learnt && r.Label != Unlabelled })
}

func (c *Census) give(like []*countedReply, stance string) error {
	switch class := slices.IndexFunc(c.classes, func(class string) bool { return strings.EqualFold(class, stance) }); {
	case len(like) > 1:
		return errors.New("several threads have a reply with that id; add the column thread_id")
	case class < 0:
		return fmt.Errorf("the label %.40q is none of the model's classes: %s", stance, strings.Join(c.classes, ", "))
	case like[0].Label != Unlabelled && like[0].Label != class:
		return errors.New("it has two different labels")
	default:
		like[0].Label = class
		return nil
	}
}

// looksChosen reports whether the model tells the labelled replies from the others, as it would not by chance.
func (c *Census) looksChosen() bool {
	const standardErrors = 4
	var labelled, all []Reply
	for _, reply := range c.replies {
		if all = append(all, reply.Reply); reply.Label != Unlabelled {
			labelled = append(labelled, reply.Reply)
		}
	}
	for class := range c.classes {
		sample := mean{labelled, probabilities(labelled, class)}
		centre, spread := stat.PopMeanVariance(probabilities(all, class), nil)
		variance := max(spread/float64(len(labelled)), varianceByThread([]mean{sample}), 1e-12)
		if math.Abs(stat.Mean(sample.values, nil)-centre) > standardErrors*math.Sqrt(variance) {
			return len(labelled) >= leastTuned
		}
	}
	return false
}
