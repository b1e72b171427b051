package bulk

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/shard"
	"hearsay/thread"
)

// spool keeps a shard's threads in a nameless file. With the whole input read first, a fault
// in it costs no prediction, the time left is known, and a pipe is recognised like a file.
type spool struct {
	file    *os.File
	decoder *jsontext.Decoder

	checksum string        // of all threads
	sizes    map[int][]int // the posts of each thread, by shard
}

// A field that is added to threads leaves the checksum of inputs without it as it was.
var spoolOptions = json.JoinOptions(json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))

func newSpool(ours shard.Shard, read func(visit func(thread.Thread) error) error) (_ *spool, err error) {
	file, err := os.CreateTemp("", "hearsay-threads-")
	if err != nil {
		return nil, spoolError(err)
	}
	s := &spool{file: file, sizes: map[int][]int{}}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := os.Remove(file.Name()); err != nil { // so that a kill leaves nothing
		return nil, spoolError(err)
	}
	out, sum, count := bufio.NewWriter(file), sha256.New(), 0
	err = read(func(t thread.Thread) error {
		to := io.Writer(sum)
		if ours.Has(count) {
			to = io.MultiWriter(sum, out)
		}
		s.sizes[count%ours.Count] = append(s.sizes[count%ours.Count], size(t))
		count++
		return spoolError(json.MarshalWrite(to, &t, spoolOptions))
	})
	if err != nil {
		return nil, err
	}
	if err = out.Flush(); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	s.checksum, s.decoder = fmt.Sprintf("%x", sum.Sum(nil)), jsontext.NewDecoder(bufio.NewReader(file))
	return s, spoolError(err)
}

func (s *spool) next() (t thread.Thread, err error) {
	err = json.UnmarshalDecode(s.decoder, &t)
	return t, spoolError(err)
}

func (s *spool) skip(threads int) (err error) {
	for i := 0; i < threads && err == nil; i++ {
		_, err = s.decoder.ReadValue()
	}
	return spoolError(err)
}

func (s *spool) close() { _ = s.file.Close() } // nothing in it is needed again

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the threads in %s, which TMPDIR can change: %w", os.TempDir(), err)
}

// size counts the posts that get a row.
func size(t thread.Thread) int {
	if t.Source().StandIn {
		return len(t.Posts) - 1
	}
	return len(t.Posts)
}
