package corpus

import (
	"cmp"
	"fmt"

	"hearsay/thread"
)

// edits knows the versions of X's posts. Each edit makes a new id, and a reply
// names the version that its author saw.
type edits struct {
	first  map[string]string // by the id of any version
	newest map[string]string // that the input holds, by the id of the first
}

func (e edits) note(x xPost) {
	versions := x.versions()
	if len(versions) < 2 || versions[0] == "" {
		return
	}
	first, id := string(versions[0]), string(x.ID)
	for _, version := range versions {
		if version != "" {
			e.first[string(version)] = first
		}
	}
	if known := e.newest[first]; cmp.Or(cmp.Compare(len(id), len(known)), cmp.Compare(id, known)) > 0 {
		e.newest[first] = id
	}
}

func (e edits) current(id string) string { return cmp.Or(e.newest[e.first[id]], id) }

// joinEdits makes one post of a post's versions, and one thread of their threads.
func (r *reader) joinEdits() error {
	if len(r.edits.newest) == 0 {
		return nil
	}
	for key, post := range r.embedded {
		post.Parent = r.edits.current(post.Parent)
		r.embedded[key] = post
	}
	drafts := r.draftsInOrder()
	clear(r.drafts)
	for _, d := range drafts {
		if d.key.scope != twitter {
			r.drafts[d.key] = d
			continue
		}
		root := r.edits.current(d.ID)
		joined := r.open(twitter, root)
		joined.Platform, joined.sourceID, joined.order = twitter, root, min(joined.order, d.order)
		for _, post := range d.Posts {
			if err := r.addNewest(&joined.draft, post); err != nil {
				return fmt.Errorf("thread %.60q: %w", root, err)
			}
		}
	}
	return nil
}

func (r *reader) addNewest(d *draft, post thread.Post) error {
	if id := r.edits.current(post.ID); id != post.ID {
		r.Skipped["earlier version of an edited post"]++
		newest, embedded := r.embedded[scoped{twitter, id}]
		if !embedded {
			return nil
		}
		post = newest
	}
	post.Parent = r.edits.current(post.Parent)
	return r.add(d, post)
}
