// Package textio turns bytes into text, and text into rows.
package textio

import (
	"bytes"
	"html"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode honours a byte-order mark. Content without one stays as it is.
func Decode(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// DecodeBytes is Decode for content that is in memory.
func DecodeBytes(content []byte) ([]byte, error) {
	return io.ReadAll(Decode(bytes.NewReader(content)))
}

// TrimMark drops UTF-8's mark from content whose rest may be binary, and so must not be decoded.
func TrimMark(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\ufeff")) }

// LineFeeds ends every line in LF, where it ended in CRLF or in a bare CR.
func LineFeeds(content io.Reader) io.Reader { return &lineFeeds{source: content} }

type lineFeeds struct {
	source  io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	out := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			out = append(out, '\n')
		} else if b != '\n' || !l.afterCR {
			out = append(out, b)
		}
		l.afterCR = b == '\r'
	}
	return len(out), err
}

var entity = regexp.MustCompile(`&(?:amp;)*(#?\w+;)`)

// Unescape resolves HTML's entities, however often their ampersand was escaped.
// It asks for the semicolon, or an address with "&copy=1" would be mangled.
func Unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(escaped string) string {
		once := "&" + entity.FindStringSubmatch(escaped)[1]
		decoded := html.UnescapeString(once)
		if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
			return once // at most a prefix of the name is an entity
		}
		return decoded
	})
}
