package view

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"hearsay/internal/view/plain"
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
func NewTerminal(w io.Writer, options TerminalOptions) Writer { return newTerminal(w, options) }

func newTerminal(w io.Writer, options TerminalOptions) *terminal {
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
		t.rule()
	}
	t.thread(newDigest(reading))
	return t.out.Flush()
}

func (t *terminal) Close() error {
	defer t.list.release()
	switch threads := t.list.threads; {
	case threads == 1:
		t.thread(t.list.first)
	case threads > 1:
		t.paragraph(color.Bold, plain.Counted(threads, "thread", "threads")+", "+t.list.order())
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
	lead := plain.Cells.FillRight(plain.Cut(d.Veracity, t.options.Width/2), len(thread.Unverified))
	sure := "  "
	if !d.ByCrowd() {
		sure = " " + plain.Confidence(d.Confidence) + "  "
	}
	indent := strings.Repeat(" ", plain.Cells.StringWidth(lead+sure))
	room := t.options.Width - len(indent)
	fmt.Fprintln(w, t.paint(colourOf(d.Veracity), lead)+sure+plain.Cut(d.Claim(), room))
	for _, sentence := range slices.Concat(d.checkLines(), []string{d.Finding()}, d.Notices()) {
		for _, line := range plain.Wrap(sentence, room) {
			if line != "" {
				fmt.Fprintln(w, indent+line)
			}
		}
	}
	facts := plain.Joined(d.Tally(), d.Reader())
	lines := []string{plain.Line(plain.Joined(facts, d.ID))}
	if plain.Cells.StringWidth(lines[0]) > room {
		lines = append(plain.Wrap(facts, room), plain.Line(d.ID))
	}
	for _, line := range lines {
		fmt.Fprintln(w, indent+t.paint(color.Faint, line))
	}
	_, err := fmt.Fprintln(w)
	return err
}

// thread ends with the evidence and the verdict, which so stay on screen below a long tree.
func (t *terminal) thread(d *digest) {
	t.paragraph(color.Bold, plain.Joined("Thread "+d.ID, d.Facts()))
	t.checks(d)
	fmt.Fprintln(t.out)
	t.tree(d)
	t.shares(d)
	t.evidence(d)
	t.verdict(d)
}

func (t *terminal) shares(d *digest) {
	if len(d.Replies) == 0 {
		return
	}
	t.heading("Replies by stance")
	widest := 0
	for _, s := range d.Shares {
		widest = min(max(widest, plain.Cells.StringWidth(plain.Line(s.Label))), leastWidth/2)
	}
	for _, s := range d.Shares {
		bar := strings.Repeat("█", int(s.Share*float64(min(t.options.Width-widest-15, 40))+0.5))
		label := plain.Cells.FillRight(plain.Cut(s.Label, widest), widest)
		line := fmt.Sprintf("  %s %5d %4s  %s", label, s.Count, plain.Percent(s.Share), t.paint(colourOf(s.Label), bar))
		fmt.Fprintln(t.out, strings.TrimRight(line, " "))
	}
}

func (t *terminal) verdict(d *digest) {
	verdict := "Verdict: " + plain.Line(d.Veracity)
	fmt.Fprint(t.out, "\n", t.paint(color.Bold, t.paint(colourOf(d.Veracity), verdict)))
	if !d.ByCrowd() {
		sureness, gap := "("+plain.Line(d.Sureness())+")", " "
		if plain.Cells.StringWidth(verdict+gap+sureness) > t.options.Width {
			gap = "\n"
		}
		fmt.Fprint(t.out, gap+sureness)
	}
	fmt.Fprintln(t.out)
	if d.Evidence.Claim != "" && d.Declined == "" { // the source may have scrolled away
		t.indented("  ", color.Reset, d.Heading()+": “"+plain.Cut(d.Evidence.Claim, claimWidth)+"”")
	}
	t.indented("  ", color.Reset, d.Judged())
	t.indented("  ", color.Reset, d.Finding())
	if d.Overlooked() {
		t.indented("  ", color.Reset, "If it does make one, give the claim with --claim.")
	}
	t.causes(d)
	for _, notice := range d.Notices() {
		t.indented("  ! ", color.FgYellow, notice)
	}
	if d.Caveat != "" {
		fmt.Fprintln(t.out)
		t.paragraph(color.Italic, d.Caveat)
	}
}

func (t *terminal) causes(d *digest) {
	var labels []string
	for _, n := range d.Deciders() {
		labels = append(labels, n.Label())
	}
	if labels != nil {
		t.indented("  ", color.Reset, "Decided by "+strings.Join(labels, ", ")+", quoted above.")
	}
	widest := 0
	for _, reason := range d.Reasons {
		widest = max(widest, len(reason.Towards))
	}
	for _, c := range d.Causes() {
		lead, words := fmt.Sprintf("  %+.2f for %-*s  ", c.Weight, widest, plain.Line(c.Towards)), c.Words()
		if d.ByCrowd() {
			lead = "  - "
		}
		if c.Reply != nil {
			words = c.Reply.Label() + " " + words
		}
		t.hanging(lead, colourOf(c.Towards), words)
	}
}

// hanging is indented for a post's text, of which it writes about two lines.
func (t *terminal) hanging(lead string, colour color.Attribute, text string) {
	t.indented(lead, colour, plain.Cut(text, 2*max(t.options.Width-plain.Cells.StringWidth(lead), defaultWidth/2)))
}

// indented writes any text beside a coloured lead.
func (t *terminal) indented(lead string, colour color.Attribute, text string) {
	if text == "" {
		return
	}
	size := plain.Cells.StringWidth(lead)
	lead = t.paint(colour, lead)
	for _, line := range plain.Wrap(text, max(t.options.Width-size, leastWidth/4)) {
		fmt.Fprintln(t.out, lead+line)
		lead = strings.Repeat(" ", size)
	}
}

func (t *terminal) rule() {
	fmt.Fprintf(t.out, "\n%s\n\n", t.paint(color.Faint, strings.Repeat("─", t.options.Width)))
}

func (t *terminal) heading(title string) {
	fmt.Fprintf(t.out, "\n%s\n", t.paint(color.Bold, plain.Cut(title, t.options.Width)))
}

func (t *terminal) paragraph(style color.Attribute, text string) {
	for _, line := range plain.Wrap(text, t.options.Width) {
		fmt.Fprintln(t.out, t.paint(style, line))
	}
}

func (t *terminal) paint(style color.Attribute, text string) string {
	if !t.options.Colour || strings.TrimSpace(text) == "" {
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
