package wordvec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// readBinary reads records of a word, a space and little-endian float32s. Some
// writers put a newline after each.
func (t *table) readBinary(content *bufio.Reader) error {
	packed := make([]byte, 4*t.width)
	for {
		raw, err := content.ReadSlice(' ')
		word := string(bytes.Trim(raw, "\n "))
		if errors.Is(err, io.EOF) && word == "" {
			return nil
		}
		if err == nil {
			_, err = io.ReadFull(content, packed)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("word %d: the file is cut off", t.words+1)
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("word %d: longer than 1 MiB", t.words+1)
		case err != nil:
			return fmt.Errorf("word %d: %w", t.words+1, err)
		case !t.count(word):
			continue
		}
		vector := make([]float32, t.width)
		for i := range vector {
			vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
			if !finite(float64(vector[i])) {
				return fmt.Errorf("word %d: %v is not a finite number", t.words, vector[i])
			}
		}
		t.vectors[word] = vector
	}
}
