package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearsay/thread"
)

// cell is a value of a spreadsheet, with what it is, so that each format can guard it in its own way.
type cell struct {
	kind   cellKind
	text   string
	number float64
}

type cellKind int

const (
	ofText cellKind = iota
	ofID
	ofProbability
	ofCount
)

func texts(values ...string) []cell {
	row := make([]cell, len(values))
	for i, value := range values {
		row[i].text = value
	}
	return row
}

func ids(values ...string) []cell {
	row := texts(values...)
	for i := range row {
		row[i].kind = ofID
	}
	return row
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// postHeader keeps the columns of earlier releases in their places, for programs that go by place.
func postHeader(classes []string) []cell {
	names := []string{"thread_id", "id", "parent_id", "text", "time", "stance", "label", "event", "confidence"}
	for _, class := range classes {
		names = append(names, "p_"+class)
	}
	return texts(append(names, "caveat", "summary", "warnings", "coverage", "language", "model",
		"evidence", "cites", "copy_of", "review", "basis", "declined", "author", "url",
		"restated", "note", "note_by", "status", "reviewed_by", "first_seen", "last_seen", "absent", "earlier_text",
		"veracity", "label_review", "model_version", "missing_replies", "skipped_rows", "orphans")...)
}

// postRows has a row a post. What holds for a whole thread stands in its first row only, so that one edit corrects it.
func (d *digest) postRows(classes []string) [][]cell {
	roles, cites := map[*node][]string{}, map[*node][]string{}
	for _, l := range d.Listings() {
		for rank, q := range l.Quotes {
			roles[q.Reply] = append(roles[q.Reply], fmt.Sprint(l.Role, " ", rank+1))
		}
	}
	for _, l := range d.Links() {
		for _, n := range l.Replies {
			cites[n] = append(cites[n], l.URL)
		}
	}
	verdict := append(texts(cmp.Or(d.Label, d.Veracity), d.Event), cell{kind: ofProbability, number: d.Confidence})
	about, declined := append(texts(d.Caveat), d.aboutCells()...), d.Declined
	own := texts(d.Restated, d.Note, d.NoteBy, d.Status)
	guess := texts(d.Veracity, reviewOf(d.Label, d.Veracity), d.ModelVersion)
	c := cmp.Or(d.Coverage, &thread.Coverage{})
	for _, n := range []int{c.Total - c.Read, c.Skipped, c.Orphans} {
		guess = append(guess, cell{kind: ofCount, number: float64(n)})
	}
	posts := d.Replies
	if d.Source != nil {
		posts = slices.Concat([]*node{d.Source}, posts)
	}
	var rows [][]cell
	for _, n := range posts {
		stance, review, basis := n.Stance, n.Review, n.Basis
		if n.Review == "" && n.Given != "" {
			stance, review, basis = n.Given, reviewOf(n.Given, n.Stance), n.GivenBasis
		}
		row := slices.Concat(ids(d.ID, n.ID, n.Parent), texts(n.Text, timestamp(n.Time), stance), verdict)
		for _, class := range classes {
			row = append(row, cell{kind: ofProbability, number: n.Probabilities[class]})
		}
		original := ""
		if n.CopyOf != nil {
			original = n.CopyOf.ID
		}
		rows = append(rows, slices.Concat(row, about, texts(strings.Join(roles[n], "; "), strings.Join(cites[n], " ")),
			ids(original), texts(review, basis, declined, n.Author, n.Address()), own, n.deskCells(), guess))
		own, guess = make([]cell, len(own)), make([]cell, len(guess))
		verdict, about, declined = make([]cell, len(verdict)), make([]cell, len(about)), ""
	}
	return rows
}

// reviewOf marks a label of the input as a person's.
func reviewOf(label, guess string) string {
	switch label {
	case "":
		return ""
	case guess:
		return thread.Confirmed
	}
	return thread.Corrected
}

// deskCells are who reviewed a post, and its history.
func (n *node) deskCells() []cell {
	h, absent := n.History, ""
	if h.Absent {
		absent = "yes"
	}
	return texts(n.ReviewedBy, timestamp(h.FirstSeen), timestamp(h.LastSeen), absent,
		strings.Join(h.Earlier, thread.EditBreak))
}

// aboutCells are a thread's summary, warnings, coverage, language and model.
func (d *digest) aboutCells() []cell {
	return texts(d.Finding(), strings.Join(d.cautions(), " "), d.Covered(), d.Language, d.Model)
}

// postTable gives the rows of any number of readings one header, with the stances of the first.
type postTable struct {
	classes []string
	matches []string // the columns of the story and the fact-check
}

func (t *postTable) rows(d *digest) [][]cell {
	if t.classes == nil {
		t.matches = d.matchHeader()
	}
	header := t.start(d.classes)
	rows, matches := d.postRows(t.classes), d.matchCells(t.matches)
	for i := range rows {
		rows[i], matches = append(rows[i], matches...), make([]cell, len(matches))
		if slices.Contains(t.matches, "story") { // on every row, to group posts by
			matches[0].text = d.Story
		}
	}
	return append(header, rows...)
}

// start returns the header if it is still to be written.
func (t *postTable) start(classes []string) [][]cell {
	if t.classes != nil {
		return nil
	}
	t.classes = classes
	return [][]cell{append(postHeader(classes), texts(t.matches...)...)}
}

// end returns the header of a table that got no reading.
func (t *postTable) end() [][]cell { return t.start(thread.Stances) }
