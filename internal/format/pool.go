package format

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"hearsay/internal/disksort"
	"hearsay/thread"
)

var errNoID = errors.New("a post has no id")

// Scoped is an id with the platform or the file within which it is unique.
type Scoped struct{ Scope, ID string }

// Entry is a post on its way into a thread.
type Entry struct {
	thread.Post
	At       Place
	Platform string
	Scope    string // of its ids, where that is not the platform
	Root     string // the id of its thread's source, where the record names it
	// What the platform counts below the post: its direct replies, and for a source all of them.
	Replies, Comments int
	Facts             *Facts
}

// Key puts an id into the entry's scope.
func (e Entry) Key(id string) Scoped { return Scoped{cmp.Or(e.Scope, e.Platform), id} }

// pool gathers the posts that the formats find into threads.
type pool struct {
	Drafts map[Scoped]*Pooled
	Opened int
	// Loose posts name their parent but not their thread.
	Loose []*Entry
	// ancestors says by scope what a post lies below, in case it is absent.
	ancestors map[string]map[string]string
	// Spare posts occur inside another record, and join a thread only as its root or as a parent.
	Spare map[Scoped]Entry
	// given holds the threads' ids so far. They are hashed, since a stream may have millions.
	given map[uint64]givenID
	seed  maphash.Seed
}

type givenID struct {
	at    Place
	times int
}

// Pooled is a draft in the pool.
type Pooled struct {
	Draft
	key   Scoped
	At    Place // of its first post
	Title string
	files []*File // that its posts are from
	order int
	// Its first post with no parent, which is known even while the posts are on disk.
	topID   string
	topText uint64
	onDisk  int32 // records
	// Whole says that each of its records is a thread, so that a bad record is no loss to it.
	Whole   bool
	guessed bool // its source is only the top of its posts' parents
	dropped bool // it is past a limit, and skipped
}

// rank is the order in which threads are handed on.
func (d *Pooled) rank() disksort.Key { return disksort.Key{d.At.index, d.At.Line, d.order} }

// OtherTop reports whether the draft has a post with no parent, as this one is, that has another id or another text.
func (in *Input) OtherTop(d *Pooled, post thread.Post) (otherID, otherText bool) {
	if post.Parent != "" || d.topID == "" {
		return false, false
	}
	return post.ID != d.topID, post.ID == d.topID && maphash.String(in.seed, post.Text) != d.topText
}

func newPool() pool {
	return pool{
		Drafts: map[Scoped]*Pooled{}, ancestors: map[string]map[string]string{}, Spare: map[Scoped]Entry{},
		given: map[uint64]givenID{}, seed: maphash.MakeSeed(),
	}
}

func (p *pool) Open(at Place, key Scoped) *Pooled {
	d, found := p.Drafts[key]
	if !found {
		d = &Pooled{key: key, At: at, order: p.Opened}
		d.ID = key.ID
		p.Drafts[key] = d
		p.Opened++
	}
	return d
}

// AddPost files a post under its root, or, where that is unknown, keeps it until its ancestors can tell.
func (in *Input) AddPost(e Entry) error {
	if err := CheckPost(e.Post); err != nil {
		return err
	}
	if e.Root == "" {
		in.Loose = append(in.Loose, new(e))
		return nil
	}
	d := in.Open(e.At, e.Key(e.Root))
	d.SourceID = e.Root
	return in.AddTo(d, e)
}

// AddTo adds a post to a thread that is known.
func (in *Input) AddTo(d *Pooled, e Entry) error {
	if d.dropped {
		return nil
	}
	if err := cmp.Or(CheckPost(e.Post), d.agree(e.Facts)); err != nil {
		return fmt.Errorf("thread %.60q: %w", d.ID, err)
	}
	d.addFile(e.At.File)
	if e.Parent == "" && d.topID == "" {
		d.topID, d.topText = e.ID, maphash.String(in.seed, e.Text)
	}
	e.Author, d.Platform = strings.TrimSpace(e.Author), cmp.Or(d.Platform, e.Platform)
	d.Expect(e.ID, e.Replies)
	d.Comments = max(d.Comments, e.Comments)
	before := len(d.Posts)
	if err := in.keep(d, e.Post, e.At); err != nil || len(d.Posts) <= before {
		return err
	}
	return in.hold(d)
}

func (d *Pooled) addFile(f *File) {
	if !slices.Contains(d.files, f) {
		d.files = append(d.files, f)
		f.threads++
	}
}

// keep drops the whole of a thread that grows past the limit.
func (in *Input) keep(d *Pooled, post thread.Post, at Place) error {
	if d.dropped {
		return nil
	}
	if d.conflicts(post) {
		in.Warn("some posts share an id but differ in their text; the first of each is kept")
		d.LeftOut.Skipped += One(post.Author == "" || post.Author != d.Posts[d.IDs[post.ID]].Author) // or it was edited
	}
	if err := d.Add(post, in.Repairs); err != nil {
		d.dropped, d.Draft = true, Draft{}
		return in.Bad(at, "thread", fmt.Errorf("thread %.60q: %w", d.key.ID, err))
	}
	return nil
}

func (in *Input) keepAll(d *Pooled, posts []thread.Post) error {
	for _, post := range posts {
		if err := in.keep(d, post, d.At); err != nil {
			return err
		}
	}
	return nil
}

// Bridge says what a post lies below, in case it is absent.
func (p *pool) Bridge(scope, id, ancestor string) {
	if p.ancestors[scope] == nil {
		p.ancestors[scope] = map[string]string{}
	}
	p.ancestors[scope][id] = ancestor
}
