package corpus

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// typedText is a thread that someone has typed, or copied from a page.
type typedText struct{}

var (
	// opensMarkup is a code block or a saved page, whose lines are no posts.
	opensMarkup = regexp.MustCompile(`^(\x60{3}|(?i:<!doctype|<html|<\?xml)|%PDF-|\{\\rtf)`)
	// opensOwnTable is a header of ours, however broken.
	opensOwnTable = regexp.MustCompile(`^[^\n]*(?i:thread|parent)_id`)
)

func (typedText) matches(p piece) bool {
	return p.typed && len(p.head) > 0 && bytes.IndexByte(p.head, 0) < 0 &&
		!opensMarkup.Match(p.head) && !opensOwnTable.Match(p.head)
}

func (typedText) read(in *input, p piece) error {
	text, err := io.ReadAll(textio.NewGuard(p.content, maxRecordSize))
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		return errNotUTF8
	}
	lines, err := filledLines(string(text))
	if err != nil {
		return err
	}
	claim := strings.TrimSpace(in.options.Claim)
	t, copied := fromPage(lines, claim != "", &in.account)
	if !copied && claim != "" && strings.TrimSpace(lines[0]) != claim {
		lines = append([]string{claim}, lines...)
	}
	if !copied {
		t = fromLines(lines)
	}
	d := in.open(p.place, scoped{p.scope(), t.ID})
	d.sourceID = t.ID
	for _, post := range t.Posts {
		if err := cmp.Or(checkPost(post), in.addTo(d, entry{Post: post, at: p.place, platform: t.Platform})); err != nil {
			d.Posts = nil
			return err
		}
	}
	return nil
}

// fromLines makes a thread of typed text, a post a line. The first is the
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
		if len(lines) > linesAPost*maxPosts {
			return nil, errTooManyPosts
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
