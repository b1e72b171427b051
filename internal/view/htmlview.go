package view

import (
	"fmt"
	"hash/fnv"
	"html/template"
	"slices"
	"strings"

	"hearsay/internal/view/page"
	"hearsay/internal/view/plain"
)

const (
	// mostNested is the deepest level that is indented: a phone has room for no
	// more, and browsers give up on markup that nests by the hundred.
	mostNested = 6
	// mostFilters is how many stances the style sheet can filter by, and ownTones how many colours it has for a user's.
	mostFilters = 12
	ownTones    = 5
	mostParsed  = 100 // threads
)

// filterRules hide the branches with no match, and cut a match's ancestors to a line. A linked post always shows.
// They go by a stance's place, since its name may be anything.
func filterRules() string {
	const rules = `.filters:has(.sN:checked) ~ .tree li:not(.has-sN, :has(:target)) { display: none; }
.filters:has(.sN:checked) ~ .tree .post:not(.sN, :target) .words {
  color: var(--soft); font-size: .85rem; text-overflow: ellipsis; white-space: nowrap;
}
.filters:has(.sN:checked) ~ .filtered.sN { display: block; }
`
	var sheet strings.Builder
	for place := range mostFilters {
		sheet.WriteString(strings.ReplaceAll(rules, "sN", filterKey(place)))
	}
	return sheet.String()
}

func filterKey(place int) string { return fmt.Sprint("s", place) }

// threadView is a thread on a page; Index keeps its anchors apart from other threads'.
type threadView struct {
	*digest
	Index int
	frame *Frame
}

// Controls are what the frame adds to the thread.
func (v threadView) Controls() template.HTML {
	if v.frame.Controls.Thread == nil {
		return ""
	}
	return v.frame.Controls.Thread(&v.Reading)
}

// Branches are the direct replies that the page shows.
func (v threadView) Branches() []*node {
	if v.frame.OnlyBranch == nil {
		return v.Top
	}
	n := v.byID[*v.frame.OnlyBranch]
	for n != nil && n.Level > 1 {
		n = n.Above
	}
	if n == nil || n == v.Source {
		return nil
	}
	return []*node{n}
}

// Partial reports whether Branches may leave some out.
func (v threadView) Partial() bool { return v.frame.OnlyBranch != nil }

// Sum is the XOR of all branches' checksums, by which a script tells whether those that it has are up to date.
func (v threadView) Sum() (sum uint32) {
	for _, n := range v.Top {
		sum ^= v.View(n).Sum()
	}
	return sum
}

// Waits reports whether the thread's markup is parsed only when it is opened, as a browser is slow to open a page
// with thousands of threads.
func (v threadView) Waits() bool { return v.Index > mostParsed }

// Tone is the style of a stance, also of a user's own.
func (v threadView) Tone(stance string) string {
	if place := slices.Index(v.classes, stance); place >= 0 && page.Tone(stance) == "" {
		return fmt.Sprint("own", place%ownTones)
	}
	return page.Tone(stance)
}

// Key is the class by which a filter knows a stance.
func (v threadView) Key(stance string) string { return filterKey(slices.Index(v.classes, stance)) }

// Filters are the stances that replies can be filtered by.
func (v threadView) Filters() []share { return first(mostFilters, v.Shares) }

// Others counts the replies that a filter leaves out.
func (v threadView) Others(s share) int { return len(v.Replies) - s.Count }

// timelineView is a timeline with the page's tones.
type timelineView struct {
	threadView
	Table *timeline
}

// Timed puts a timeline on the page.
func (v threadView) Timed(t *timeline) timelineView { return timelineView{v, t} }

// postView is a post on a page.
type postView struct {
	*node
	Thread threadView
}

// View puts a post on the page.
func (v threadView) View(n *node) postView { return postView{n, v} }

// Anchor is the post's id in the page. It owes nothing to the input.
func (p postView) Anchor() string { return fmt.Sprintf("t%d-%d", p.Thread.Index+p.Member, p.Number) }

// Controls are what the frame adds to the post.
func (p postView) Controls() template.HTML {
	if p.Thread.frame.Controls.Post == nil {
		return ""
	}
	return p.Thread.frame.Controls.Post(&p.Thread.Reading, p.PostReading)
}

// Sum is a checksum of what can change in a branch, where a frame may change it.
func (p postView) Sum() uint32 {
	if p.Level != 1 || p.Thread.frame.Controls.Post == nil {
		return 0
	}
	sum := fnv.New32a()
	for _, n := range p.appendDescendants([]*node{p.node}) {
		fmt.Fprint(sum, n.Number, n.ID, n.Level, n.Text, n.Stance, n.Mark(), n.Basis, n.History.Absent)
		if n.CopyOf != nil {
			fmt.Fprint(sum, n.CopyOf.Number)
		}
	}
	return sum.Sum32()
}

// Seen says when a desk saw the post, where that is not as for the rest of its thread.
func (p postView) Seen() string {
	var words []string
	if h := p.History; h.FirstSeen.After(p.Thread.firstSeen) {
		words = append(words, "first seen "+plain.Date(h.FirstSeen))
	}
	if h := p.History; h.Absent && !h.LastSeen.IsZero() {
		words = append(words, "last seen "+plain.Date(h.LastSeen))
	}
	return strings.Join(words, ", ")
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
	for place, stance := range p.Thread.classes {
		if slices.ContainsFunc(posts, func(n *node) bool { return n.Stance == stance }) {
			classes = append(classes, "has-"+filterKey(place))
		}
	}
	return strings.Join(classes, " ")
}

// Odds lists the probability of every stance.
func (p postView) Odds() string {
	var odds []string
	for _, stance := range p.Thread.classes {
		odds = append(odds, stance+" "+plain.Percent(p.Probabilities[stance]))
	}
	return plain.Joined(odds...)
}

// When says when the post came.
func (p postView) When() string { return p.Thread.when(p.node) }

// quoteView is a reply that is quoted outside the tree.
type quoteView struct {
	postView
	About string
	Width int
}

// Quote puts a listed reply on the page. A witness's words are left out where their side's list shows them.
func (v threadView) Quote(l listing, q quote) quoteView {
	width := claimWidth
	if l.Role == witnessRole && v.quoted(q.Reply) {
		width = 0
	}
	return quoteView{v.View(q.Reply), l.About(q), width}
}

// folded is a list whose head is in view.
type folded[T any] []T

func (f folded[T]) Shown() []T  { return first(mostShown, f) }
func (f folded[T]) Folded() []T { return f[len(f.Shown()):] }

// CopyViews quotes the first of each group of copies.
func (v threadView) CopyViews() (views folded[quoteView]) {
	for _, group := range v.Copies() {
		views = append(views, quoteView{v.View(group.First), group.About(), claimWidth / 2})
	}
	return views
}

type linkView struct {
	link
	Citers []postView
}

// LinkViews gives each link with the first replies that cite it.
func (v threadView) LinkViews() (views folded[linkView]) {
	for _, l := range v.Links() {
		view := linkView{link: l}
		for _, n := range first(mostListed, l.Replies) {
			view.Citers = append(view.Citers, v.View(n))
		}
		views = append(views, view)
	}
	return views
}
