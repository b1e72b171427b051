package format

import (
	"slices"

	"github.com/go-json-experiment/json"

	"hearsay/internal/disksort"
	"hearsay/thread"
)

// HeldScattered is how many posts of dumps Stream holds in memory. The rest wait on disk.
const HeldScattered = 20_000

// scattered holds the posts of Reddit's dumps, in which a thread may go on at any line.
// Memory keeps only a number for each thread.
type scattered struct {
	room   int // the posts that memory still takes
	sorter *disksort.Sorter
	orders map[string]int // of the threads with posts on disk, by root
	files  map[int]*File
}

// filedEntry is an entry on disk.
type filedEntry struct {
	Post                 thread.Post
	Root                 string
	File, Line, Comments int
}

var filedOptions = json.JoinOptions(Lenient, json.OmitZeroStructFields(true))

// AddScattered is addPost for a post of a dump.
func (in *Input) AddScattered(e Entry) error {
	s := in.scattered
	if s == nil || e.Root == "" {
		return in.AddPost(e)
	}
	if s.room > 0 {
		s.room--
		return in.AddPost(e)
	}
	if err := CheckPost(e.Post); err != nil {
		return err
	}
	if s.sorter == nil {
		s.sorter, s.orders, s.files = disksort.New(in.Ctx), map[string]int{}, map[int]*File{}
	}
	order, found := s.orders[e.Root]
	if !found {
		if d := in.Drafts[e.Key(e.Root)]; d != nil {
			order = d.order
		} else {
			order = in.Opened
			in.Opened++
		}
		s.orders[e.Root] = order
	}
	s.files[e.At.index] = e.At.File
	record, err := json.Marshal(&filedEntry{e.Post, e.Root, e.At.index, e.At.Line, e.Comments}, filedOptions)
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
func (in *Input) releaseScattered(drafts []*Pooled) ([]*Pooled, error) {
	s := in.scattered
	if s == nil || s.sorter == nil {
		return drafts, nil
	}
	// A comment that names no thread may yet find its parent on disk.
	var strays []*Pooled
	drafts = slices.DeleteFunc(drafts, func(d *Pooled) bool {
		_, onDisk := s.orders[d.key.ID]
		if d.key.Scope == Reddit && d.guessed && !onDisk {
			strays = append(strays, d)
		}
		return d.key.Scope == Reddit && (onDisk || d.guessed)
	})
	var d *Pooled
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
		e := Entry{
			Post: filed.Post, At: Place{s.files[filed.File], filed.Line},
			Platform: Reddit, Root: filed.Root, Comments: filed.Comments,
		}
		if d == nil || d.key.ID != e.Root {
			if err := release(); err != nil {
				return err
			}
			d = in.Open(e.At, e.Key(e.Root))
			d.SourceID, d.guessed, d.order = e.Root, false, order
		}
		if err := in.Bad(e.At, "record", in.AddTo(d, e)); err != nil {
			return err
		}
		return in.adopt(d, in.Drafts[e.Key(e.ID)])
	})
	if err == nil {
		err = release()
	}
	return append(drafts, strays...), err
}

// adopt moves the posts of a stray draft, whose top has turned up in d, into d.
func (in *Input) adopt(d, stray *Pooled) error {
	if stray == nil || !stray.guessed {
		return nil
	}
	for _, post := range stray.Posts {
		if err := in.AddTo(d, Entry{Post: post, At: stray.At, Platform: Reddit}); err != nil {
			return err
		}
	}
	stray.Posts = nil
	return nil
}
