package format

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"hearsay/thread"
)

// StreamWindow is how many posts of whole threads Stream holds back, so that
// records of one thread that stand near each other are still joined.
const StreamWindow = 5_000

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

func (e Entry) Key(id string) Scoped { return Scoped{cmp.Or(e.Scope, e.Platform), id} }

// pool gathers the posts that the formats find into threads.
type pool struct {
	Drafts map[Scoped]*Pooled
	Opened int
	// whole queues the threads that came in one record, which Stream may let go
	// once it holds more than window posts of them.
	whole        []*Pooled
	held, window int
	scattered    *scattered // nil where all is held in memory
	// Loose posts name their parent but not their thread.
	Loose []*Entry
	// above says by scope what a post lies below, in case it is absent.
	above map[string]map[string]string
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

type Pooled struct {
	Draft
	key     Scoped
	At      Place // of its first post
	order   int
	queued  int  // its part of pool.held
	guessed bool // its source is only the top of its posts' parents
	dropped bool // it is past a limit, and skipped
	Title   string
}

func newPool() pool {
	return pool{
		Drafts: map[Scoped]*Pooled{}, above: map[string]map[string]string{}, Spare: map[Scoped]Entry{},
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

// AddToWhole is addPost for a record that holds all of its thread.
func (in *Input) AddToWhole(e Entry) error {
	if err := in.AddPost(e); err != nil || e.Root == "" {
		return err
	}
	in.MarkWhole(in.Drafts[e.Key(e.Root)])
	return nil
}

func (in *Input) AddTo(d *Pooled, e Entry) error {
	if d.dropped {
		return nil
	}
	if err := cmp.Or(CheckPost(e.Post), d.agree(e.Facts)); err != nil {
		return fmt.Errorf("thread %.60q: %w", d.ID, err)
	}
	if d.Conflicts(e.Post) {
		in.Warn("some posts share an id but differ in their text; the first of each is kept")
	}
	e.Author = strings.TrimSpace(e.Author)
	if err := d.Add(e.Post, in.Repairs); err != nil {
		d.dropped, d.Draft = true, Draft{}
		return in.Bad(e.At, "thread", fmt.Errorf("thread %.60q: %w", d.key.ID, err))
	}
	d.Platform = cmp.Or(d.Platform, e.Platform)
	d.Expect(e.ID, e.Replies)
	d.Comments = max(d.Comments, e.Comments)
	return nil
}

// Bridge says what a post lies below, in case it is absent.
func (p *pool) Bridge(scope, id, ancestor string) {
	if p.above[scope] == nil {
		p.above[scope] = map[string]string{}
	}
	p.above[scope][id] = ancestor
}

func (p *pool) MarkWhole(d *Pooled) {
	if p.window == 0 || len(d.Posts) == 0 {
		return
	}
	if d.queued == 0 {
		p.whole = append(p.whole, d)
	}
	p.held += len(d.Posts) - d.queued
	d.queued = len(d.Posts)
}

// ReleaseWhole lets go of the oldest whole threads, but never of the latest.
func (in *Input) ReleaseWhole() error {
	for len(in.whole) > 1 && in.held > in.window {
		d := in.whole[0]
		in.whole[0], in.whole = nil, in.whole[1:]
		in.held -= d.queued
		if err := in.release(d); err != nil {
			return placedError{err}
		}
	}
	return nil
}

func (in *Input) releaseAll() error {
	if err := in.gatherLoose(); err != nil {
		return err
	}
	drafts, err := in.releaseScattered(slices.SortedFunc(maps.Values(in.Drafts), byFirstPost))
	if err != nil {
		return err
	}
	for i, d := range drafts {
		drafts[i] = nil
		if err := in.release(d); err != nil {
			return err
		}
	}
	return nil
}

func byFirstPost(a, b *Pooled) int {
	return cmp.Or(a.At.index-b.At.index, a.At.Line-b.At.Line, a.order-b.order)
}

func (in *Input) release(d *Pooled) error {
	delete(in.Drafts, d.key)
	if err := in.addSpare(d); err != nil || len(d.Posts) == 0 {
		return err
	}
	if d.Above == nil {
		d.Above = in.above[d.key.Scope]
	}
	d.Settle(in.Repairs)
	in.countLinks(d)
	t := d.Repaired(in.Repairs)
	t.Posts[0].Text = JoinTitle(d.Title, t.Posts[0].Text)
	if t.Source().StandIn && in.Options.Claim == "" {
		in.sourceless++
	}
	in.label(&t)
	t.ID = in.distinctID(t.ID, d.At)
	return in.emit(t)
}

func (in *Input) addSpare(d *Pooled) error {
	for wanted, i := d.SourceID, 0; len(in.Spare) > 0; i++ {
		if e, found := in.Spare[Scoped{d.key.Scope, wanted}]; found && !d.Has(wanted) {
			if err := in.AddTo(d, e); err != nil {
				return err
			}
		}
		if i >= len(d.Posts) {
			break
		}
		wanted = d.Posts[i].Parent
	}
	return nil
}

// distinctID numbers an id that another thread has, since whatever is written
// of the two, such as a table or an answer, would make one of them.
func (in *Input) distinctID(id string, at Place) string {
	for {
		hash := maphash.String(in.seed, id)
		first, taken := in.given[hash]
		if !taken {
			in.given[hash] = givenID{at, 1}
			return id
		}
		in.given[hash] = givenID{first.at, first.times + 1}
		numbered := fmt.Sprintf("%s#%d", id, first.times+1)
		if in.renamed++; in.renamed == 1 {
			in.renaming = fmt.Sprintf("%.60q is in %s, and again in %s, where it becomes %.70q", id, first.at, at, numbered)
		}
		id = numbered
	}
}

// gatherLoose puts each loose post into the thread of its ancestors.
func (in *Input) gatherLoose() error {
	parents := map[string]map[string]string{} // by scope
	for _, e := range in.Loose {
		key := e.Key(e.ID)
		if parents[key.Scope] == nil {
			parents[key.Scope] = map[string]string{}
			maps.Copy(parents[key.Scope], in.above[key.Scope])
		}
		parents[key.Scope][e.ID] = cmp.Or(parents[key.Scope][e.ID], e.Parent)
	}
	homes := map[Scoped]*Pooled{}
	for key, d := range in.Drafts {
		for i := 0; i < len(d.Posts) && parents[key.Scope] != nil; i++ {
			if post := (Scoped{key.Scope, d.Posts[i].ID}); homes[post] == nil || d.order < homes[post].order {
				homes[post] = d
			}
		}
	}
	for key, e := range in.Spare {
		if above := parents[key.Scope]; above != nil && above[e.ID] == "" {
			above[e.ID] = e.Parent
		}
	}
	for i, e := range in.Loose {
		in.Loose[i] = nil
		root := e.Key(climb(parents[e.Key("").Scope], e.ID, func(id string) bool { return homes[e.Key(id)] != nil }))
		d := cmp.Or(homes[root], in.Drafts[root])
		if d == nil {
			d = in.Open(e.At, root)
			d.SourceID, d.guessed = root.ID, true
		}
		if err := in.Bad(e.At, "record", in.AddTo(d, *e)); err != nil {
			return err
		}
	}
	return nil
}
