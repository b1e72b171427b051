package corpus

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

// streamWindow is how many posts of whole threads Stream holds back, so that
// records of one thread that stand near each other are still joined.
const streamWindow = 5_000

var errNoID = errors.New("a post has no id")

// scoped is an id with the platform or the file within which it is unique.
type scoped struct{ scope, id string }

// entry is a post on its way into a thread.
type entry struct {
	thread.Post
	at       place
	platform string
	scope    string // of its ids, where that is not the platform
	root     string // the id of its thread's source, where the record names it
	// What the platform counts below the post: its direct replies, and for a source all of them.
	replies, comments int
	facts             *facts
}

func (e entry) key(id string) scoped { return scoped{cmp.Or(e.scope, e.platform), id} }

// pool gathers the posts that the formats find into threads.
type pool struct {
	drafts map[scoped]*pooled
	opened int
	// whole queues the threads that came in one record, which Stream may let go
	// once it holds more than window posts of them.
	whole        []*pooled
	held, window int
	scattered    *scattered // nil where all is held in memory
	// loose posts name their parent but not their thread.
	loose []*entry
	// above says by scope what a post lies below, in case it is absent.
	above map[string]map[string]string
	// spare posts occur inside another record, and join a thread only as its root or as a parent.
	spare map[scoped]entry
	// given holds the threads' ids so far. They are hashed, since a stream may have millions.
	given map[uint64]givenID
	seed  maphash.Seed
}

type givenID struct {
	at    place
	times int
}

type pooled struct {
	draft
	key     scoped
	at      place // of its first post
	order   int
	queued  int  // its part of pool.held
	guessed bool // its source is only the top of its posts' parents
	dropped bool // it is past a limit, and skipped
	title   string
}

func newPool() pool {
	return pool{
		drafts: map[scoped]*pooled{}, above: map[string]map[string]string{}, spare: map[scoped]entry{},
		given: map[uint64]givenID{}, seed: maphash.MakeSeed(),
	}
}

func (p *pool) open(at place, key scoped) *pooled {
	d, found := p.drafts[key]
	if !found {
		d = &pooled{key: key, at: at, order: p.opened}
		d.ID = key.id
		p.drafts[key] = d
		p.opened++
	}
	return d
}

// addPost files a post under its root, or, where that is unknown, keeps it until its ancestors can tell.
func (in *input) addPost(e entry) error {
	if err := checkPost(e.Post); err != nil {
		return err
	}
	if e.root == "" {
		in.loose = append(in.loose, new(e))
		return nil
	}
	d := in.open(e.at, e.key(e.root))
	d.sourceID = e.root
	return in.addTo(d, e)
}

// addToWhole is addPost for a record that holds all of its thread.
func (in *input) addToWhole(e entry) error {
	if err := in.addPost(e); err != nil || e.root == "" {
		return err
	}
	in.markWhole(in.drafts[e.key(e.root)])
	return nil
}

func (in *input) addTo(d *pooled, e entry) error {
	if d.dropped {
		return nil
	}
	if err := cmp.Or(checkPost(e.Post), d.agree(e.facts)); err != nil {
		return fmt.Errorf("thread %.60q: %w", d.ID, err)
	}
	if d.conflicts(e.Post) {
		in.warn("some posts share an id but differ in their text; the first of each is kept")
	}
	e.Author = strings.TrimSpace(e.Author)
	if err := d.add(e.Post, in.Repairs); err != nil {
		d.dropped, d.draft = true, draft{}
		return in.bad(e.at, "thread", fmt.Errorf("thread %.60q: %w", d.key.id, err))
	}
	d.Platform = cmp.Or(d.Platform, e.platform)
	d.expect(e.ID, e.replies)
	d.comments = max(d.comments, e.comments)
	return nil
}

// bridge says what a post lies below, in case it is absent.
func (p *pool) bridge(scope, id, ancestor string) {
	if p.above[scope] == nil {
		p.above[scope] = map[string]string{}
	}
	p.above[scope][id] = ancestor
}

func (p *pool) markWhole(d *pooled) {
	if p.window == 0 || len(d.Posts) == 0 {
		return
	}
	if d.queued == 0 {
		p.whole = append(p.whole, d)
	}
	p.held += len(d.Posts) - d.queued
	d.queued = len(d.Posts)
}

// releaseWhole lets go of the oldest whole threads, but never of the latest.
func (in *input) releaseWhole() error {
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

func (in *input) releaseAll() error {
	if err := in.gatherLoose(); err != nil {
		return err
	}
	drafts, err := in.releaseScattered(slices.SortedFunc(maps.Values(in.drafts), byFirstPost))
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

func byFirstPost(a, b *pooled) int {
	return cmp.Or(a.at.index-b.at.index, a.at.line-b.at.line, a.order-b.order)
}

func (in *input) release(d *pooled) error {
	delete(in.drafts, d.key)
	if err := in.addSpare(d); err != nil || len(d.Posts) == 0 {
		return err
	}
	if d.above == nil {
		d.above = in.above[d.key.scope]
	}
	d.settle(in.Repairs)
	in.countLinks(d)
	t := d.repaired(in.Repairs)
	t.Posts[0].Text = joinTitle(d.title, t.Posts[0].Text)
	if t.Source().StandIn && in.options.Claim == "" {
		in.sourceless++
	}
	in.label(&t)
	t.ID = in.distinctID(t.ID, d.at)
	return in.emit(t)
}

func (in *input) addSpare(d *pooled) error {
	for wanted, i := d.sourceID, 0; len(in.spare) > 0; i++ {
		if e, found := in.spare[scoped{d.key.scope, wanted}]; found && !d.has(wanted) {
			if err := in.addTo(d, e); err != nil {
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
func (in *input) distinctID(id string, at place) string {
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
func (in *input) gatherLoose() error {
	parents := map[string]map[string]string{} // by scope
	for _, e := range in.loose {
		key := e.key(e.ID)
		if parents[key.scope] == nil {
			parents[key.scope] = map[string]string{}
			maps.Copy(parents[key.scope], in.above[key.scope])
		}
		parents[key.scope][e.ID] = cmp.Or(parents[key.scope][e.ID], e.Parent)
	}
	homes := map[scoped]*pooled{}
	for key, d := range in.drafts {
		for i := 0; i < len(d.Posts) && parents[key.scope] != nil; i++ {
			if post := (scoped{key.scope, d.Posts[i].ID}); homes[post] == nil || d.order < homes[post].order {
				homes[post] = d
			}
		}
	}
	for key, e := range in.spare {
		if above := parents[key.scope]; above != nil && above[e.ID] == "" {
			above[e.ID] = e.Parent
		}
	}
	for i, e := range in.loose {
		in.loose[i] = nil
		root := e.key(climb(parents[e.key("").scope], e.ID, func(id string) bool { return homes[e.key(id)] != nil }))
		d := cmp.Or(homes[root], in.drafts[root])
		if d == nil {
			d = in.open(e.at, root)
			d.sourceID, d.guessed = root.id, true
		}
		if err := in.bad(e.at, "record", in.addTo(d, *e)); err != nil {
			return err
		}
	}
	return nil
}
