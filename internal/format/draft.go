package format

import (
	"cmp"
	"fmt"
	"slices"

	"hearsay/thread"
)

// RepairBridged counts the posts whose parent is absent, but whose place in the tree is known.
const RepairBridged = "hung from its nearest known ancestor"

// Draft is a thread whose posts are still coming, in any order.
type Draft struct {
	thread.Thread
	SourceID string       // empty where only the posts can tell
	Beside   *thread.Post // where it is no post of the input, but stands beside its replies
	// TopLevel says that a post with no parent answers the source, as in a table of comments.
	TopLevel bool
	// Above gives a post's parent by a witness other than the post, such as a
	// structure file, and so leads across posts that are absent.
	Above map[string]string
	IDs   map[string]int // into Posts

	// What the platform says exists: direct replies by post, replies in all, and those behind stubs.
	replies  map[string]int
	Comments int
	Stubs    []Stub

	skippedEarlier int // by the reading that the input saves
}

// Stub stands for count replies that were not given, of which it names some.
type Stub struct {
	Count int
	IDs   []string
}

// Facts is what a record says about its whole thread.
type Facts struct {
	Label, Event, Split, Corpus string
	Claim                       *bool
	// These are a saved reading's.
	Note, NoteBy, Status, Restated, Model, ModelVersion, Story string
	Missing, Skipped, Orphans                                  int
}

// agree takes the facts of a thread that several records may give.
func (d *Draft) agree(f *Facts) error {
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
		conflict("label", d.Label, f.Label), conflict("split", d.Split, f.Split), conflict("event", d.Event, f.Event))
	if err == nil {
		d.Label, d.Split, d.Event = cmp.Or(d.Label, f.Label), cmp.Or(d.Split, f.Split), cmp.Or(d.Event, f.Event)
		d.Corpus, d.Claim = cmp.Or(d.Corpus, f.Corpus), cmp.Or(d.Claim, f.Claim)
		d.Note, d.Restated = cmp.Or(d.Note, f.Note), cmp.Or(d.Restated, f.Restated)
		d.NoteBy, d.Status = cmp.Or(d.NoteBy, f.NoteBy), cmp.Or(d.Status, f.Status)
		d.Model, d.Story = cmp.Or(d.Model, f.Model), cmp.Or(d.Story, f.Story)
		d.ModelVersion = cmp.Or(d.ModelVersion, f.ModelVersion)
		d.Missing, d.skippedEarlier = max(d.Missing, f.Missing), max(d.skippedEarlier, f.Skipped)
		d.LeftOut.Orphans = max(d.LeftOut.Orphans, f.Orphans)
	}
	return err
}

// Add keeps the first of several posts with one id.
func (d *Draft) Add(post thread.Post, repairs map[string]int) error {
	if d.Has(post.ID) {
		repairs[thread.RepairDuplicate]++
		return nil
	}
	if len(d.Posts) == MaxPosts {
		return ErrTooManyPosts
	}
	if d.IDs == nil {
		d.IDs = map[string]int{}
	}
	d.IDs[post.ID] = len(d.Posts)
	d.Posts = append(d.Posts, post)
	return nil
}

// Has reports whether the post is among those in memory.
func (d *Draft) Has(id string) bool {
	_, found := d.IDs[id]
	return found
}

// conflicts reports whether the draft has another text under the post's id.
func (d *Draft) conflicts(post thread.Post) bool {
	i, found := d.IDs[post.ID]
	return found && d.Posts[i].Text != post.Text
}

// Expect notes how many direct replies the platform counts below a post.
func (d *Draft) Expect(id string, replies int) {
	if replies <= 0 {
		return
	}
	if d.replies == nil {
		d.replies = map[string]int{}
	}
	d.replies[id] = max(d.replies[id], replies)
}

// Settle finds the source and each post's parent, as far as that takes no repair.
func (d *Draft) Settle(repairs map[string]int) {
	for i, post := range d.Posts {
		d.Posts[i].Parent = d.asWritten(post.Parent)
	}
	if d.SourceID == "" {
		d.SourceID = d.inferSource()
	}
	for i, post := range d.Posts {
		if d.TopLevel && post.Parent == "" && post.ID != d.SourceID {
			d.Posts[i].Parent = d.SourceID
		}
	}
	if d.Beside != nil && !d.Has(d.SourceID) {
		d.Beside.ID = d.SourceID
		_ = d.Add(*d.Beside, repairs) // a full thread keeps its stand-in
	}
	d.Missing = max(d.Missing, d.missing())
	d.LeftOut.Skipped += d.skippedEarlier
	d.bridge(repairs)
}

// asWritten gives a parent the spelling of its post's id: Reddit has t1_x in one field and x in another.
func (d *Draft) asWritten(parent string) string {
	if parent == "" || d.Has(parent) || parent == d.ID {
		return parent
	}
	bare := BareID(Scalar(parent))
	for _, id := range []string{bare, RedditComment + "_" + bare, RedditSubmission + "_" + bare} {
		if d.Has(id) || id == d.ID && id != "" {
			return id
		}
	}
	return parent
}

// missing trusts whichever of the platform's counts is the highest.
func (d *Draft) missing() int {
	if d.replies == nil && d.Comments == 0 && d.Stubs == nil {
		return 0
	}
	given, replies := map[string]int{}, 0
	for _, post := range d.Posts {
		if post.ID != d.SourceID {
			given[post.Parent]++
			replies++
		}
	}
	direct, hidden := 0, 0
	for id, expected := range d.replies {
		direct += max(expected-given[id], 0)
	}
	for _, s := range d.Stubs {
		if absent := slices.DeleteFunc(slices.Clone(s.IDs), d.Has); len(absent) < len(s.IDs) {
			hidden += len(absent)
		} else {
			hidden += max(s.Count, len(absent))
		}
	}
	return max(d.Comments-replies, direct, hidden)
}

// bridge hangs a post whose parent is absent from its nearest known ancestor.
func (d *Draft) bridge(repairs map[string]int) {
	inTree := func(id string) bool { return id == d.SourceID || d.Has(id) }
	for i, post := range d.Posts {
		if post.ID == d.SourceID || inTree(post.Parent) {
			continue
		}
		from, witnessed := d.Above[post.ID]
		if !witnessed {
			from = post.Parent
		}
		if ancestor := climb(d.Above, from, inTree); inTree(ancestor) {
			d.Posts[i].Parent = ancestor
			repairs[RepairBridged]++
		}
	}
}

// Repaired makes one tree of a settled draft.
func (d *Draft) Repaired(repairs map[string]int) thread.Thread {
	t := d.Thread
	t.Posts = thread.Repair(d.SourceID, d.Posts, repairs)
	t.ID = cmp.Or(t.ID, d.SourceID)
	return t
}

// inferSource prefers the post with the thread's id, then the earliest with no
// parent, then the absent post that the earliest orphan replies to.
func (d *Draft) inferSource() string {
	if i, found := d.IDs[d.ID]; found && !d.Has(d.Posts[i].Parent) {
		return d.ID
	}
	var roots, orphans []thread.Post
	for _, post := range d.Posts {
		if post.Parent == "" || post.Parent == post.ID {
			roots = append(roots, post)
		} else if !d.Has(post.Parent) {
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
	case d.TopLevel && (len(roots) > 1 || slices.ContainsFunc(orphans, answersThread)):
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
