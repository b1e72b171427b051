package corpus

import (
	"bufio"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearsay/thread"
)

const tabWidth = 4

// startsData is JSON, a table or a code block, however broken: it is never taken for posts.
var startsData = regexp.MustCompile(`^\s*(\x60{3}|\{\s*"|\[\s*\[*\s*\{|[^\n]*(?i:thread|parent)_id)`)

func (r *reader) isText(f file, head []byte) bool {
	ending := strings.ToLower(path.Ext(f.path))
	return r.options.Text && f.named && len(head) > 0 && (ending == "" || ending == ".txt") && !startsData.Match(head)
}

func (r *reader) readText(content *bufio.Reader) error {
	text, err := io.ReadAll(&recordGuard{source: content, limit: maxRecordSize})
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		return errNotUTF8
	}
	lines := filledLines(string(text))
	if len(lines) > maxPosts {
		return errTooManyPosts
	}
	t := fromLines(lines)
	for _, post := range t.Posts {
		if err := checkLength(post); err != nil {
			return err
		}
	}
	return r.emit(t)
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
func filledLines(text string) []string {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func indentOf(line string) int {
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
