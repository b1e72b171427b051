// Package disksort keeps records that memory has no room for in a temporary file, and gives them back sorted.
package disksort

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/lanrat/extsort"
)

const (
	// A record is cut into pieces, so that the eight chunks that memory may hold have a known size.
	pieceSize   = 1 << 10
	chunkPieces = 8_000
	// A piece opens with its record's key, its own number, and whether another follows.
	headSize = 8*len(Key{}) + 8 + 1
)

// Key orders records by its numbers in turn, none of which is negative.
type Key [3]int

// Sorter takes records, and then gives them back once.
type Sorter struct {
	in     chan<- string
	out    <-chan string
	failed <-chan error
	pieces uint64
}

// New returns a sorter, which holds its file until the last record is read or ctx is done.
func New(ctx context.Context) *Sorter {
	in := make(chan string, 256)
	sorter, out, failed := extsort.Strings(in, &extsort.Config{
		ChunkSize: chunkPieces, NumWorkers: 1, ChanBuffSize: 1, SortedChanBuffSize: 256, TempFilesDir: os.TempDir(),
	})
	go sorter.Sort(ctx)
	return &Sorter{in: in, out: out, failed: failed}
}

// Add files a record. After an error the sorter is of no use.
func (s *Sorter) Add(key Key, record []byte) error {
	for more := byte(1); more == 1; s.pieces++ {
		head := make([]byte, 0, headSize)
		for _, number := range key {
			head = binary.BigEndian.AppendUint64(head, uint64(number))
		}
		size := min(len(record), pieceSize)
		if size == len(record) {
			more = 0
		}
		head = append(binary.BigEndian.AppendUint64(head, s.pieces), more)
		select {
		case s.in <- string(head) + string(record[:size]):
			record = record[size:]
		case err := <-s.failed:
			return explain(err)
		}
	}
	return nil
}

// Next returns the records by key, those of one key as they were added, and then io.EOF. No Add may follow it.
func (s *Sorter) Next() (record []byte, _ error) {
	if s.in != nil {
		close(s.in)
		s.in = nil
	}
	for piece := range s.out {
		if record = append(record, piece[headSize:]...); piece[headSize-1] == 0 {
			return record, nil
		}
	}
	if err := <-s.failed; err != nil {
		return nil, explain(err)
	}
	return nil, io.EOF
}

func explain(err error) error {
	return fmt.Errorf("keeping the input in %s, which TMPDIR (TMP on Windows) can change: %w", os.TempDir(), err)
}
