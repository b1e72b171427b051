package format

import (
	"bytes"

	"golang.org/x/text/transform"
)

// nanToNull mends what Python writes for a number that is missing or endless, and JSON forbids.
type nanToNull struct{ inString, escaped bool }

var notNumbers = [][]byte{[]byte("NaN"), []byte("Infinity"), []byte("-Infinity")}

func (t *nanToNull) Reset() { *t = nanToNull{} }

func (t *nanToNull) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
next:
	for read < len(src) {
		if len(dst)-written < len("null") {
			return written, read, transform.ErrShortDst
		}
		if t.inString && !t.escaped { // most bytes are those of a text, and pass as they are
			if plain := plainPrefix(src[read:min(len(src), read+len(dst)-written)]); plain > 0 {
				written, read = written+copy(dst[written:], src[read:read+plain]), read+plain
				continue
			}
		}
		switch c := src[read]; {
		case c == '\n': // no string spans lines, so a broken one ends here
			t.Reset()
		case t.escaped:
			t.escaped = false
		case c == '"':
			t.inString = !t.inString
		case t.inString:
			t.escaped = c == '\\'
		case c == 'N' || c == 'I' || c == '-':
			for _, word := range notNumbers {
				if bytes.HasPrefix(src[read:], word) {
					written, read = written+copy(dst[written:], "null"), read+len(word)
					continue next
				}
				if !atEOF && bytes.HasPrefix(word, src[read:]) {
					return written, read, transform.ErrShortSrc
				}
			}
		}
		dst[written] = src[read]
		written, read = written+1, read+1
	}
	return written, read, nil
}

func plainPrefix(text []byte) int {
	for i, c := range text {
		if c == '"' || c == '\\' || c == '\n' {
			return i
		}
	}
	return len(text)
}
