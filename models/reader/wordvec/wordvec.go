// Package wordvec reads word vectors in the formats of GloVe and word2vec.
package wordvec

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"hearsay/internal/archive"
	"hearsay/internal/textio"
)

const (
	maxLine  = 1 << 20 // bytes
	maxWidth = 16384
)

// Read streams the GloVe text, word2vec text or word2vec binary file at path,
// which may be compressed, and returns the vectors of the wanted words. Of a
// word that occurs twice, the first counts.
func Read(
	ctx context.Context, path string, wanted func(word string) bool,
) (vectors map[string][]float32, width int, err error) {
	t := &table{wanted: wanted, vectors: map[string][]float32{}}
	first := ""
	err = archive.Walk(ctx, path, func(name string, content io.Reader) error {
		if first != "" {
			return fmt.Errorf("%s holds several files (%s, %s); give one file of vectors", path, first, name)
		}
		first = name
		if err := t.read(bufio.NewReaderSize(content, maxLine)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	if t.words == 0 {
		return nil, 0, fmt.Errorf("%s holds no word vectors", path)
	}
	return t.vectors, t.width, nil
}

type table struct {
	wanted  func(word string) bool
	vectors map[string][]float32
	width   int
	words   int // wanted or not
}

// header opens a word2vec file: the number of words, and their width.
var header = regexp.MustCompile(`^(\d{1,12}) (\d{1,9}) *\r?\n`)

func (t *table) read(content *bufio.Reader) error {
	head, err := content.Peek(maxLine)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	body := textio.TrimMark(head)
	sizes := header.FindSubmatch(body)
	if sizes != nil {
		body = body[len(sizes[0]):]
	}
	if _, err := content.Discard(len(head) - len(body)); err != nil {
		return err
	}
	if sizes == nil {
		return t.readText(content, 1)
	}
	promised, _ := strconv.Atoi(string(sizes[1])) // the pattern allows only short numbers
	width, _ := strconv.Atoi(string(sizes[2]))
	if err := t.setWidth(width); err != nil {
		return fmt.Errorf("line 1: %w", err)
	}
	if isText(body, width) {
		err = t.readText(content, 2)
	} else {
		err = t.readBinary(content)
	}
	if err == nil && t.words != promised {
		return fmt.Errorf("line 1 promises %d words, and the file holds %d", promised, t.words)
	}
	return err
}

func (t *table) setWidth(width int) error {
	if width < 1 || width > maxWidth {
		return fmt.Errorf("a vector has %d numbers; it must have 1 to %d, separated by spaces", width, maxWidth)
	}
	t.width = width
	return nil
}

// count notes a word, and reports whether its vector is needed.
func (t *table) count(word string) bool {
	t.words++
	return t.vectors[word] == nil && t.wanted(word)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
