package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"hearsay/evidence"
	"hearsay/thread"
)

// MaxPosts is the most that a case may grow to, since the model reads it whole with each copy.
const MaxPosts = 20_000

// ErrStale says that a case got another reading while the model was at work on its Draft. Make a new one.
var ErrStale = errors.New("the case was read again in the meantime")

// Draft is a case on its way through the model, which is too slow to wait for in a transaction.
type Draft struct {
	// Thread has the posts of all copies so far, and the case's restated claim.
	Thread thread.Thread
	// Reading is for the caller to set. Until then it is the case's last, which is good enough unless Changed.
	Reading thread.Reading
	Changed bool

	merger
	sent           *thread.Thread // nil where the case is only read again
	id             int64          // 0 for a new case
	readingVersion int
}

// Origin says where the threads of some drafts came from.
type Origin struct {
	Remarks []string // what reading the input repaired or skipped
	Link    string
	Author  string // who sent them
}

// Kept is a case that a copy has gone into.
type Kept struct {
	Case
	Change string // in words; empty for a new case
}

// Join drafts the case of a thread that was sent: a new one, or the one that it is a further copy of.
func (d *Desk) Join(ctx context.Context, sent thread.Thread) (draft Draft, err error) {
	err = d.read(ctx, func(t *transaction) { draft = t.join(t.find(sent), sent) })
	return draft, err
}

// JoinTo is Join for a copy whose case is known.
func (d *Desk) JoinTo(ctx context.Context, id int64, sent thread.Thread) (draft Draft, err error) {
	err = d.read(ctx, func(t *transaction) { draft = t.join(t.load(id), sent) })
	return draft, err
}

func (t *transaction) join(s stored, sent thread.Thread) Draft {
	m := merge(s.Reading, sent, t.now)
	if s.ID != 0 && len(m.thread.Posts) > max(MaxPosts, len(sent.Posts)) {
		t.fail(fmt.Errorf("%w: case %d would grow past %d posts", ErrInvalid, s.ID, MaxPosts))
	}
	m.thread.Restated = cmp.Or(s.Reading.Restated, sent.Restated)
	changed := s.ID == 0 || len(m.added)+len(m.edited) > 0
	return Draft{
		Thread: m.thread, Reading: s.Reading, Changed: changed,
		merger: m, sent: &sent, id: s.ID, readingVersion: s.readingVersion,
	}
}

// Restate drafts a case against another claim. The empty claim stands for the source's own words.
func (d *Desk) Restate(ctx context.Context, id int64, seen int, claim string) (draft Draft, err error) {
	err = d.read(ctx, func(t *transaction) {
		s := t.load(id)
		if t.unchanged(s.claimVersion, seen); t.err == nil {
			m := reopen(s.Reading)
			m.thread.Restated = claim
			draft = Draft{Thread: m.thread, Changed: true, merger: m, id: id, readingVersion: s.readingVersion}
		}
	})
	return draft, err
}

// Keep stores drafts that have their readings, all or none. A case keeps its corrections, note and status.
func (d *Desk) Keep(ctx context.Context, drafts []Draft, origin Origin) (kept []Kept, err error) {
	err = d.write(ctx, func(t *transaction) {
		cases := make([]stored, len(drafts))
		for i, draft := range drafts { // before any is stored, or one might be found for another
			cases[i] = t.caseOf(draft)
		}
		taken := map[int64]bool{}
		for i, draft := range drafts {
			if taken[draft.id] { // it lacks what the earlier draft has added, and so must not replace that
				cases[i], draft.id = stored{}, 0
			}
			taken[draft.id] = true
			kept = append(kept, t.keep(cases[i], draft, origin))
		}
	})
	return kept, err
}

// caseOf returns a draft's case, as long as that is still as it was.
func (t *transaction) caseOf(draft Draft) (s stored) {
	if draft.id == 0 {
		s = t.find(*draft.sent)
	} else if s = t.load(draft.id); errors.Is(t.err, ErrNotFound) && draft.sent != nil {
		t.err = ErrStale
	}
	if s.ID != draft.id || s.readingVersion != draft.readingVersion {
		t.fail(ErrStale)
	}
	return s
}

func (t *transaction) keep(s stored, draft Draft, origin Origin) Kept {
	if t.err != nil {
		return Kept{}
	}
	before := ""
	if s.ID == 0 {
		s.Status, s.reviews = Statuses[0], map[string]review{}
		s.ID = cell[int64](t, "INSERT INTO cases (key, status) VALUES ('', ?) RETURNING id", s.Status)
	} else {
		before = verdict(s.joined().Reading)
	}
	s.Version, s.updated = s.Version+1, t.now
	clauses := t.replace(&s, draft)
	if draft.sent != nil {
		if !draft.outdated {
			s.Remarks, s.Checked = origin.Remarks, t.now
		}
		clauses = append(clauses, t.restore(&s, draft, origin.Author)...)
		t.link(&s, origin.Link)
	}
	t.exec("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", s.ID, encode(t, s.Reading), encode(t, s.Remarks))
	t.indexReading(s)
	kept := Kept{Case: t.save(s)}
	if draft.id != 0 && draft.sent != nil {
		kept.Change = t.report(&kept.Case, change(kept.Reading, draft.merger, clauses, before))
	}
	return kept
}

// replace puts a draft's reading in a case. Corrections go by the posts' ids, which stay.
// It returns clauses for the news.
func (t *transaction) replace(s *stored, draft Draft) (clauses []string) {
	old, r := *s, draft.Reading
	r.Posts, r.Evidence, r.Note, r.Coverage = slices.Clone(r.Posts), nil, "", draft.Thread.Coverage()
	if len(r.Posts) == 0 {
		t.fail(fmt.Errorf("%w: thread %.60q has no post", ErrInvalid, r.ID))
		return nil
	}
	for i, post := range r.Posts {
		r.Posts[i].History = draft.history[post.ID]
	}
	s.Reading, s.readingVersion = r, s.Version
	if claim(old.Reading) != claim(r) || old.debunk() != s.debunk() {
		s.claimVersion = s.Version
	}
	// The user judged the replies against the first post's own words. Where a model now takes that post for the
	// denial of a rumour, or no longer does, agreeing with it has become the other stance.
	if old.debunk() != s.debunk() && r.Restated == "" && claim(old.Reading) == claim(r) {
		for _, review := range s.reviews {
			review.stance = evidence.OtherSide(review.stance)
			t.review(s, review)
		}
		clauses = append(clauses, turned(s.debunk(), len(s.reviews) > 0))
	}
	for _, post := range draft.edited { // so that a click on its earlier text is refused
		review := s.reviews[post]
		review.post = post
		t.review(s, review)
	}
	return clauses
}

// indexReading makes anew all that is derived from a case's posts, and does not depend on its corrections.
func (t *transaction) indexReading(s stored) {
	if t.err != nil {
		return
	}
	t.exec("UPDATE cases SET key = ?, source = ? WHERE id = ?", s.Reading.ID, sourceHash(ThreadOf(s.Reading)), s.ID)
	t.indexWords(s)
	t.indexLinks(s)
}

func blank(post thread.PostReading) bool { return thread.Post{Text: post.Text}.Blank() }

func byID(posts []thread.PostReading) map[string]thread.PostReading {
	index := make(map[string]thread.PostReading, len(posts))
	for _, post := range posts {
		index[post.ID] = post
	}
	return index
}
