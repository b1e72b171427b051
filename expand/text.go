package expand

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxRecord = 16 << 20

var errLongRecord = errors.New("a record is larger than 16 MiB")

// textReader gives a file as UTF-8 in which every line ends in LF, since
// SemEval's end in a bare CR. It bounds the memory that one record can take.
type textReader struct {
	decoded  io.Reader
	afterCR  bool
	inRecord int // bytes
}

func newTextReader(content io.Reader) *textReader {
	return &textReader{decoded: transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder()))}
}

func (t *textReader) startRecord() { t.inRecord = 0 }

func (t *textReader) Read(p []byte) (int, error) {
	if t.inRecord > maxRecord {
		return 0, errLongRecord
	}
	n, err := t.decoded.Read(p)
	t.inRecord += n
	out := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			out = append(out, '\n')
		} else if b != '\n' || !t.afterCR {
			out = append(out, b)
		}
		t.afterCR = b == '\r'
	}
	return len(out), err
}
