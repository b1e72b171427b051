// Package pasted reads typed text, text copied from a page, and exported chats.
package pasted

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// TypedText is a thread that someone has typed, or copied from a page.
type TypedText struct{}

// Matches takes any text but markup and a broken table of ours.
func (TypedText) Matches(p format.Piece) bool {
	return p.Typed && len(p.Head) > 0 && bytes.IndexByte(p.Head, 0) < 0 &&
		!format.OpensMarkup.Match(p.Head) && !format.OpensOwnTable.Match(p.Head)
}

func (TypedText) Read(in *format.Input, p format.Piece) error {
	text, err := readText(in, p)
	if err != nil {
		return err
	}
	lines, err := filledLines(text)
	if err != nil {
		return err
	}
	claim := strings.TrimSpace(in.Options.Claim)
	t, copied := fromPage(lines, claim != "", &in.Account)
	if !copied {
		posts := typedPosts(text)
		if claim != "" && (len(posts) == 0 || strings.TrimSpace(posts[0]) != claim) {
			posts = append([]string{claim}, posts...)
		}
		t = fromLines(posts)
	}
	d := in.Open(p.Place, format.Scoped{Scope: p.Scope(), ID: t.ID})
	d.SourceID = t.ID
	for _, post := range t.Posts {
		e := format.Entry{Post: post, At: p.Place, Platform: t.Platform}
		if err := cmp.Or(format.CheckPost(post), in.AddTo(d, e)); err != nil {
			d.Posts = nil
			return err
		}
	}
	return nil
}

func readText(in *format.Input, p format.Piece) (string, error) {
	content, err := io.ReadAll(textio.NewGuard(p.Content, format.MaxRecordSize))
	if err != nil {
		return "", err
	}
	return in.Text(p.File, string(content))
}

var (
	lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	blankLine = regexp.MustCompile(`\n[\s\pZ]*\n`)
	bullet    = regexp.MustCompile(`(?m)^([\t\pZ]*)(?:[•◦▪‣·*–-]|\(?\d{1,3}[.)])[\t\pZ]+(\S)`)
)

// typedPosts parts text into posts, each with its indent. Blank lines part them where there are any, and else each
// line is one. A line with a bullet, a number or another indent always begins one.
func typedPosts(text string) (posts []string) {
	text = strings.TrimRightFunc(lineFeeds.Replace(text), unicode.IsSpace)
	hasParagraphs, isList := blankLine.MatchString(strings.TrimSpace(text)), len(bullet.FindAllString(text, 2)) > 1
	var lines []string
	flush := func() {
		if len(lines) > 0 {
			posts, lines = append(posts, strings.Join(lines, "\n")), nil
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		isItem, isBlank := isList && bullet.MatchString(line), strings.TrimSpace(line) == ""
		if isItem {
			line = bullet.ReplaceAllString(line, "$1$2")
		}
		if isItem || isBlank || !hasParagraphs || len(lines) > 0 && indentOf(line) != indentOf(lines[0]) {
			flush()
		}
		if len(lines) > 0 {
			lines = append(lines, strings.TrimSpace(line))
		} else if !isBlank {
			lines = []string{strings.TrimRightFunc(line, unicode.IsSpace)}
		}
	}
	flush()
	return posts
}

// fromLines makes a thread of typed posts. The first is the
// source; any other answers the nearest reply above it that is indented less,
// or else the source. Posts are numbered from 1.
func fromLines(lines []string) thread.Thread {
	type ancestor struct {
		id     string
		indent int
	}
	t := thread.Thread{ID: "1"}
	var path []ancestor
	for i, line := range lines {
		post := thread.Post{ID: strconv.Itoa(i + 1), Text: strings.TrimSpace(line)}
		indent := -1
		if i > 0 {
			indent = indentOf(line)
			for path[len(path)-1].indent >= indent {
				path = path[:len(path)-1]
			}
			post.Parent = path[len(path)-1].id
		}
		path = append(path, ancestor{post.ID, indent})
		t.Posts = append(t.Posts, post)
	}
	return t
}

// filledLines returns the lines that hold more than space.
func filledLines(text string) (lines []string, _ error) {
	const linesAPost = 10 // on a page
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
		if len(lines) > linesAPost*format.MaxPosts {
			return nil, format.ErrTooManyPosts
		}
	}
	return lines, nil
}

func indentOf(line string) int {
	const tabWidth = 4
	indent := 0
	for _, r := range line {
		switch {
		case r == '\t':
			indent += tabWidth - indent%tabWidth
		case unicode.IsSpace(r):
			indent++
		default:
			return indent
		}
	}
	return indent
}
