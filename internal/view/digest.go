package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearsay/evidence"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// digest is a reading with what the views for people show of it.
type digest struct {
	thread.Reading
	Source    *node   // nil where the input lacks it
	Top       []*node // the direct replies, and those whose parent is not listed
	Replies   []*node // in the thread's order
	Shares    []share // of the replies, in the order of classes
	classes   []string
	byID      map[string]*node
	start     time.Time // of the source, or else of the earliest reply
	firstSeen time.Time // when a desk got the first copy; zero where that is not known
}

// node is a post in its tree.
type node struct {
	thread.PostReading
	Number   int // from 1 among the replies; 0 for the source
	Member   int // in a story, the number of its thread, from 1
	Level    int // 0 for the source
	Above    *node
	Children []*node
	CopyOf   *node // the earliest reply with nearly its words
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
	if reading.Evidence == nil {
		reading.Evidence = evidence.Gather(reading)
	}
	d := &digest{Reading: reading, classes: reading.StanceClasses(), byID: make(map[string]*node, len(reading.Posts))}
	counts := map[string]int{}
	for i, post := range reading.Posts {
		n := &node{PostReading: post, Above: d.byID[post.Parent]}
		d.byID[post.ID] = n
		if i == 0 || post.History.FirstSeen.Before(d.firstSeen) {
			d.firstSeen = post.History.FirstSeen
		}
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
	for _, group := range d.Copies() {
		for _, n := range group.Rest {
			n.CopyOf = group.First
		}
	}
	before := 0.0
	for _, stance := range d.classes {
		part := float64(counts[stance]) / float64(max(len(d.Replies), 1))
		d.Shares = append(d.Shares, share{stance, counts[stance], part, before})
		before += part
	}
	return d
}

// nodes looks posts up by their ids.
func (d *digest) nodes(ids []string) (found []*node) {
	for _, id := range ids {
		if n := d.byID[id]; n != nil {
			found = append(found, n)
		}
	}
	return found
}

// ownClasses reports whether the stances are a user's own, which have no sides.
func (d *digest) ownClasses() bool { return !slices.Equal(d.classes, thread.Stances) }

// Tally counts the replies of each stance but comments.
func (d *digest) Tally() string {
	var counts []string
	for _, s := range d.Shares {
		if s.Count > 0 && s.Label != thread.Comment {
			counts = append(counts, plain.Number(s.Count)+" "+s.Label)
		}
	}
	return strings.TrimSuffix(plain.Counted(len(d.Replies), "reply", "replies")+": "+strings.Join(counts, ", "), ": ")
}

// Claim is what the replies were read against: the user's words, or else the source's.
func (d *digest) Claim() string { return cmp.Or(d.Restated, d.SourceWords()) }

// SourceWords is the text of the source, or says why there is none.
func (d *digest) SourceWords() string {
	if d.Source == nil {
		return "(the source post is not in the input)"
	}
	return d.Source.Words()
}

// Facts names the thread and its size.
func (d *digest) Facts() string {
	return plain.Joined(d.Platform, d.Event, plain.Counted(len(d.Replies), "reply", "replies"), d.Reader())
}

// Reader names the thread's language and the model that read it, where they are known.
func (d *digest) Reader() string {
	if d.Model == "" {
		return d.Language
	}
	return plain.Joined(d.Language, "model: "+d.Model)
}

// Deciders are the replies that decided the crowd's verdict, and that the evidence quotes.
func (d *digest) Deciders() (replies []*node) {
	for _, reason := range d.Reasons {
		if n := d.byID[reason.Post]; d.ByCrowd() && n != nil && d.quoted(n) {
			replies = append(replies, n)
		}
	}
	return replies
}

// Causes returns the reasons in the model's order, less the Deciders.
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
	deciders := d.Deciders()
	return slices.DeleteFunc(causes, func(c cause) bool { return slices.Contains(deciders, c.Reply) })
}

// when gives the date of the source, and for a reply how much later it came.
func (d *digest) when(n *node) string {
	switch {
	case n.Time.IsZero():
		return ""
	case n == d.Source || n.Time.Before(d.start):
		return plain.Date(n.Time)
	}
	return "+" + plain.Span(n.Time.Sub(d.start))
}

// Grounds names the post's basis, where it has one.
func (n *node) Grounds() string { return cmp.Or(basisWords[n.Basis], n.Basis) }

var basisWords = map[string]string{
	thread.BasisWitness: "witness", thread.BasisSource: "cites a source",
	thread.BasisReason: "gives a reason", thread.BasisNone: "no grounds given",
}

// Mark is the probability of the post's stance, or says that the stance is the user's.
func (n *node) Mark() string {
	if n.Review != "" {
		return n.Review + " by " + cmp.Or(n.ReviewedBy, "hand")
	}
	return plain.Percent(n.Sure())
}

// Address is the post's on its platform, where that is safe to link to.
func (n *node) Address() string {
	address, _ := evidence.Address(n.URL)
	return address
}

// Site is the host of the post's Address.
func (n *node) Site() string {
	_, site := evidence.Address(n.URL)
	return site
}

// Words is the post's text, or says that it has none.
func (n *node) Words() string { return cmp.Or(strings.Trim(n.Text, "\r\n"), "(no text)") }

var (
	quotedLines = regexp.MustCompile(`(?m)^((>|&gt;).*\n\s*)+`)
	longAddress = regexp.MustCompile(`https?://[!-~]{30,}`)
)

// Passage is the sentence that carries a long reply's stance, marked where it is cut, or else the post's Words.
func (n *node) Passage() string {
	if n.Quote == "" || n.Number == 0 || n.Review == thread.Corrected {
		return n.Words()
	}
	passage, text := n.Quote, strings.TrimSpace(n.Text)
	if !strings.HasPrefix(text, n.Quote) {
		passage = "[…] " + passage
	}
	if !strings.HasSuffix(text, n.Quote) {
		passage += " […]"
	}
	return passage
}

// Gist is Passage for a short quote. It leaves out the lines that the post quotes from another, which would pass for
// its author's, and cuts long addresses to their site.
func (n *node) Gist() string {
	text := quotedLines.ReplaceAllString(strings.TrimSpace(n.Passage()), "[…] ")
	return longAddress.ReplaceAllStringFunc(text, func(raw string) string {
		if _, site := evidence.Address(raw); site != "" {
			return site + "/…"
		}
		return raw
	})
}

// Words is the signal, or the gist of the reply.
func (c cause) Words() string {
	if c.Reply != nil {
		return c.Reply.Gist()
	}
	return cmp.Or(c.Signal, "reply "+c.Post)
}

// first returns at most n items.
func first[T any](n int, items []T) []T { return items[:min(n, len(items))] }
