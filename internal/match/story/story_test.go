package story

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/internal/progress"
	"hearsay/thread"
)

// reading makes a thread of lines such as "ana deny It is dry", a minute apart from an hour of the day on.
func reading(id string, hour int, lines ...string) thread.Reading {
	r := thread.Reading{ID: id}
	for i, line := range lines {
		parts := strings.SplitN(line, " ", 3)
		post := thread.PostReading{
			ID: fmt.Sprint(i), Author: parts[0], Stance: parts[1], Text: parts[2], Basis: thread.BasisSource,
			Probabilities: map[string]float64{parts[1]: 1}, Time: time.Date(2024, 3, 1, hour, i, 0, 0, time.UTC),
		}
		if i > 0 {
			post.Parent, post.Depth = "0", 1
		}
		r.Posts = append(r.Posts, post)
	}
	if len(lines) == 1 {
		r.Declined = crowd.NoReplies
	}
	evidence.Update(&r)
	return r
}

const (
	rumour = "ana support The Northtown dam has burst and the valley is flooding"
	board  = "deny The water board says that the dam is sound"
	camera = "deny I see dry fields on the live camera of the valley"
	police = "deny Police have called this story a hoax this morning"
)

func TestAStorysVerdict(t *testing.T) {
	foreign := reading("c", 3, rumour, "di "+camera, "ed "+police)
	foreign.Declined = "the thread is in Finnish, which the model does not know"
	for name, c := range map[string]struct {
		others []thread.Reading
		want   string
	}{
		"lone denials add up": {
			[]thread.Reading{reading("b", 2, rumour, "cy "+camera), reading("c", 3, rumour, "di "+police)}, thread.False,
		},
		"a debunk is a denial": {
			[]thread.Reading{reading("b", 2, "cy "+camera), reading("c", 3, "di "+police)}, thread.False,
		},
		"an author counts once": {
			[]thread.Reading{reading("b", 2, rumour, "bo "+camera), reading("c", 3, "bo "+police)}, thread.Unverified,
		},
		"a copy counts once": {
			[]thread.Reading{reading("b", 2, rumour, "cy "+board), reading("c", 3, "di "+board)}, thread.Unverified,
		},
		"an unread thread does not count": {[]thread.Reading{foreign}, thread.Unverified},
	} {
		if got := Pool(append(c.others, reading("a", 1, rumour, "bo "+board))); got.Veracity != c.want {
			t.Errorf("%s: got %+v", name, got.StoryVerdict)
		}
	}
}

func TestOneThreadsDenialsDoNotCondemnALargeStory(t *testing.T) {
	for reply, want := range map[string]string{"": thread.False, "ed comment Oh": thread.Unverified} {
		readings := []thread.Reading{reading("a", 1, rumour, "bo "+board, "cy "+camera)}
		for i := range 20 {
			lines := slices.DeleteFunc([]string{rumour, reply}, func(line string) bool { return line == "" })
			readings = append(readings, reading(fmt.Sprint(i), 2, lines...))
		}
		if s := Pool(readings); s.Veracity != want {
			t.Errorf("with the reply %q: got %+v", reply, s.StoryVerdict)
		}
	}
}

func TestAStoryInAUsersOwnStancesGetsNoVerdict(t *testing.T) {
	readings := []thread.Reading{reading("a", 1, rumour, "bo "+board, "cy "+camera), reading("b", 2, rumour)}
	readings[0].Declined = crowd.NoClaim
	for i := range readings {
		readings[i].Classes = []string{thread.Support, thread.Deny, "joke"}
	}
	if s := Pool(readings); s.Declined != crowd.OwnStances {
		t.Errorf("got %+v", s.StoryVerdict)
	}
}

func TestSpreadingARumourIsNoEvidence(t *testing.T) {
	var readings []thread.Reading
	for i, text := range []string{
		"Dam gone, says the radio", "Officials report a breach up north", "Water everywhere now",
	} {
		readings = append(readings, reading(fmt.Sprint(i), i, fmt.Sprint("user", i, " support ", text), "bo comment Oh"))
	}
	if s := Pool(readings); s.Veracity != thread.Unverified || len(s.Pooled.Evidence.Supports) > 0 {
		t.Errorf("got %+v", s.StoryVerdict)
	}
}

func TestAStorysCourse(t *testing.T) {
	checked := reading("late", 9, rumour, "cy "+camera, "di "+police)
	checked.FactChecks = []thread.Check{{ID: "x", RatedAs: thread.True, Accepted: true}}
	s := Pool([]thread.Reading{checked, reading("debunk", 1, "bo "+board), reading("early", 2, rumour, "ed comment Oh")})
	got := fmt.Sprintln(s.Claim, s.Threads, s.Debunks, s.Replies, s.Earliest.Thread, s.Correction.Thread, s.Posters,
		s.Veracity, s.Pooled.FactChecks[0].Disagrees)
	want := "The Northtown dam has burst and the valley is flooding 3 1 3 early debunk [{ana 2 0}] false true\n"
	if got != want {
		t.Errorf("got %q", got)
	}
}

func TestASorterGivesReadingsBackWholeAndInOrder(t *testing.T) {
	readings := []thread.Reading{
		reading("a", 1, rumour), reading("b", 1, "bo support A whale is stranded on the east beach"),
		reading("c", 2, "cy deny No, the Northtown dam has not burst"), reading("d", 1, "di comment ?"),
		reading("d", 1, "di comment ?"),
	}
	readings[0].Label, readings[0].Posts[0].Given, readings[0].Claim = thread.False, thread.Query, new(false)
	readings[0].FactChecks, readings[0].Posts[0].Likes = []thread.Check{}, new(0)
	sorter, err := NewSorter()
	if err != nil {
		t.Fatal(err)
	}
	defer sorter.Close()
	for _, r := range readings {
		if err := sorter.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	var ids []string
	if err := sorter.Sort(t.Context(), progress.To(nil), nil, func(r thread.Reading) error {
		want := readings[len(ids)]
		ids, r.Story, r.StoryVerdict, r.Evidence, want.Evidence = append(ids, r.Story), "", nil, nil, nil
		if !reflect.DeepEqual(r, want) {
			t.Errorf("got %+v, want %+v", r, want)
		}
		return nil
	}); err != nil || len(ids) != 5 || ids[0] != ids[2] || ids[0] == ids[1] || ids[3] == ids[4] {
		t.Errorf("got the stories %v, %v", ids, err)
	}
}
