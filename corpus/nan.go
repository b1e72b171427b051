package corpus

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
