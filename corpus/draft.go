package corpus

import (
	"cmp"
	"fmt"
	"slices"

	"hearsay/thread"
)

const repairBridged = "hung from its nearest known ancestor"

// draft is a thread whose posts are still coming, in any order.
type draft struct {
	thread.Thread
	sourceID string       // empty where only the posts can tell
	source   *thread.Post // where it is no post of the input, but stands beside its replies
	// topLevel says that a post with no parent answers the source, as in a table of comments.
	topLevel bool
	// above gives a post's parent by a witness other than the post, such as a
	// structure file, and so leads across posts that are absent.
	above map[string]string
	ids   map[string]int // into Posts

	// What the platform says exists: direct replies by post, replies in all, and those behind stubs.
	replies  map[string]int
	comments int
	stubs    []stub
}

// stub stands for count replies that were not given, of which it names some.
type stub struct {
	count int
	ids   []string
}

// facts is what a record says about its whole thread.
type facts struct {
	label, event, split, corpus string
	claim                       *bool
}

// agree takes the facts of a thread that several records may give.
func (d *draft) agree(f *facts) error {
	if f == nil {
		return nil
	}
	conflict := func(what, above, here string) error {
		if above == "" || here == "" || above == here {
			return nil
		}
		return fmt.Errorf("its %s is %.40q here and %.40q above; give one, or leave the others empty", what, here, above)
	}
	err := cmp.Or(
		conflict("label", d.Label, f.label), conflict("split", d.Split, f.split), conflict("event", d.Event, f.event))
	if err == nil {
		d.Label, d.Split, d.Event = cmp.Or(d.Label, f.label), cmp.Or(d.Split, f.split), cmp.Or(d.Event, f.event)
		d.Corpus, d.Claim = cmp.Or(d.Corpus, f.corpus), cmp.Or(d.Claim, f.claim)
	}
	return err
}

// add keeps the first of several posts with one id.
func (d *draft) add(post thread.Post, repairs map[string]int) error {
	if d.has(post.ID) {
		repairs[thread.RepairDuplicate]++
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

// conflicts reports whether the draft has another text under the post's id.
func (d *draft) conflicts(post thread.Post) bool {
	i, found := d.ids[post.ID]
	return found && d.Posts[i].Text != post.Text
}

func (d *draft) expect(id string, replies int) {
	if replies <= 0 {
		return
	}
	if d.replies == nil {
		d.replies = map[string]int{}
	}
	d.replies[id] = max(d.replies[id], replies)
}

// settle finds the source and each post's parent, as far as that takes no repair.
func (d *draft) settle(repairs map[string]int) {
	for i, post := range d.Posts {
		d.Posts[i].Parent = d.asWritten(post.Parent)
	}
	if d.sourceID == "" {
		d.sourceID = d.inferSource()
	}
	for i, post := range d.Posts {
		if d.topLevel && post.Parent == "" && post.ID != d.sourceID {
			d.Posts[i].Parent = d.sourceID
		}
	}
	if d.source != nil && !d.has(d.sourceID) {
		d.source.ID = d.sourceID
		_ = d.add(*d.source, repairs) // a full thread keeps its stand-in
	}
	d.Missing = d.missing()
	d.bridge(repairs)
}

// asWritten gives a parent the spelling of its post's id: Reddit has t1_x in one field and x in another.
func (d *draft) asWritten(parent string) string {
	if parent == "" || d.has(parent) || parent == d.ID {
		return parent
	}
	bare := bareID(scalar(parent))
	for _, id := range []string{bare, redditComment + "_" + bare, redditSubmission + "_" + bare} {
		if d.has(id) || id == d.ID && id != "" {
			return id
		}
	}
	return parent
}

// missing trusts whichever of the platform's counts is the highest.
func (d *draft) missing() int {
	if d.replies == nil && d.comments == 0 && d.stubs == nil {
		return 0
	}
	given, replies := map[string]int{}, 0
	for _, post := range d.Posts {
		if post.ID != d.sourceID {
			given[post.Parent]++
			replies++
		}
	}
	direct, hidden := 0, 0
	for id, expected := range d.replies {
		direct += max(expected-given[id], 0)
	}
	for _, s := range d.stubs {
		if absent := slices.DeleteFunc(slices.Clone(s.ids), d.has); len(absent) < len(s.ids) {
			hidden += len(absent)
		} else {
			hidden += max(s.count, len(absent))
		}
	}
	return max(d.comments-replies, direct, hidden)
}

// bridge hangs a post whose parent is absent from its nearest known ancestor.
func (d *draft) bridge(repairs map[string]int) {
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
}

// repaired makes one tree of a settled draft.
func (d *draft) repaired(repairs map[string]int) thread.Thread {
	t := d.Thread
	t.Posts = thread.Repair(d.sourceID, d.Posts, repairs)
	t.ID = cmp.Or(t.ID, d.sourceID)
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
	answersThread := func(post thread.Post) bool { return post.Parent == d.ID }
	switch {
	case d.topLevel && (len(roots) > 1 || slices.ContainsFunc(orphans, answersThread)):
		return d.ID
	case len(roots) > 0:
		return slices.MinFunc(roots, byTime).ID
	case len(orphans) == 0:
		return slices.MinFunc(d.Posts, byTime).ID
	case slices.ContainsFunc(orphans, answersThread):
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
