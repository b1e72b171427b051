package view

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"hearsay/internal/view/plain"
)

// branchWidth is the cells that a level of the tree takes.
const branchWidth = 3

func (t *terminal) tree(d *digest) {
	if d.Source == nil {
		t.paragraph(color.Faint, d.SourceWords())
	} else {
		t.post(d, d.Source, "", "", "")
	}
	t.branches(d, d.Top, "")
}

// branches indents until a third of the width is gone. Deeper replies stay in
// that column, and name the post that they answer.
func (t *terminal) branches(d *digest, siblings []*node, rails string) {
	for i, n := range siblings {
		fork, below := "├─ ", "│  "
		if i == len(siblings)-1 {
			fork, below = "└─ ", "   "
		}
		t.post(d, n, rails+fork, rails+below, "")
		if (n.Level+2)*branchWidth <= t.options.Width/3 {
			t.branches(d, n.Children, rails+below)
			continue
		}
		for _, deep := range n.Descendants() {
			t.post(d, deep, rails+below+"↳  ", rails+below+"   ", "to "+deep.Above.Label())
		}
	}
}

func (t *terminal) post(d *digest, n *node, first, rest, answers string) {
	room := t.options.Width - plain.Cells.StringWidth(rest)
	stance, copied := "", ""
	if n.Stance != "" {
		stance = plain.Cut(n.Stance+" "+n.Mark(), room-2) + "  "
	}
	if n.CopyOf != nil {
		copied = "copy of " + n.CopyOf.Label()
	}
	about := plain.Joined(strings.TrimSpace(n.Label()+" "+answers), n.Grounds(), copied, n.Author, d.when(n))
	if left := room - plain.Cells.StringWidth(stance); left > 0 {
		about = plain.Cut(about, left)
	} else {
		about = ""
	}
	fmt.Fprintln(t.out, t.paint(color.Faint, first)+t.paint(colourOf(n.Stance), stance)+t.paint(color.Faint, about))
	for _, line := range plain.Wrap(n.Words(), room) {
		fmt.Fprintln(t.out, t.paint(color.Faint, rest)+line)
	}
}

// Label names a post by its number.
func (n *node) Label() string {
	switch {
	case n.Member > 0 && n.Number == 0:
		return fmt.Sprint("thread ", n.Member)
	case n.Member > 0:
		return fmt.Sprintf("thread %d #%d", n.Member, n.Number)
	case n.Number == 0:
		return "source"
	}
	return fmt.Sprintf("#%d", n.Number)
}

// Descendants returns all the replies below a post, depth first.
func (n *node) Descendants() []*node { return n.appendDescendants(nil) }

func (n *node) appendDescendants(found []*node) []*node {
	for _, child := range n.Children {
		found = child.appendDescendants(append(found, child))
	}
	return found
}
