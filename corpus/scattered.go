package corpus

import (
	"slices"

	"github.com/go-json-experiment/json"

	"hearsay/internal/disksort"
	"hearsay/thread"
)

// heldScattered is how many posts of dumps Stream holds in memory. The rest wait on disk.
const heldScattered = 20_000

// scattered holds the posts of Reddit's dumps, in which a thread may go on at any line.
// Memory keeps only a number for each thread.
type scattered struct {
	room   int // the posts that memory still takes
	sorter *disksort.Sorter
	orders map[string]int // of the threads with posts on disk, by root
	files  map[int]*file
}

// filedEntry is an entry on disk.
type filedEntry struct {
	Post                 thread.Post
	Root                 string
	File, Line, Comments int
}

var filedOptions = json.JoinOptions(lenient, json.OmitZeroStructFields(true))

// addScattered is addPost for a post of a dump.
func (in *input) addScattered(e entry) error {
	s := in.scattered
	if s == nil || e.root == "" {
		return in.addPost(e)
	}
	if s.room > 0 {
		s.room--
		return in.addPost(e)
	}
	if err := checkPost(e.Post); err != nil {
		return err
	}
	if s.sorter == nil {
		s.sorter, s.orders, s.files = disksort.New(in.ctx), map[string]int{}, map[int]*file{}
	}
	order, found := s.orders[e.root]
	if !found {
		if d := in.drafts[e.key(e.root)]; d != nil {
			order = d.order
		} else {
			order = in.opened
			in.opened++
		}
		s.orders[e.root] = order
	}
	s.files[e.at.index] = e.at.file
	record, err := json.Marshal(&filedEntry{e.Post, e.root, e.at.index, e.at.line, e.comments}, filedOptions)
	if err != nil {
		return err
	}
	if err := s.sorter.Add(order, record); err != nil {
		return placedError{err} // no fault of this record, and not to be skipped
	}
	return nil
}

// releaseScattered releases the threads that have posts on disk, and between them the sorted
// drafts that come earlier. It returns the other drafts.
func (in *input) releaseScattered(drafts []*pooled) ([]*pooled, error) {
	s := in.scattered
	if s == nil || s.sorter == nil {
		return drafts, nil
	}
	// A comment that names no thread may yet find its parent on disk.
	var strays []*pooled
	drafts = slices.DeleteFunc(drafts, func(d *pooled) bool {
		_, onDisk := s.orders[d.key.id]
		if d.key.scope == reddit && d.guessed && !onDisk {
			strays = append(strays, d)
		}
		return d.key.scope == reddit && (onDisk || d.guessed)
	})
	var d *pooled
	release := func() (err error) {
		for ; d != nil && err == nil && len(drafts) > 0 && byFirstPost(drafts[0], d) < 0; drafts = drafts[1:] {
			err, drafts[0] = in.release(drafts[0]), nil
		}
		if d == nil || err != nil {
			return err
		}
		return in.release(d)
	}
	err := s.sorter.Each(func(order int, record []byte) error {
		var filed filedEntry
		if err := json.Unmarshal(record, &filed, filedOptions); err != nil {
			return err
		}
		e := entry{
			Post: filed.Post, at: place{s.files[filed.File], filed.Line},
			platform: reddit, root: filed.Root, comments: filed.Comments,
		}
		if d == nil || d.key.id != e.root {
			if err := release(); err != nil {
				return err
			}
			d = in.open(e.at, e.key(e.root))
			d.sourceID, d.guessed, d.order = e.root, false, order
		}
		if err := in.bad(e.at, "record", in.addTo(d, e)); err != nil {
			return err
		}
		return in.adopt(d, in.drafts[e.key(e.ID)])
	})
	if err == nil {
		err = release()
	}
	return append(drafts, strays...), err
}

// adopt moves the posts of a stray draft, whose top has turned up in d, into d.
func (in *input) adopt(d, stray *pooled) error {
	if stray == nil || !stray.guessed {
		return nil
	}
	for _, post := range stray.Posts {
		if err := in.addTo(d, entry{Post: post, at: stray.at, platform: reddit}); err != nil {
			return err
		}
	}
	stray.Posts = nil
	return nil
}
