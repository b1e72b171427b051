package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"hearsay/thread"
)

const (
	defaultWidth = 100
	leastWidth   = 40
	mostWidth    = 160
)

// TerminalOptions say how NewTerminal lays readings out.
type TerminalOptions struct {
	Colour bool
	Width  int  // in cells, kept between 40 and 160; 0 means 100
	Trees  bool // every thread in full and in the order given, not a list
}

type terminal struct {
	out     *bufio.Writer
	options TerminalOptions
	list    ranking
	trees   int
}

// NewTerminal returns a Writer for people at a terminal. One thread is shown in
// full; several make a list with the most disputed first.
func NewTerminal(w io.Writer, options TerminalOptions) Writer {
	options.Width = min(max(cmp.Or(options.Width, defaultWidth), leastWidth), mostWidth)
	t := &terminal{out: bufio.NewWriter(w), options: options}
	t.list.render = t.listEntry
	return t
}

func (t *terminal) Write(reading thread.Reading) error {
	if !t.options.Trees {
		return t.list.add(reading)
	}
	if t.trees++; t.trees > 1 {
		fmt.Fprintf(t.out, "\n%s\n\n", t.paint(color.Faint, strings.Repeat("─", t.options.Width)))
	}
	t.thread(newDigest(reading))
	return t.out.Flush()
}

func (t *terminal) Close() error {
	defer t.list.release()
	switch threads := len(t.list.entries); {
	case threads == 1:
		t.thread(t.list.first)
	case threads > 1:
		t.paragraph(color.Bold, fmt.Sprintf("%d threads, the most disputed first", threads))
		fmt.Fprintln(t.out)
		if err := t.list.writeSorted(t.out); err != nil {
			return err
		}
		for _, caveat := range t.list.caveats {
			t.paragraph(color.Italic, caveat)
		}
	}
	return t.out.Flush()
}

// listEntry gives the id a line of its own where it is long, and never cuts it:
// it is what one looks the thread up by.
func (t *terminal) listEntry(w io.Writer, d *digest, _ int) error {
	const indent = "                 "
	room := t.options.Width - len(indent)
	verdict := t.paint(colourOf(d.Veracity), cells.FillRight(Plain(d.Veracity), len(thread.Unverified)))
	fmt.Fprintf(w, "%s %s  %s\n", verdict, confidence(d.Confidence), oneLine(d.Claim(), room))
	facts := fmt.Sprintf("%s: %d deny, %d query, %d support", counted(len(d.Replies), "reply", "replies"),
		d.count(thread.Deny), d.count(thread.Query), d.count(thread.Support))
	lines := []string{joined(facts, Plain(d.ID))}
	if cells.StringWidth(lines[0]) > room {
		lines = append(wrap(facts, room), Plain(d.ID))
	}
	for _, line := range lines {
		fmt.Fprintln(w, indent+t.paint(color.Faint, line))
	}
	_, err := fmt.Fprintln(w)
	return err
}

// thread ends with the verdict, which so stays on screen below a long tree.
func (t *terminal) thread(d *digest) {
	t.paragraph(color.Bold, joined("Thread "+d.ID, d.Facts()))
	fmt.Fprintln(t.out)
	t.tree(d)
	if len(d.Replies) > 0 {
		t.heading("Replies by stance")
		for _, s := range d.Shares {
			bar := strings.Repeat("█", int(s.Share*float64(min(t.options.Width-22, 40))+0.5))
			line := fmt.Sprintf("  %-7s %5d %4s  %s", s.Label, s.Count, percent(s.Share), t.paint(colourOf(s.Label), bar))
			fmt.Fprintln(t.out, strings.TrimRight(line, " "))
		}
	}
	t.quotes("Strongest denials", d.Strongest(thread.Deny))
	t.quotes("Strongest questions", d.Strongest(thread.Query))
	t.verdict(d)
}

func (t *terminal) verdict(d *digest) {
	verdict := "Verdict: " + Plain(d.Veracity)
	fmt.Fprint(t.out, "\n", t.paint(color.Bold, t.paint(colourOf(d.Veracity), verdict)))
	sureness, gap := "("+Plain(d.Sureness())+")", " "
	if cells.StringWidth(verdict+gap+sureness) > t.options.Width {
		gap = "\n"
	}
	fmt.Fprintln(t.out, gap+sureness)
	widest := 0
	for _, reason := range d.Reasons {
		widest = max(widest, len(reason.Towards))
	}
	for _, c := range d.Causes() {
		words := c.Words()
		if c.Reply != nil {
			words = c.Reply.Label() + " " + words
		}
		t.hanging(fmt.Sprintf("  %+.2f for %-*s  ", c.Weight, widest, Plain(c.Towards)), colourOf(c.Towards), words)
	}
	if d.Caveat != "" {
		fmt.Fprintln(t.out)
		t.paragraph(color.Italic, d.Caveat)
	}
}

func (t *terminal) quotes(title string, posts []*node) {
	if len(posts) > 0 {
		t.heading(title)
	}
	for _, n := range posts {
		t.hanging(fmt.Sprintf("  %4s ", percent(n.Sure())), colourOf(n.Stance), n.Label()+" "+n.Words())
	}
}

// hanging writes up to two lines' worth of text beside a coloured lead.
func (t *terminal) hanging(lead string, colour color.Attribute, text string) {
	size := cells.StringWidth(lead)
	room := max(t.options.Width-size, leastWidth/4)
	lead = t.paint(colour, lead)
	for _, line := range wrap(oneLine(text, max(2*room, defaultWidth)), room) {
		fmt.Fprintln(t.out, lead+line)
		lead = strings.Repeat(" ", size)
	}
}

func (t *terminal) heading(title string) {
	fmt.Fprintf(t.out, "\n%s\n", t.paint(color.Bold, title))
}

func (t *terminal) paragraph(style color.Attribute, text string) {
	for _, line := range wrap(text, t.options.Width) {
		fmt.Fprintln(t.out, t.paint(style, line))
	}
}

func (t *terminal) paint(style color.Attribute, text string) string {
	if !t.options.Colour || text == "" {
		return text
	}
	brush := color.New(style)
	brush.EnableColor()
	return brush.Sprint(text)
}

func colourOf(label string) color.Attribute {
	switch label {
	case thread.Support, thread.True:
		return color.FgGreen
	case thread.Deny, thread.False:
		return color.FgRed
	case thread.Query, thread.Unverified:
		return color.FgYellow
	}
	return color.FgBlue
}
