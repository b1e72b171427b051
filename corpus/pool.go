package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"hearsay/thread"
)

// streamWindow is how many posts of whole threads Stream holds back, so that
// records of one thread that stand near each other are still joined.
const streamWindow = 5_000

var errNoID = errors.New("a post has no id")

// scoped is an id with the platform or the file within which it is unique.
type scoped struct{ scope, id string }

// pool gathers the posts of exports into threads.
type pool struct {
	drafts map[scoped]*pooled
	opened int
	// whole queues the threads that came in one record, which Stream may let go
	// once it holds more than window posts of them.
	whole        []*pooled
	held, window int
	// loose posts name their parent but not their thread; both are by platform.
	loose      map[string][]thread.Post
	looseAbove map[string]map[string]string
	// embedded posts occur inside another record, and join a thread only as its
	// root or as a parent.
	embedded map[scoped]thread.Post
	edits    edits
	// ConvoKit's titles, and its utterances that name no conversation, are by folder.
	titles map[scoped]string
	strays map[string][]thread.Post
}

type pooled struct {
	draft
	key    scoped
	order  int
	queued int // its part of pool.held
}

func newPool() pool {
	return pool{
		drafts:     map[scoped]*pooled{},
		loose:      map[string][]thread.Post{},
		looseAbove: map[string]map[string]string{mastodon: {}},
		embedded:   map[scoped]thread.Post{},
		edits:      edits{first: map[string]string{}, newest: map[string]string{}},
		titles:     map[scoped]string{},
		strays:     map[string][]thread.Post{},
	}
}

func (p *pool) open(scope, id string) *pooled {
	key := scoped{scope, id}
	d, found := p.drafts[key]
	if !found {
		d = &pooled{key: key, order: p.opened}
		d.ID = id
		p.drafts[key] = d
		p.opened++
	}
	return d
}

// addExported files a platform's post under the id of its thread's root, or,
// where that is unknown, keeps it until its ancestors can tell.
func (r *reader) addExported(platform, root string, post thread.Post) error {
	switch {
	case post.ID == "":
		return errNoID
	case root == "":
		r.loose[platform] = append(r.loose[platform], post)
		return checkLength(post)
	}
	d := r.open(platform, root)
	d.Platform, d.sourceID = platform, root
	return r.add(&d.draft, post)
}

// addToWhole is addExported for a record that holds all of its thread.
func (r *reader) addToWhole(platform, root string, post thread.Post) error {
	if err := r.addExported(platform, root, post); err != nil || root == "" {
		return err
	}
	r.markWhole(r.open(platform, root))
	return nil
}

// bridge says what a post lies below, in case it is absent.
func (p *pool) bridge(platform, id, ancestor string) {
	p.looseAbove[platform][id] = ancestor
}

func (r *reader) markWhole(d *pooled) {
	if r.window == 0 {
		return
	}
	if d.queued == 0 {
		r.whole = append(r.whole, d)
	}
	r.held += len(d.Posts) - d.queued
	d.queued = len(d.Posts)
}

// releaseWhole lets go of the oldest whole threads, but never of the latest.
func (r *reader) releaseWhole() error {
	for len(r.whole) > 1 && r.held > r.window {
		d := r.whole[0]
		r.whole[0], r.whole = nil, r.whole[1:]
		r.held -= d.queued
		if err := r.release(d); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) release(d *pooled) error {
	delete(r.drafts, d.key)
	for wanted, i := d.sourceID, 0; ; i++ {
		key := scoped{d.key.scope, wanted}
		if post, found := r.embedded[key]; found && !d.has(wanted) {
			if err := r.add(&d.draft, post); err != nil {
				return fmt.Errorf("thread %.60q: %w", d.ID, err)
			}
		}
		if i == len(d.Posts) {
			break
		}
		wanted = d.Posts[i].Parent
	}
	t := d.repaired(r.Repairs)
	if title, found := r.titles[d.key]; found {
		t.Posts[0].Text = joinTitle(title, t.Posts[0].Text)
	}
	r.keys.apply(&t)
	return r.emit(t)
}

func (p *pool) draftsInOrder() []*pooled {
	return slices.SortedFunc(maps.Values(p.drafts), func(a, b *pooled) int { return a.order - b.order })
}

func (r *reader) finishPool() error {
	for _, platform := range slices.Sorted(maps.Keys(r.loose)) {
		if err := r.gatherLoose(platform); err != nil {
			return err
		}
	}
	if err := cmp.Or(r.gatherStrays(), r.joinEdits()); err != nil {
		return err
	}
	drafts := r.draftsInOrder()
	for i, d := range drafts {
		drafts[i] = nil
		if err := r.release(d); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) gatherLoose(platform string) error {
	parents := map[string]string{}
	maps.Copy(parents, r.looseAbove[platform])
	for key, post := range r.embedded {
		if key.scope == platform {
			parents[post.ID] = post.Parent
		}
	}
	for _, post := range r.loose[platform] {
		parents[post.ID] = post.Parent
		delete(r.looseAbove[platform], post.ID)
	}
	for _, post := range r.loose[platform] {
		root := climb(parents, post.ID, func(string) bool { return false })
		if err := r.addExported(platform, root, post); err != nil {
			return fmt.Errorf("thread %.60q: %w", root, err)
		}
		r.open(platform, root).above = r.looseAbove[platform]
	}
	delete(r.loose, platform)
	return nil
}
