package report

import (
	"cmp"
	"slices"
	"time"

	"hearsay/thread"
)

const (
	// mostQuoted is how many denials, and how many questions, a view picks out.
	mostQuoted = 3
	// calmReplies are added to every thread when ranking, so that one denial
	// among two replies does not outrank forty among a hundred.
	calmReplies = 5
)

// digest is a reading with what the terminal and the page both show of it.
type digest struct {
	thread.Reading
	Source  *node   // nil where the input lacks it
	Top     []*node // the direct replies, and those whose parent is not listed
	Replies []*node // in the thread's order
	Shares  []share // of the replies, in the order of thread.Stances
	byID    map[string]*node
	start   time.Time // of the source, or else of the earliest reply
}

// node is a post in its tree.
type node struct {
	thread.PostReading
	Number   int // from 1 among the replies; 0 for the source
	Level    int // 0 for the source
	Above    *node
	Children []*node
}

type share struct {
	Label  string
	Count  int
	Share  float64
	Before float64 // the sum of the earlier shares
}

// cause is a Reason with its reply looked up.
type cause struct {
	thread.Reason
	Reply    *node
	Relative float64 // to the weightiest reason
}

func newDigest(reading thread.Reading) *digest {
	d := &digest{Reading: reading, byID: make(map[string]*node, len(reading.Posts))}
	counts := map[string]int{}
	for i, post := range reading.Posts {
		n := &node{PostReading: post, Above: d.byID[post.Parent]}
		d.byID[post.ID] = n
		if i == 0 && post.Parent == "" {
			d.Source = n
			continue
		}
		d.Replies = append(d.Replies, n)
		n.Number, n.Level = len(d.Replies), 1
		if n.Above == nil || n.Above == d.Source {
			d.Top = append(d.Top, n)
		} else {
			n.Level = n.Above.Level + 1
			n.Above.Children = append(n.Above.Children, n)
		}
		counts[post.Stance]++
		if !post.Time.IsZero() && (d.start.IsZero() || post.Time.Before(d.start)) {
			d.start = post.Time
		}
	}
	if d.Source != nil && !d.Source.Time.IsZero() {
		d.start = d.Source.Time
	}
	before := 0.0
	for _, stance := range thread.Stances {
		part := float64(counts[stance]) / float64(max(len(d.Replies), 1))
		d.Shares = append(d.Shares, share{stance, counts[stance], part, before})
		before += part
	}
	return d
}

func (d *digest) count(stance string) int {
	return d.Shares[slices.Index(thread.Stances, stance)].Count
}

// dispute ranks threads: the share of denials, with questions counting half.
func (d *digest) dispute() float64 {
	doubts := float64(d.count(thread.Deny)) + float64(d.count(thread.Query))/2
	return doubts / float64(len(d.Replies)+calmReplies)
}

// Claim is the text of the source, or says why there is none.
func (d *digest) Claim() string {
	if d.Source == nil {
		return "(the source post is not in the input)"
	}
	return d.Source.Words()
}

// Sureness says how sure the verdict is, and which way an open one leans.
func (d *digest) Sureness() string {
	words := "confidence " + confidence(d.Confidence)
	if d.Leaning != "" && d.Leaning != d.Veracity {
		return "leans " + d.Leaning + ", " + words
	}
	return words
}

// Facts names the thread and its size.
func (d *digest) Facts() string {
	return joined(d.Platform, d.Event, counted(len(d.Replies), "reply", "replies"))
}

// Strongest returns the replies that most surely take a stance.
func (d *digest) Strongest(stance string) []*node {
	var found []*node
	for _, n := range d.Replies {
		if n.Stance == stance {
			found = append(found, n)
		}
	}
	slices.SortStableFunc(found, func(a, b *node) int { return cmp.Compare(b.Sure(), a.Sure()) })
	return found[:min(len(found), mostQuoted)]
}

// Causes returns the reasons in the model's order.
func (d *digest) Causes() []cause {
	most := 0.0
	for _, reason := range d.Reasons {
		most = max(most, reason.Weight)
	}
	causes := make([]cause, len(d.Reasons))
	for i, reason := range d.Reasons {
		causes[i].Reason = reason
		if most > 0 {
			causes[i].Relative = reason.Weight / most
		}
		if reason.Post != "" {
			causes[i].Reply = d.byID[reason.Post]
		}
	}
	return causes
}

// when gives the date of the source, and for a reply how much later it came.
func (d *digest) when(n *node) string {
	switch {
	case n.Time.IsZero():
		return ""
	case n == d.Source || n.Time.Before(d.start):
		return n.Time.UTC().Format("2 Jan 2006 15:04 UTC")
	}
	return "+" + span(n.Time.Sub(d.start))
}

// Words is the post's text, or says that it has none.
func (n *node) Words() string { return cmp.Or(n.Text, "(no text)") }

// Words is the signal, or the text of the reply.
func (c cause) Words() string {
	if c.Reply != nil {
		return c.Reply.Words()
	}
	return cmp.Or(c.Signal, "reply "+c.Post)
}
