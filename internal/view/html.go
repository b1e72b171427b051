package view

import (
	"bufio"
	"cmp"
	"embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"hearsay/internal/view/page"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/thread.css
	threadStyle string
	//go:embed assets/thread.js
	threadScript string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(page.Templates().ParseFS(templateFiles, "assets/*.html"))
})

// Frame is what a page holds besides its readings.
type Frame struct {
	page.Frame
	Controls Controls
	// OnlyBranch, if set, leaves out of the tree all but the branch with this post, for a script that has the others.
	OnlyBranch *string
}

// Controls stand below each thread's heading, and below each post of its tree. Either may be nil.
type Controls struct {
	Thread func(*thread.Reading) template.HTML
	Post   func(*thread.Reading, thread.PostReading) template.HTML
	Story  template.HTML // stands above a story's threads
}

type htmlWriter struct {
	out   *bufio.Writer
	frame Frame
	list  ranking

	stories    ranking
	firstStory storyView
	told       int // the threads of all stories
}

// NewHTML returns a Writer of one page that needs no network, and its script only to search
// and to copy. Several threads make a list with the most disputed first.
func NewHTML(w io.Writer) Writer { return NewFramedHTML(w, Frame{}) }

// NewFramedHTML is NewHTML for a page that holds more, such as a server's form.
func NewFramedHTML(w io.Writer, frame Frame) StoryWriter {
	h := &htmlWriter{out: bufio.NewWriter(w), frame: frame}
	h.list.render = func(w io.Writer, d *digest, index int) error {
		return templates().ExecuteTemplate(w, "entry", threadView{d, h.told + index, &h.frame})
	}
	return h
}

func (h *htmlWriter) Write(reading thread.Reading) error { return h.list.add(reading) }

func (h *htmlWriter) Close() error {
	defer h.list.release()
	defer h.stories.release()
	threads := h.list.threads
	title := plain.Counted(threads, "thread", "threads")
	if h.told > 0 {
		title = plain.Counted(h.stories.threads, "story", "stories")
	} else if threads == 1 {
		title = plain.Cut(h.list.first.Claim(), 60)
	}
	h.frame.Title = cmp.Or(h.frame.Title, title)
	h.frame.Style = template.CSS(threadStyle+filterRules()) + h.frame.Style
	if err := h.frame.Open(h.out, template.JS(threadScript)); err != nil {
		return err
	}
	var err error
	switch {
	case h.told > 0:
		err = h.writeStories()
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

// IsPage reports whether a file holds threads as NewHTML writes them, in this release or an earlier one.
func IsPage(file io.Reader) bool {
	const reach = 1 << 20                              // past the styles and scripts
	head, _ := io.ReadAll(io.LimitReader(file, reach)) // what cannot be read is no page
	text := string(head)
	return strings.HasPrefix(text, "<!doctype html>") &&
		strings.Contains(text, `<header class="masthead"><b>Hearsay</b>`) &&
		(strings.Contains(text, `<article class="thread">`) || strings.Contains(text, `<h1>0 threads`))
}

type listView struct {
	Threads, Posts int
	Verdicts       []share
	Caveats        []string
	Order          string
}

func (h *htmlWriter) writeList() error {
	view := listView{Threads: h.list.threads, Posts: h.list.posts, Caveats: h.list.caveats, Order: h.list.order()}
	for _, verdict := range plain.Ordered(h.list.verdicts, thread.Veracities) {
		view.Verdicts = append(view.Verdicts, share{Label: verdict, Count: h.list.verdicts[verdict]})
	}
	if err := templates().ExecuteTemplate(h.out, "list", view); err != nil {
		return err
	}
	return h.list.writeSorted(h.out)
}
