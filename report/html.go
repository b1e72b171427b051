package report

import (
	"bufio"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"hearsay/thread"
)

// mostNested is the deepest level that is indented: a phone has room for no
// more, and browsers give up on markup that nests by the hundred.
const mostNested = 6

type htmlWriter struct {
	out   *bufio.Writer
	frame Frame
	list  ranking
}

// NewHTML returns a Writer of one page that needs no network and no script.
// Several threads make a list with the most disputed first.
func NewHTML(w io.Writer) Writer { return NewFramedHTML(w, Frame{}) }

// NewFramedHTML is NewHTML for a page that holds more, such as a server's form.
func NewFramedHTML(w io.Writer, frame Frame) Writer {
	h := &htmlWriter{out: bufio.NewWriter(w), frame: frame}
	h.list.render = func(w io.Writer, d *digest, index int) error {
		return templates().ExecuteTemplate(w, "entry", threadView{d, index, &h.frame})
	}
	return h
}

func (h *htmlWriter) Write(reading thread.Reading) error { return h.list.add(reading) }

func (h *htmlWriter) Close() error {
	defer h.list.release()
	threads := len(h.list.entries)
	title := counted(threads, "thread", "threads")
	if threads == 1 {
		title = oneLine(h.list.first.Claim(), 60)
	}
	h.frame.Title = cmp.Or(h.frame.Title, title)
	if err := h.frame.open(h.out); err != nil {
		return err
	}
	var err error
	switch {
	case threads == 1:
		err = templates().ExecuteTemplate(h.out, "lone", threadView{h.list.first, 1, &h.frame})
	case threads > 1 || h.frame.Top == "":
		err = h.writeList()
	}
	if err != nil {
		return err
	}
	if err := templates().ExecuteTemplate(h.out, "close", nil); err != nil {
		return err
	}
	return h.out.Flush()
}

type listView struct {
	Threads, Posts int
	Verdicts       []share
	Caveats        []string
}

func (h *htmlWriter) writeList() error {
	view := listView{Threads: len(h.list.entries), Posts: h.list.posts, Caveats: h.list.caveats}
	for _, verdict := range ordered(h.list.verdicts, thread.Veracities) {
		view.Verdicts = append(view.Verdicts, share{Label: verdict, Count: h.list.verdicts[verdict]})
	}
	if err := templates().ExecuteTemplate(h.out, "list", view); err != nil {
		return err
	}
	return h.list.writeSorted(h.out)
}

// threadView is a thread on a page; Index keeps its anchors apart from other threads'.
type threadView struct {
	*digest
	Index int
	frame *Frame
}

// Controls are what the frame adds to the thread.
func (v threadView) Controls() template.HTML {
	if v.frame.ThreadControls == nil {
		return ""
	}
	return v.frame.ThreadControls(&v.Reading)
}

// postView is a post on a page.
type postView struct {
	*node
	Thread threadView
}

// View puts a post on the page.
func (v threadView) View(n *node) postView { return postView{n, v} }

// Anchor is the post's id in the page. It owes nothing to the input.
func (p postView) Anchor() string { return fmt.Sprintf("t%d-%d", p.Thread.Index, p.Number) }

// Controls are what the frame adds to the post.
func (p postView) Controls() template.HTML {
	if p.Thread.frame.PostControls == nil {
		return ""
	}
	return p.Thread.frame.PostControls(&p.Thread.Reading, p.PostReading)
}

// Deep reports whether the post stands in a flat run, past the last indent.
func (p postView) Deep() bool { return p.Level > mostNested }

// Below returns the posts to list under this one.
func (p postView) Below() []*node {
	switch {
	case p.Deep():
		return nil
	case p.Level == mostNested:
		return p.Descendants()
	}
	return p.Children
}

// Holds returns a class for each stance taken in or under the post, by which
// the filters keep a match's ancestors in view.
func (p postView) Holds() string {
	posts := []*node{p.node}
	if !p.Deep() {
		posts = p.appendDescendants(posts)
	}
	var classes []string
	for _, stance := range thread.Stances {
		if slices.ContainsFunc(posts, func(n *node) bool { return n.Stance == stance }) {
			classes = append(classes, "has-"+stance)
		}
	}
	return strings.Join(classes, " ")
}

// Odds lists the probability of every stance.
func (p postView) Odds() string {
	var odds []string
	for _, stance := range thread.Stances {
		odds = append(odds, stance+" "+percent(p.Probabilities[stance]))
	}
	return joined(odds...)
}

// When says when the post came.
func (p postView) When() string { return p.Thread.when(p.node) }
