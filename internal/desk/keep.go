package desk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/evidence"
	"hearsay/thread"
)

// shortestPlatformID tells a platform's id from one that somebody made up, such as "1" or "t12".
const shortestPlatformID = 5

// Keep stores the model's readings, all or none. A thread that the desk has already updates its case, which keeps
// its corrections, note and status.
func (d *Desk) Keep(ctx context.Context, readings []thread.Reading, remarks []string) (cases []Case, err error) {
	err = d.write(ctx, func(t *transaction) {
		for _, reading := range readings {
			s, found := t.find(reading)
			if !found {
				s.Status = Statuses[0]
				s.ID = cell[int64](t, "INSERT INTO cases (key, status) VALUES (?, ?) RETURNING id", key(reading), s.Status)
			}
			s.Version, s.Remarks = s.Version+1, remarks
			t.replace(&s, reading)
			cases = append(cases, t.save(s))
		}
	})
	return cases, err
}

// Earlier returns the model's reading in the thread's case, which has the user's claim. With no case it is empty.
func (d *Desk) Earlier(ctx context.Context, reading thread.Reading) (earlier thread.Reading, err error) {
	err = d.read(ctx, func(t *transaction) {
		s, _ := t.find(reading)
		earlier = s.Reading
	})
	return earlier, err
}

// Restate gives a case a reading against another claim.
func (d *Desk) Restate(ctx context.Context, id int64, seen int, reading thread.Reading) (Case, error) {
	return d.change(ctx, id, func(t *transaction, s *stored) {
		t.unchanged(s.readingVersion, seen)
		t.replace(s, reading)
	})
}

func hasPlatformID(r thread.Reading) bool {
	return r.Platform != "" && len(r.ID) >= shortestPlatformID && !numbered(r.Posts)
}

// key is the same for two readings of one thread. An id of the user's own may stand for many threads, so the source's
// words go with it.
func key(r thread.Reading) string {
	source := ""
	if len(r.Posts) > 0 && r.Posts[0].Parent == "" && !hasPlatformID(r) {
		source = strings.Join(strings.Fields(r.Posts[0].Text), " ")
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", r.Platform, r.ID, source)))
}

// find returns the case of a thread. Pasted threads with one claim are one case only if they share their replies.
func (t *transaction) find(r thread.Reading) (stored, bool) {
	for _, id := range column[int64](t, "SELECT id FROM cases WHERE key = ? ORDER BY id DESC", key(r)) {
		if s := t.load(id); hasPlatformID(r) || shareReplies(s.Reading, r) {
			return s, true
		}
	}
	return stored{}, false
}

// shareReplies reports whether half of the shorter thread's replies are in the other.
func shareReplies(a, b thread.Reading) bool {
	texts := func(r thread.Reading) map[string]bool {
		set := map[string]bool{}
		for _, post := range r.Posts {
			if post.Parent != "" && !blank(post) {
				set[post.Text] = true
			}
		}
		return set
	}
	ofA, ofB := texts(a), texts(b)
	return len(ofA) == 0 || len(ofB) > 0 && 2*shared(ofA, ofB) >= min(len(ofA), len(ofB))
}

func shared(a, b map[string]bool) (count int) {
	for member := range a {
		if b[member] {
			count++
		}
	}
	return count
}

func blank(post thread.PostReading) bool { return thread.Post{Text: post.Text}.Blank() }

// replace puts a new reading in a case, and moves the corrections over to it.
func (t *transaction) replace(s *stored, reading thread.Reading) {
	if reading.Opposite != s.Reading.Opposite { // the user's supports become denials, and the denials supports
		for post, r := range s.reviews {
			s.reviews[post] = review{post: post, stance: evidence.OtherSide(r.stance)}
		}
	}
	reading.Posts, reading.Evidence = slices.Clone(reading.Posts), nil
	stances := carry(s.Reading.Posts, s.reviews, &reading.Posts)
	s.Reading, s.readingVersion, s.reviews = reading, s.Version, map[string]review{}
	t.exec("DELETE FROM reviews WHERE case_id = ?", s.ID)
	for post, stance := range stances {
		t.review(s, post, stance)
	}
	body, bodyErr := json.Marshal(reading)
	remarks, remarksErr := json.Marshal(s.Remarks)
	t.fail(cmp.Or(bodyErr, remarksErr))
	t.exec("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", s.ID, body, remarks)
	t.indexWords(*s)
	t.indexLinks(*s)
}
