package corpus

import (
	"slices"

	"hearsay/thread"
)

const repairBridged = "hung from its nearest known ancestor"

// draft is a thread whose posts are still coming, in any order.
type draft struct {
	thread.Thread
	sourceID string // empty where only the posts can tell
	// above gives a post's parent by a witness other than the post, such as a
	// structure file, and so leads across posts that are absent.
	above map[string]string
	ids   map[string]int // into Posts
}

// add keeps the first of several posts with one id.
func (r *reader) add(d *draft, post thread.Post) error {
	if err := checkLength(post); err != nil {
		return err
	}
	if i, seen := d.ids[post.ID]; seen {
		r.Repairs[thread.RepairDuplicate]++
		if d.Corpus == "" && d.Posts[i].Text != post.Text {
			r.warn("some posts share an id but differ in their text; the first of each is kept")
		}
		return nil
	}
	if len(d.Posts) == maxPosts {
		return errTooManyPosts
	}
	if d.ids == nil {
		d.ids = map[string]int{}
	}
	d.ids[post.ID] = len(d.Posts)
	d.Posts = append(d.Posts, post)
	return nil
}

func (d *draft) has(id string) bool {
	_, found := d.ids[id]
	return found
}

func (d *draft) repaired(repairs map[string]int) thread.Thread {
	if d.sourceID == "" {
		d.sourceID = d.inferSource()
	}
	inTree := func(id string) bool { return id == d.sourceID || d.has(id) }
	for i, post := range d.Posts {
		if post.ID == d.sourceID || inTree(post.Parent) {
			continue
		}
		from, witnessed := d.above[post.ID]
		if !witnessed {
			from = post.Parent
		}
		if ancestor := climb(d.above, from, inTree); inTree(ancestor) {
			d.Posts[i].Parent = ancestor
			repairs[repairBridged]++
		}
	}
	t := d.Thread
	t.Posts = thread.Repair(d.sourceID, d.Posts, repairs)
	if t.ID == "" {
		t.ID = d.sourceID
	}
	return t
}

// inferSource prefers the post with the thread's id, then the earliest with no
// parent, then the absent post that the earliest orphan replies to.
func (d *draft) inferSource() string {
	if i, found := d.ids[d.ID]; found && !d.has(d.Posts[i].Parent) {
		return d.ID
	}
	var roots, orphans []thread.Post
	for _, post := range d.Posts {
		if post.Parent == "" || post.Parent == post.ID {
			roots = append(roots, post)
		} else if !d.has(post.Parent) {
			orphans = append(orphans, post)
		}
	}
	byTime := func(a, b thread.Post) int {
		if a.Time.IsZero() || b.Time.IsZero() {
			return 0
		}
		return a.Time.Compare(b.Time)
	}
	switch {
	case len(roots) > 0:
		return slices.MinFunc(roots, byTime).ID
	case len(orphans) == 0:
		return slices.MinFunc(d.Posts, byTime).ID
	case slices.ContainsFunc(orphans, func(post thread.Post) bool { return post.Parent == d.ID }):
		return d.ID
	}
	return slices.MinFunc(orphans, byTime).Parent
}

// climb follows parents from id until stop holds, the top is reached or a cycle
// closes. It shortens the way for the next climb, which keeps them all linear.
func climb(parents map[string]string, id string, stop func(id string) bool) string {
	var trail []string
	for parents[id] != "" && !stop(id) {
		trail = append(trail, id)
		parent := parents[id]
		delete(parents, id)
		id = parent
	}
	for _, passed := range trail {
		if passed != id {
			parents[passed] = id
		}
	}
	return id
}
