package view

import (
	"fmt"

	"github.com/fatih/color"

	"hearsay/internal/view/plain"
)

// mostListed is how many witnesses, and how many links, a terminal or a brief lists.
const mostListed = 6

const itemIndent = "    "

func (t *terminal) evidence(d *digest) {
	for _, l := range d.Listings() {
		if len(l.Quotes) > 0 {
			t.listing(l)
		}
	}
	links := d.Links()
	if len(links) > 0 {
		t.heading("Links")
	}
	for _, l := range first(mostListed, links) {
		t.indented("  - ", color.Faint, plain.Joined(l.Site, l.Kind, l.Cited))
		t.address(l.URL)
	}
	t.more(len(links) - mostListed)
	groups := d.Copies()
	if len(groups) > 0 {
		t.heading("Near-copies")
	}
	for _, group := range first(mostShown, groups) {
		t.hanging("  - ", colourOf(group.Stance), group.First.Label()+" "+group.First.Gist())
		t.aside(group.About())
	}
	t.more(len(groups) - mostShown)
}

func (t *terminal) listing(l listing) {
	t.heading(l.Title)
	if l.Role != witnessRole {
		for _, q := range l.Shown() {
			t.hanging("  - ", colourOf(q.Reply.Stance), q.Reply.Label()+" "+q.Reply.Gist())
			t.aside(plain.Joined(plain.Cut(q.Reply.Author, 60), l.About(q)))
			t.address(q.Reply.Address())
		}
		return
	}
	for _, q := range first(mostListed, l.Quotes) {
		t.indented("  - ", colourOf(q.Stance), q.Reply.Label()+" "+plain.Joined(plain.Cut(q.Reply.Author, 60), l.About(q)))
		t.address(q.Reply.Address())
	}
	t.more(len(l.Quotes) - mostListed)
}

func (t *terminal) aside(text string) {
	for _, line := range plain.Wrap(text, t.options.Width-len(itemIndent)) {
		if line != "" {
			fmt.Fprintln(t.out, itemIndent+t.paint(color.Faint, line))
		}
	}
}

// address is never broken, so that it can be clicked or copied.
func (t *terminal) address(address string) {
	if address != "" {
		fmt.Fprintln(t.out, itemIndent+t.paint(color.Faint, plain.Line(address)))
	}
}

func (t *terminal) more(left int) {
	if left > 0 {
		t.aside("and " + plain.Number(left) + " more")
	}
}
