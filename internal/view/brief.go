package view

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

type briefWriter struct {
	w       io.Writer
	started bool
}

// NewBrief returns a Writer of Markdown for an editor: a page a thread, in the order given.
func NewBrief(w io.Writer) Writer { return &briefWriter{w: w} }

func (b *briefWriter) Write(reading thread.Reading) error { return b.write(newDigest(reading).Brief()) }

func (b *briefWriter) write(page brief) error {
	text := page.Markdown()
	if b.started {
		text = "\n---\n\n" + text
	}
	b.started = true
	_, err := io.WriteString(b.w, text)
	return err
}

func (*briefWriter) Close() error { return nil }

const readingTitle, coverageTitle = "The reading", "Coverage"

// brief is one page, to be set as Markdown or as HTML.
type brief []part

// part is a heading with its paragraphs, or with its list.
type part struct {
	Title  string
	Lines  []line
	Listed bool
}

// line is a paragraph or an item. Any of its fields may be empty; they stand in this order.
type line struct {
	Lead, Before, Quote, Author, After string
	URL, Site                          string
}

// Brief has what an editor needs, and no more than fits a page.
func (d *digest) Brief() brief {
	source := line{Before: d.SourceWords()}
	if n := d.Source; n != nil {
		source = quoted(n, 2*claimWidth, plain.Date(n.Time))
	}
	if d.Restated != "" {
		source.Lead = "The first post:"
	}
	leftOut := d.leftOut()
	cautions := slices.DeleteFunc(d.cautions(), func(caution string) bool { return slices.Contains(leftOut, caution) })
	for i, caution := range cautions {
		cautions[i] = plain.WithoutFlags(caution)
	}
	b := brief{
		{Title: d.Heading(), Lines: append(paragraphs(d.Restated), source)},
		d.briefChecks(),
		{Title: "Status", Lines: paragraphs(d.Status)},
		{Title: readingTitle, Lines: append(d.briefVerdict(), paragraphs(cautions...)...)},
	}
	for _, l := range d.Listings() {
		b = append(b, briefListing(l))
	}
	links := part{Title: "Links to open", Listed: true}
	for _, l := range first(mostShown, d.Links()) {
		links.Lines = append(links.Lines, line{After: plain.Joined(l.Kind, l.Cited), URL: l.URL, Site: l.Site})
	}
	read := plain.Counted(len(d.Replies), "reply was", "replies were") + " read"
	covered := strings.Join(append([]string{cmp.Or(d.Covered(), read+".")}, leftOut...), " ")
	if d.Coverage == nil {
		covered = read + "; none is known to be missing."
	}
	note := "Note"
	if d.NoteBy != "" {
		note += ", by " + d.NoteBy
	}
	b = append(b, links,
		part{Title: coverageTitle, Lines: paragraphs(covered, plain.Joined("Thread "+d.ID, d.Platform, d.Event, d.Reader()))},
		part{Title: note, Lines: paragraphs(strings.Split(d.Note, "\n")...)},
		part{Title: "Caveat", Lines: paragraphs(d.Caveat)})
	return slices.DeleteFunc(b, func(p part) bool { return len(p.Lines) == 0 })
}

func (d *digest) briefVerdict() []line {
	if reason, declined := strings.CutPrefix(d.Finding(), noVerdict); declined {
		return []line{{Lead: noVerdict, Before: strings.TrimSpace(reason)}}
	}
	verdict := line{Lead: "Verdict: " + d.Veracity + "."}
	if !d.ByCrowd() {
		verdict.Lead = "Verdict: " + d.Veracity + " (" + d.Sureness() + ")."
	}
	verdict.Before = d.Judged()
	return append([]line{verdict}, paragraphs(d.Finding())...)
}

func briefListing(l listing) part {
	if len(l.Quotes) == 0 {
		return part{Title: l.Title, Lines: paragraphs(l.None)}
	}
	p := part{Title: l.Title, Listed: true}
	for _, q := range l.Shown() {
		item := quoted(q.Reply, claimWidth*3/4, l.About(q))
		if l.Role == witnessRole && item.Author != "" { // who to contact; their words lead their side
			item.Quote = ""
		}
		p.Lines = append(p.Lines, item)
	}
	if left := len(l.Folded()); left > 0 && l.Role == witnessRole {
		p.Lines = append(p.Lines, line{Before: "and " + plain.Number(left) + " more"})
	}
	return p
}

func quoted(n *node, width int, about string) line {
	return line{
		Quote: plain.Excerpt(n.Gist(), width), Author: plain.Cut(n.Author, 60), After: about,
		URL: n.Address(), Site: n.Site(),
	}
}

func paragraphs(texts ...string) (lines []line) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, line{Before: text})
		}
	}
	return lines
}

// Markdown sets the brief as CommonMark.
func (b brief) Markdown() string {
	var blocks []string
	for _, p := range b {
		blocks = append(blocks, "## "+inert(p.Title))
		var lines []string
		for _, l := range p.Lines {
			lines = append(lines, l.markdown())
		}
		if p.Listed {
			lines = []string{"- " + strings.Join(lines, "\n- ")}
		}
		blocks = append(blocks, lines...)
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (l line) markdown() string {
	around := func(left, text, right string) string {
		if text == "" {
			return ""
		}
		return left + text + right
	}
	address := around("["+inert(l.Site)+"](<", l.URL, ">)")
	said := strings.Join(plain.NonEmpty([]string{
		around("**", inert(l.Lead), "**"), inert(l.Before), around("“", plain.Isolated(inert(l.Quote)), "”"),
	}), " ")
	about := plain.Joined(plain.Isolated(inert(l.Author)), inert(l.After), address)
	if said == "" && l.Author == "" {
		about = plain.Joined(address, inert(l.After))
	}
	if said != "" && about != "" {
		said += " — "
	}
	return said + about
}

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&$]")
	// Within a word, as in most names of accounts, an underscore is no markup.
	withinWord = regexp.MustCompile(`([\pL\pN])\\_([\pL\pN])`)
	// blockStart would begin a list or a rule.
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)])`)
)

// inert returns text as one line that Markdown shows as it was typed.
func inert(text string) string {
	text = markup.ReplaceAllString(strings.TrimSpace(plain.Line(text)), `\$0`)
	return blockStart.ReplaceAllString(withinWord.ReplaceAllString(text, "${1}_$2"), `$1\$2`)
}
