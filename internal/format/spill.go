package format

import (
	"slices"

	"github.com/go-json-experiment/json"

	"hearsay/internal/disksort"
	"hearsay/thread"
)

// HeldPosts is how many posts a stream holds in memory. The rest wait on disk, since a thread may go on at any line.
const HeldPosts = 20_000

// spill moves the posts of drafts to disk, and back. The drafts themselves stay in memory.
type spill struct {
	room, held int // posts; there is no limit where room is 0
	inMemory   []*Pooled
	sorter     *disksort.Sorter
	scopes     map[string]bool // that have posts on disk
}

var spillOptions = json.JoinOptions(Lenient, json.OmitZeroStructFields(true))

// hold counts the post that a draft has just taken.
func (in *Input) hold(d *Pooled) error {
	if in.room == 0 {
		return nil
	}
	if len(d.Posts) == 1 {
		in.inMemory = append(in.inMemory, d)
	}
	if in.held++; in.held < in.room {
		return nil
	}
	return in.spillAll()
}

func (in *Input) spillAll() error {
	if in.sorter == nil {
		in.sorter, in.scopes = disksort.New(in.Ctx), map[string]bool{}
	}
	for _, d := range in.inMemory {
		record, err := json.Marshal(d.Posts, spillOptions)
		if err == nil {
			err = in.sorter.Add(d.rank(), record)
		}
		if err != nil {
			return Placed(err) // no fault of a record, and not to be skipped
		}
		d.Posts, d.IDs, in.scopes[d.key.Scope] = nil, nil, true
		d.onDisk++
	}
	in.inMemory, in.held = nil, 0
	return nil
}

// reload gives a draft its posts back. Drafts must ask in the order of their rank.
func (in *Input) reload(d *Pooled) error {
	if d.onDisk == 0 {
		return nil
	}
	later := d.Posts
	d.Posts, d.IDs = nil, nil
	for ; d.onDisk > 0; d.onDisk-- {
		var posts []thread.Post
		record, err := in.sorter.Next()
		if err == nil {
			err = json.Unmarshal(record, &posts, spillOptions)
		}
		if err == nil {
			err = in.keepAll(d, posts)
		}
		if err != nil {
			return err
		}
	}
	// A post that named no thread may have an ancestor that was on disk.
	for _, post := range d.Posts {
		if stray := in.Drafts[Scoped{d.key.Scope, post.ID}]; stray != nil && stray.guessed {
			later, stray.Posts = append(later, stray.Posts...), nil
			for _, f := range stray.files {
				f.threads--
				d.addFile(f)
			}
		}
	}
	return in.keepAll(d, later)
}

// straysLast keeps the threads that reload may yet join to another until all others are gone.
func (s *spill) straysLast(drafts []*Pooled) {
	isStray := func(d *Pooled) int { return One(d.guessed && s.scopes[d.key.Scope]) }
	if s.sorter != nil {
		slices.SortStableFunc(drafts, func(a, b *Pooled) int { return isStray(a) - isStray(b) })
	}
}
