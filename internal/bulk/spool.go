package bulk

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/bulk/shard"
	"hearsay/internal/disksort"
	"hearsay/thread"
)

// spool keeps a shard's threads on disk. With the whole input read first, a fault
// in it costs no prediction, the time left is known, and a pipe is recognised like a file.
type spool struct {
	threads  *disksort.Sorter
	checksum string        // of all threads
	sizes    map[int][]int // the posts of each thread, by shard
}

// A field that is added to threads leaves the checksum of inputs without it as it was.
var spoolOptions = json.JoinOptions(json.OmitZeroStructFields(true), json.Deterministic(true),
	jsontext.AllowInvalidUTF8(true))

// newSpool holds its file until ctx is done.
func newSpool(ctx context.Context, ours shard.Shard, read func(visit func(thread.Thread) error) error) (*spool, error) {
	s, sum, count := &spool{threads: disksort.New(ctx), sizes: map[int][]int{}}, sha256.New(), 0
	err := read(func(t thread.Thread) error {
		record, err := json.Marshal(&t, spoolOptions)
		if sum.Write(record); err == nil && ours.Has(count) {
			err = s.threads.Add(disksort.Key{}, record)
		}
		s.sizes[count%ours.Count] = append(s.sizes[count%ours.Count], size(t))
		count++
		return err
	})
	s.checksum = fmt.Sprintf("%x", sum.Sum(nil))
	return s, err
}

func (s *spool) next() (t thread.Thread, err error) {
	record, err := s.threads.Next()
	if err == nil {
		err = json.Unmarshal(record, &t)
	}
	return t, err
}

func (s *spool) skip(threads int) (err error) {
	for i := 0; i < threads && err == nil; i++ {
		_, err = s.threads.Next()
	}
	return err
}

// size counts the posts that get a row.
func size(t thread.Thread) int {
	if t.Source().StandIn {
		return len(t.Posts) - 1
	}
	return len(t.Posts)
}
