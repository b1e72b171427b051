package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"

	"hearsay/evidence"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

const (
	checksTitle = "Fact-checks"
	noCheck     = "No fact-check of this claim was found."
	likeTitle   = "Like claims, not accepted as matches"
)

// check is a fact-check as the views show it.
type check struct {
	thread.Check
	Site string
}

// checksOf checks each address again, since a reading may come from a file.
func checksOf(found []thread.Check) (checks []check) {
	for _, c := range found {
		shown := check{Check: c}
		shown.URL, shown.Site = evidence.Address(c.URL)
		checks = append(checks, shown)
	}
	return checks
}

// Checks are the accepted matches, and Likes the others.
func (d *digest) Checks() folded[check] { return checksOf(d.FactChecks) }
func (d *digest) Likes() []check        { return checksOf(d.LikeClaims) }

// Searched reports whether there is anything to say of fact-checks.
func (d *digest) Searched() bool { return d.FactChecks != nil || len(d.LikeClaims) > 0 }

// SearchLinks are the ready-made searches that are safe to link to.
func (d *digest) SearchLinks() (links []thread.Search) {
	for _, search := range d.Searches {
		if search.URL, _ = evidence.Address(search.URL); search.URL != "" {
			links = append(links, search)
		}
	}
	return links
}

// Rated gives the publisher and the rating in its own words.
func (c check) Rated() string {
	publisher := plain.Cut(cmp.Or(c.Publisher, "A fact-check"), 60)
	if c.Rating == "" {
		return publisher + " gives no rating"
	}
	return publisher + " rates it " + plain.Quoted(plain.Cut(c.Rating, claimWidth))
}

// About has the date, and says so where only a link ties the check to the thread.
func (c check) About() string {
	date := c.Date
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		date = day.Format("2 Jan 2006")
	}
	if c.CitedBy != "" && c.Score < 0.5 {
		return plain.Joined(date, "found only because a post links to it")
	} else if c.CitedBy != "" {
		return plain.Joined(date, "a post links to it")
	}
	return date
}

// Line is the whole of a check but its address.
func (c check) Line() string {
	return plain.Joined(c.Rated()+": "+plain.Quoted(plain.Cut(c.Claim, claimWidth)), c.About())
}

// Disagreement says so where a rating and the verdict contradict each other.
func (d *digest) Disagreement() string {
	for _, c := range d.Checks() {
		if c.Contradicts(d.Veracity) {
			return fmt.Sprintf("The fact-check and the replies disagree: %s, and the verdict from the replies is %s.",
				c.Rated(), d.Veracity)
		}
	}
	return ""
}

// checkLines are for a list, which has room for the best match alone.
func (d *digest) checkLines() (lines []string) {
	for _, c := range first(1, d.Checks()) {
		lines = append(lines, "Fact-check: "+plain.Joined(c.Line(), c.URL))
	}
	return lines
}

func (d *digest) briefChecks() part {
	p := part{Title: checksTitle, Listed: len(d.FactChecks) > 0}
	for _, c := range d.Checks().Shown() {
		p.Lines = append(p.Lines, line{
			Lead: c.Rated() + ":", Quote: plain.Excerpt(c.Claim, claimWidth), After: c.About(), URL: c.URL, Site: c.Site,
		})
	}
	if d.Searched() && !p.Listed {
		p.Lines = paragraphs(noCheck)
	}
	for _, search := range d.SearchLinks() {
		p.Lines = append(p.Lines, line{URL: search.URL, Site: "Search " + search.Name})
	}
	return p
}

func (t *terminal) checks(d *digest) {
	if !d.Searched() {
		return
	}
	t.heading(checksTitle)
	for _, c := range d.Checks().Shown() {
		t.indented("  - ", colourOf(c.RatedAs), c.Line())
		t.address(c.URL)
	}
	if t.more(len(d.Checks().Folded())); len(d.FactChecks) == 0 {
		t.indented("  ", color.Reset, noCheck)
	}
	for _, search := range d.SearchLinks() {
		t.address(search.URL)
	}
	if len(d.LikeClaims) > 0 {
		t.aside(fmt.Sprintf("%s: %d. The page of --html lists them.", likeTitle, len(d.LikeClaims)))
	}
}

// PrintMatches writes for a terminal what was found for a claim, with the like claims unfolded.
func PrintMatches(w io.Writer, options TerminalOptions, claim string, found thread.Matches) error {
	t, d := newTerminal(w, options), &digest{Reading: thread.Reading{Matches: found}}
	likes := d.Likes()
	d.LikeClaims = nil
	t.paragraph(color.Bold, plain.Quoted(plain.Cut(claim, claimWidth)))
	if t.checks(d); len(likes) > 0 {
		t.heading(likeTitle)
	}
	for _, c := range likes {
		t.indented("  - ", color.Faint, c.Line())
		t.address(c.URL)
	}
	fmt.Fprintln(t.out)
	return t.out.Flush()
}

// matchHeader names the columns of a reading's story and best fact-check, where those were asked for.
func (d *digest) matchHeader() (names []string) {
	if d.Story != "" {
		names = strings.Fields("story story_verdict story_threads")
	}
	if d.FactChecks != nil {
		names = append(names, strings.Fields("fact_check fact_check_by fact_check_rating fact_check_date fact_check_url")...)
	}
	return names
}

func (d *digest) matchCells(names []string) []cell {
	c, story := append(d.Checks(), check{})[0], cmp.Or(d.StoryVerdict, &thread.StoryVerdict{})
	cells := slices.Concat(texts(d.Story, story.Veracity), []cell{{kind: ofCount, number: float64(story.Threads)}})
	if !slices.Contains(names, "story") {
		cells = nil
	}
	return append(cells, texts(c.Claim, c.Publisher, c.Rating, c.Date, c.URL)...)[:len(names)]
}
