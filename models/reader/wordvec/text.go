package wordvec

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// isText tells word2vec's two formats apart by what follows the first word:
// packed numbers are hardly ever printable.
func isText(body []byte, width int) bool {
	_, values, _ := bytes.Cut(body, []byte(" "))
	line, _, _ := bytes.Cut(values, []byte("\n"))
	if _, err := parseVector(string(bytes.TrimRight(line, " \r")), width); err == nil {
		return true
	}
	return !bytes.ContainsFunc(values[:min(len(values), 4*width)], func(r rune) bool {
		return r == utf8.RuneError || r < ' ' && !strings.ContainsRune("\t\r\n", r)
	})
}

func (t *table) readText(content *bufio.Reader, firstLine int) error {
	for number := firstLine; ; number++ {
		line, err := content.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			err = errors.New("longer than 1 MiB")
		case err == nil || atEnd:
			err = t.addLine(string(bytes.TrimRight(line, " \r\n")))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if atEnd {
			return nil
		}
	}
}

// addLine parses only the numbers of wanted words, and of the first line, which
// shows whether this is a file of vectors at all.
func (t *table) addLine(line string) error {
	if line == "" {
		return nil
	}
	spaces := strings.Count(line, " ")
	if t.width == 0 {
		if err := t.setWidth(spaces); err != nil {
			return err
		}
	}
	// Some of GloVe's words hold spaces, such as ". . .".
	word, values, _ := strings.Cut(line, " ")
	for ; spaces > t.width; spaces-- {
		part, rest, _ := strings.Cut(values, " ")
		if _, err := strconv.ParseFloat(part, 32); err == nil && strings.Contains(part, ".") {
			break
		}
		word, values = line[:len(word)+1+len(part)], rest
	}
	if spaces != t.width {
		return wrongWidth(spaces, t.width)
	}
	needed := t.count(word)
	if !needed && t.words > 1 {
		return nil
	}
	vector, err := parseVector(values, t.width)
	if needed {
		t.vectors[strings.Clone(word)] = vector
	}
	return err
}

func parseVector(values string, width int) ([]float32, error) {
	vector := make([]float32, 0, width)
	for field := range strings.SplitSeq(values, " ") {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || !finite(x) {
			return nil, fmt.Errorf("%.20q is not a finite number", field)
		}
		vector = append(vector, float32(x))
	}
	if len(vector) != width {
		return nil, wrongWidth(len(vector), width)
	}
	return vector, nil
}

func wrongWidth(got, want int) error {
	return fmt.Errorf("%d numbers where %d were expected", got, want)
}
