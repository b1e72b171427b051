// Package disksort gathers scattered records into groups, in a nameless file under $TMPDIR.
package disksort

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/lanrat/extsort"
)

const (
	// chunkRecords are sorted at a time, and memory holds at most eight such chunks.
	chunkRecords = 10_000
	// A record is sorted by its first bytes: its group, then its number.
	keySize = 16
)

// Sorter takes records, and then gives them back once.
type Sorter struct {
	in     chan<- string
	out    <-chan string
	failed <-chan error
	added  uint64
}

// New returns a sorter, which holds its file until Each has ended or ctx is done.
func New(ctx context.Context) *Sorter {
	in := make(chan string, 256)
	sorter, out, failed := extsort.Strings(in, &extsort.Config{
		ChunkSize: chunkRecords, NumWorkers: 1, ChanBuffSize: 1, SortedChanBuffSize: 256, TempFilesDir: os.TempDir(),
	})
	go sorter.Sort(ctx)
	return &Sorter{in: in, out: out, failed: failed}
}

// Add files a record under a group's number, which is not negative. After an error the sorter is of no use.
func (s *Sorter) Add(group int, record []byte) error {
	key := binary.BigEndian.AppendUint64(make([]byte, 0, keySize), uint64(group))
	key = binary.BigEndian.AppendUint64(key, s.added)
	s.added++
	select {
	case s.in <- string(key) + string(record):
		return nil
	case err := <-s.failed:
		return explain(err)
	}
}

// Each hands visit the records by group, and those of a group as they were added.
func (s *Sorter) Each(visit func(group int, record []byte) error) error {
	close(s.in)
	for sorted := range s.out {
		keyed := []byte(sorted)
		if err := visit(int(binary.BigEndian.Uint64(keyed)), keyed[keySize:]); err != nil {
			return err
		}
	}
	if err := <-s.failed; err != nil {
		return explain(err)
	}
	return nil
}

func explain(err error) error {
	return fmt.Errorf("grouping the input in %s, which TMPDIR can change: %w", os.TempDir(), err)
}
