package view

import (
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"hearsay/internal/crowd"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// StoryWriter is a Writer for people. It shows a story as a whole, before the threads that stand alone.
type StoryWriter interface {
	Writer
	WriteStory(thread.Story) error
}

// storyDigest is the digest of a story's pooled reading, whose posts are named as they are in their own threads.
type storyDigest struct {
	*digest
	Whole   thread.Story
	Members []*digest
}

func newStoryDigest(s thread.Story) storyDigest {
	d := storyDigest{digest: newDigest(s.Pooled), Whole: s}
	for _, r := range s.Readings {
		d.Members = append(d.Members, newDigest(r))
	}
	for id, n := range d.byID {
		place, id := s.Origin(id)
		if own := d.Members[place].byID[id]; own != nil {
			n.Member, n.Number = place+1, own.Number
		}
	}
	return d
}

// Size counts the story's threads, debunks and replies.
func (d storyDigest) Size() string {
	threads := plain.Counted(d.Whole.Threads, "thread", "threads")
	if d.Whole.Debunks > 0 {
		threads += ", " + plain.Number(d.Whole.Debunks) + " of them begun by a debunk"
	}
	return plain.Joined(threads, plain.Counted(d.Whole.Replies, "reply", "replies"))
}

// Course has the earliest post, the first correction, and who posted the rumour most.
func (d storyDigest) Course() (lines []line) {
	mention := func(lead string, m *thread.Mention, later string) {
		if m != nil {
			n := &node{PostReading: thread.PostReading{Text: m.Text, Author: m.Author, URL: m.URL}}
			l := quoted(n, claimWidth*3/4, plain.Joined(plain.Date(m.Time), later))
			if l.Lead = lead; m.Text == d.Whole.Claim {
				l.Before, l.Quote = "the one quoted as the claim", ""
			}
			lines = append(lines, l)
		}
	}
	earliest, correction, later := d.Whole.Earliest, d.Whole.Correction, ""
	if earliest != nil && correction != nil && correction.Time.After(earliest.Time) {
		later = plain.Span(correction.Time.Sub(earliest.Time)) + " later"
	}
	mention("The earliest post:", earliest, "")
	if mention("The first correction:", correction, later); lines == nil {
		lines = paragraphs("The input gives no times, so the earliest post and the first correction are not known.")
	}
	var posters []string
	for _, p := range d.Whole.Posters {
		var did []string
		if p.Threads > 0 {
			did = append(did, plain.Counted(p.Threads, "thread", "threads"))
		}
		if p.Supports > 0 {
			did = append(did, plain.Counted(p.Supports, "support", "supports"))
		}
		posters = append(posters, fmt.Sprintf("%s (%s)", plain.Isolated(plain.Cut(p.Author, 60)), strings.Join(did, ", ")))
	}
	if posters != nil {
		lines = append(lines, line{Lead: "Posted most by:", Before: strings.Join(posters, ", ")})
	}
	return lines
}

// spreading is the lane of the first posts that spread the rumour.
const spreading = "threads"

// Timeline counts the threads that spread the rumour, the supports and the denials, from the earliest of them on.
func (d storyDigest) Timeline() *timeline {
	all := &digest{classes: []string{spreading, thread.Support, thread.Deny}}
	for _, r := range d.Whole.Readings {
		for _, post := range r.Posts {
			if post.Parent == "" && post.Stance != thread.Deny {
				post.Stance = spreading
			}
			if !slices.Contains(all.classes, post.Stance) {
				continue
			}
			all.Replies = append(all.Replies, &node{PostReading: post})
			if !post.Time.IsZero() && (all.start.IsZero() || post.Time.Before(all.start)) {
				all.start = post.Time
			}
		}
	}
	return all.Timeline()
}

// periods tell the Timeline in words.
func (d storyDigest) periods() (lines []line) {
	t := d.Timeline()
	for i := 0; t != nil && i < len(t.Periods); i++ {
		var counts []string
		for lane, words := range [][2]string{{"new thread", "new threads"}, {"support", "supports"}, {"denial", "denials"}} {
			if count := t.Lanes[lane].Cells[i].Count; count > 0 {
				counts = append(counts, plain.Counted(count, words[0], words[1]))
			}
		}
		if lead := strings.Replace("Up to "+t.Periods[i]+":", "Up to later", "Later", 1); counts != nil {
			lines = append(lines, line{Lead: lead, Before: strings.Join(counts, ", ")})
		}
	}
	return lines
}

// threadLines name the earliest threads.
func (d storyDigest) threadLines() (lines []line) {
	const mostThreads = 10
	for i, m := range first(mostThreads, d.Members) {
		l := line{Before: m.SourceWords()}
		if m.Source != nil {
			l = quoted(m.Source, claimWidth/3, plain.Date(m.Source.Time))
		}
		l.Lead, l.After = fmt.Sprintf("Thread %d:", i+1), plain.Joined(l.After, m.Veracity, m.Tally(), m.ID)
		if crowd.Debunks(m.Posts) {
			l.Lead = fmt.Sprintf("Thread %d, a debunk:", i+1)
		}
		lines = append(lines, l)
	}
	if left := len(d.Members) - mostThreads; left > 0 {
		lines = append(lines, line{Before: "and " + plain.Number(left) + " more"})
	}
	return lines
}

// Brief is a thread's, with the story's course, and with its threads in place of the coverage.
func (d storyDigest) Brief() (b brief) {
	for _, p := range d.digest.Brief() {
		switch p.Title {
		case readingTitle:
			b = append(b, p, part{Title: "The story", Lines: append(paragraphs(d.Size()), d.Course()...)},
				part{Title: "Spread and denial", Lines: d.periods(), Listed: true})
		case coverageTitle:
			b = append(b, part{Title: "The threads of story " + d.Whole.ID, Lines: d.threadLines(), Listed: true})
		default:
			b = append(b, p)
		}
	}
	return slices.DeleteFunc(b, func(p part) bool { return len(p.Lines) == 0 })
}

func (b *briefWriter) WriteStory(s thread.Story) error { return b.write(newStoryDigest(s).Brief()) }

func (t *terminal) WriteStory(s thread.Story) error {
	d := newStoryDigest(s)
	t.paragraph(color.Bold, plain.Joined("Story "+s.ID, d.Size()))
	t.checks(d.digest)
	t.lines("The story", append(d.Course(), d.periods()...))
	t.lines("Its threads", d.threadLines())
	t.evidence(d.digest)
	t.verdict(d.digest)
	t.rule()
	for i := 0; i < len(d.Members) && t.options.Trees; i++ {
		t.thread(d.Members[i])
		t.rule()
	}
	return t.out.Flush()
}

func (t *terminal) lines(title string, lines []line) {
	t.heading(title)
	for _, l := range lines {
		if l.Quote != "" {
			l.Quote = plain.Quoted(l.Quote)
		}
		t.indented("  - ", color.Faint, strings.Join(plain.NonEmpty([]string{l.Lead, l.Before, l.Quote}), " "))
		t.aside(plain.Joined(l.Author, l.After))
		t.address(l.URL)
	}
}

// storyView is a story on a page. Its threads have the indexes that follow its own.
type storyView struct {
	threadView
	Of storyDigest
}

// Controls are what the frame adds to the story.
func (v storyView) Controls() template.HTML { return v.frame.Controls.Story }

// Threads puts the story's threads on the page.
func (v storyView) Threads() (views []threadView) {
	for i, m := range v.Of.Members {
		views = append(views, threadView{m, v.Index + i + 1, v.frame})
	}
	return views
}

func (h *htmlWriter) WriteStory(s thread.Story) error {
	d := newStoryDigest(s)
	view := storyView{threadView{d.digest, h.told, &h.frame}, d}
	if h.told += len(d.Members); h.stories.threads == 0 {
		h.firstStory = view
	}
	return h.stories.keep(float64(s.Threads), func(w io.Writer) error {
		return templates().ExecuteTemplate(w, "story-entry", view)
	})
}

// writeStories puts the largest story first, and the threads that stand alone last.
func (h *htmlWriter) writeStories() error {
	if h.stories.threads == 1 && h.list.threads == 0 {
		return templates().ExecuteTemplate(h.out, "lone-story", h.firstStory)
	}
	counts := struct{ Stories, Told, Alone int }{h.stories.threads, h.told, h.list.threads}
	err := templates().ExecuteTemplate(h.out, "stories", counts)
	if err == nil {
		err = h.stories.writeSorted(h.out)
	}
	if err == nil {
		err = templates().ExecuteTemplate(h.out, "alone", counts.Alone)
	}
	if err != nil {
		return err
	}
	return h.list.writeSorted(h.out)
}
