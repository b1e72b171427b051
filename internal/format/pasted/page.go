package pasted

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hearsay/internal/format"
	"hearsay/thread"
)

// page is how a site lays out a thread, as far as that survives being copied as text.
// A post is a heading with its author, its text, and a footer of counters and buttons.
type page struct {
	// opens and closes are the lines around the thread, where the whole page was copied.
	opens, closes *regexp.Regexp
	headings      func(lines []string) (platform string, found []heading)
	// Clutter is dropped wherever it stands. A footer's line ends the text.
	clutter, footer *regexp.Regexp
	// likes reads them from a post's footer, where it is certain which number they are.
	likes func(platform string, footer []string) *int
	// title finds the source in what stands above the first heading.
	title func(above []string) thread.Post
}

// heading is the lines from start to end that say who wrote the text below.
type heading struct {
	start, end int
	author     string
	source     bool   // the page is this post's
	dated      bool   // it has a post's age, which no typed thread has
	advert     bool   // or quoted: no post of the thread
	level      int    // of nesting, from 1, where the page shows it
	answers    string // the author whom it answers, where the page shows it
	text       string // what the heading itself holds of the text
	likes      *int
}

// pages are tried in turn.
var pages = []page{redditPage, youTubePage, timelinePage}

var counter = regexp.MustCompile(`^-?\d[\d.,]*\s?[KkMm]?$`)

// fromPage makes a thread of text that was copied from a page, and reports whether it was.
func fromPage(typed []string, claimGiven bool, a *format.Account) (thread.Thread, bool) {
	var lines []string
	for _, line := range typed {
		if line = strings.TrimSpace(strings.Map(visible, line)); line != "" {
			lines = append(lines, line)
		}
	}
	for _, p := range pages {
		lines := p.thread(lines)
		platform, headings := p.headings(lines)
		if len(headings) > 1 || len(headings) == 1 && headings[0].dated {
			t := p.read(platform, lines, headings, claimGiven, a)
			a.Notes = append(a.Notes, fmt.Sprintf("the text was read as a page of %s; a copied page does not show "+
				"all nesting, so a reply hangs from the source unless it names whom it answers", pageNames[platform]))
			return t, len(t.Posts) > 0
		}
	}
	return thread.Thread{}, false
}

var pageNames = map[string]string{format.Twitter: "X", format.Reddit: "Reddit", format.Bluesky: "Bluesky",
	format.YouTube: "YouTube"}

// visible drops the marks of direction with which sites surround a name.
func visible(c rune) rune {
	switch {
	case unicode.Is(unicode.Bidi_Control, c) || c == '\u200b':
		return -1
	case c == '\u00a0' || c == '\u202f':
		return ' '
	}
	return c
}

// thread cuts off the site's menus, and what it suggests below the thread.
func (p page) thread(lines []string) []string {
	if p.opens != nil {
		if start := slices.IndexFunc(lines[:min(len(lines), 60)], p.opens.MatchString); start >= 0 {
			lines = lines[start+1:]
		}
	}
	if end := slices.IndexFunc(lines, p.closes.MatchString); end > 0 {
		lines = lines[:end]
	}
	return lines
}

func (p page) read(platform string, lines []string, headings []heading, claimGiven bool,
	a *format.Account) thread.Thread {
	t := thread.Thread{ID: "1", Platform: platform}
	source := slices.IndexFunc(headings, func(h heading) bool { return h.source })
	if source < 0 {
		above, _ := p.split(lines[:headings[0].start])
		if post := p.title(above); post.Text != "" {
			post.ID = t.ID
			t.Posts = append(t.Posts, post)
		} else if first := headings[0]; !claimGiven && first.answers == "" &&
			(platform == format.Twitter || platform == format.Bluesky) {
			source = 0
		}
	}
	latest := map[string]string{} // by author
	path, focus, posts := []string{t.ID}, t.ID, 1
	for i, h := range headings {
		end := len(lines)
		if i+1 < len(headings) {
			end = max(headings[i+1].start, h.end)
		}
		if h.advert {
			a.Skipped[format.SkippedAdvert]++
			continue
		}
		post := p.post(platform, h, lines[h.end:end])
		if post.ID = t.ID; i > 0 || source < 0 {
			posts++
			post.ID, post.Parent = strconv.Itoa(posts), focus
		}
		switch {
		case i <= source: // the posts above the page's own are its ancestors
			focus = post.ID
		case h.level > 0:
			path = path[:min(h.level, len(path))]
			post.Parent, path = path[len(path)-1], append(path, post.ID)
		case latest[strings.ToLower(h.answers)] != "" && h.answers != "":
			post.Parent = latest[strings.ToLower(h.answers)]
		}
		// An answer to the source's author is more often to the source than to a later post of theirs.
		if name := strings.ToLower(strings.TrimPrefix(h.author, "@")); latest[name] != focus {
			latest[name] = post.ID
		}
		t.Posts = append(t.Posts, post)
	}
	return t
}

// split parts a post's text from its footer, and drops the clutter of both.
func (p page) split(lines []string) (text, footer []string) {
	end := slices.IndexFunc(lines, p.footer.MatchString)
	if end < 0 {
		end = len(lines)
	}
	for end > 0 && (counter.MatchString(lines[end-1]) || p.clutter.MatchString(lines[end-1])) {
		end--
	}
	tidy := func(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), p.clutter.MatchString) }
	return tidy(lines[:end]), tidy(lines[end:])
}

func (p page) post(platform string, h heading, lines []string) thread.Post {
	text, footer := p.split(lines)
	post := thread.Post{Author: h.author, Meta: thread.Meta{Likes: h.likes}}
	if h.likes == nil {
		post.Meta.Likes = p.likes(platform, footer)
	}
	post.Text = joinLines(append([]string{h.text}, text...))
	return post
}

var loneMention = regexp.MustCompile(`^[@#][\w.-]+$`)

// joinLines mends a sentence that copying has broken around a mention.
func joinLines(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		switch {
		case text.Len() == 0:
		case loneMention.MatchString(line) || loneMention.MatchString(lines[i-1]):
			text.WriteString(" ")
		default:
			text.WriteString("\n")
		}
		text.WriteString(line)
	}
	return text.String()
}

// typedAbove takes a few lines above the replies for their source. More are the site's own.
func typedAbove(above []string) thread.Post {
	const few = 5
	if len(above) > few {
		return thread.Post{}
	}
	return thread.Post{Text: joinLines(slices.DeleteFunc(above, counter.MatchString))}
}

// lineAt is empty outside the lines.
func lineAt(lines []string, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	return lines[i]
}

func anyLine(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)$`)
}
