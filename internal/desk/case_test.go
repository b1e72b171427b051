package desk

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func TestTheVerdictFollowsCorrectionsAndComesBack(t *testing.T) {
	b := open(t, t.TempDir())
	replies := []string{"I drove over it", "The council says it is open", "That photo is from 2011", "My bus just crossed"}
	first := b.keep(pasted(append([]string{"The bridge is closed"}, replies...)...))
	c, posts := first, []string{"2", "3", "4", "5"}
	for _, post := range posts {
		c = b.set(c, post, thread.Deny)
	}
	expect(t, "verdicts", first.Reading.Veracity+" "+c.Reading.Veracity, "unverified false")
	expect(t, "the mark", c.Reading.Posts[1].Review, thread.Corrected)
	expect(t, "evidence", len(c.Reading.Evidence.Denials) > 0, true)
	expect(t, "the list", must(b.List(t.Context(), Query{})).Cases[0].Veracity, thread.False)
	for _, post := range posts {
		c = b.set(c, post, "")
	}
	if !reflect.DeepEqual(c.Reading, first.Reading) {
		t.Errorf("taking all back gives %+v, want %+v", c.Reading, first.Reading)
	}
	expect(t, "the model's own stance", b.set(c, "2", thread.Comment).Reading.Posts[1].Review, thread.Confirmed)
}

func TestATrainedVerdictComesBackToo(t *testing.T) {
	b, r := open(t, t.TempDir()), pasted("claim", "hm")
	r.Summary, r.Veracity = "", thread.True
	c := b.set(b.keep(r), "2", thread.Deny)
	expect(t, "corrected", c.Reading.Veracity, thread.Unverified)
	expect(t, "taken back", b.set(c, "2", "").Reading.Veracity, thread.True)
}

func TestAStaleChangeFailsOnlyWhereItWouldOverwrite(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	c := b.keep(pasted("claim", "a", "b"))
	stance := func(post string) func() (Case, error) {
		return func() (Case, error) { return b.SetStance(ctx, c.ID, c.Version, post, thread.Deny) }
	}
	for name, change := range map[string]func() (Case, error){
		"a stance": stance("2"), "another": stance("3"),
		"the note":   func() (Case, error) { return b.SetNote(ctx, c.ID, c.Version, "mine") },
		"the status": func() (Case, error) { return b.SetStatus(ctx, c.ID, c.Version, "checking") },
	} {
		_, first := change()
		if _, second := change(); first != nil || !errors.Is(second, ErrConflict) {
			t.Errorf("%s: two tabs got %v and %v", name, first, second)
		}
	}
	expect(t, "a stale deletion", b.Delete(ctx, c.ID, c.Version), ErrConflict)
	c = must(b.Case(ctx, c.ID))
	b.keep(pasted("claim", "new", "a", "b"))
	_, err := stance("2")()
	expect(t, "a stance after the lines moved", err, ErrConflict)
}

func TestWhatTheDeskCannotTake(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	own := pasted("claim", "a")
	own.Classes, own.Posts[1].Stance = []string{"agree", "disagree"}, "agree"
	own.Posts[1].Probabilities = map[string]float64{"agree": 0.6, "disagree": 0.4}
	c := b.set(b.keep(own), "2", "disagree")
	check := func(want error) func(Case, error) {
		return func(_ Case, err error) {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
	check(ErrInvalid)(b.SetStance(ctx, c.ID, c.Version, "2", thread.Deny))
	check(ErrInvalid)(b.SetStance(ctx, c.ID, c.Version, "9", "agree"))
	check(ErrInvalid)(b.SetStatus(ctx, c.ID, c.Version, "lost"))
	check(ErrInvalid)(b.SetNote(ctx, c.ID, c.Version, strings.Repeat("é", MaxNote+1)))
	check(ErrNotFound)(b.SetNote(ctx, 9, 1, "a"))
	expect(t, "the case", fmt.Sprint(must(b.Case(ctx, c.ID)).Version, outline(c)),
		fmt.Sprint(c.Version, "claim .a=disagree"))
}

func TestSendingAgainKeepsCorrections(t *testing.T) {
	for name, c := range map[string]struct {
		first, second thread.Reading
		post, want    string
	}{
		"lines that moved": {pasted("s", "a", "b"), pasted("s", "c", "a", "b"), "3", "s .c .a .b=deny"},
		"one text twice": {
			pasted("s", "a", ">x", "b", ">x"), pasted("s", "b", ">x", "a", ">x"), "5", "s .b ..x=deny .a ..x",
		},
		"a reply that went": {pasted("s", "a", ">b", "c"), pasted("s", "c", "d"), "3", "s .c .d .a ..b=deny"},
		"an edited source": {
			onPlatform("abc123", pasted("s", "a")), onPlatform("abc123", pasted("edited", "a!", "b")),
			"p2", "edited .a!=deny .b",
		},
		"a deleted reply": {
			onPlatform("abc123", pasted("s", "a")), onPlatform("abc123", pasted("s", "[deleted]")), "p2", "s .a=deny",
		},
	} {
		b := open(t, t.TempDir())
		kept := b.set(b.keep(c.first), c.post, thread.Deny)
		must(b.SetNote(t.Context(), kept.ID, kept.Version, "mine"))
		again := b.keep(c.second)
		expect(t, name, fmt.Sprint(again.ID, again.Reading.Note, outline(again)), fmt.Sprint(kept.ID, "mine", c.want))
	}
}

func TestOtherThreadsGetOtherCases(t *testing.T) {
	b := open(t, t.TempDir())
	for i, r := range []thread.Reading{
		pasted("s", "a", "b"), pasted("t", "a", "b"), pasted("s", "c", "d"), pasted("s"),
		onPlatform("abc123", pasted("s", "a", "b")), onPlatform("abc124", pasted("s", "a", "b")),
		onPlatform("t1", pasted("u", "a")), onPlatform("t1", pasted("v", "a")),
	} {
		expect(t, outline(Case{Reading: r}), b.keep(r).ID, int64(i+1))
	}
}

func TestNoCorrectionIsEverLost(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", ">a", ">d", "[deleted]"}), 0, 7)
	rapid.Check(t, func(t *rapid.T) {
		old := pasted(append([]string{"s"}, lines.Draw(t, "old")...)...).Posts
		posts := pasted(append([]string{"s"}, lines.Draw(t, "new")...)...).Posts
		reviews, want, got := map[string]review{}, []string{}, []string{}
		for _, post := range old {
			if stance := rapid.SampledFrom([]string{"", thread.Deny, thread.Support}).Draw(t, "stance"); stance != "" {
				reviews[post.ID], want = review{stance: stance}, append(want, post.Text+stance)
			}
		}
		stances, path := carry(old, reviews, &posts), []string{""}
		for _, post := range posts {
			if post.Depth >= len(path) || path[post.Depth] != post.Parent {
				t.Fatalf("%s is out of order in %+v", post.ID, posts)
			}
			if path = append(path[:post.Depth+1], post.ID); stances[post.ID] != "" {
				got = append(got, post.Text+stances[post.ID])
			}
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) || len(byID(posts)) != len(posts) {
			t.Fatalf("got %v, want %v, in %+v", got, want, posts)
		}
	})
}

func TestAnOppositeClaimSwapsTheUsersSides(t *testing.T) {
	b, r := open(t, t.TempDir()), pasted("No, the dam has not burst", "a", "b", "c")
	c := b.set(b.set(b.set(b.keep(r), "2", thread.Support), "3", thread.Deny), "4", thread.Query)
	r.Restated, r.Opposite = "The dam has burst", true
	c = must(b.Restate(t.Context(), c.ID, c.Version, r))
	expect(t, "posts", outline(c), "No, the dam has not burst .a=deny .b=support .c=query")
	expect(t, "the list", c.Summary().Claim, r.Restated)
	expect(t, "sent again", must(b.Earlier(t.Context(), pasted("No, the dam has not burst", "a"))).Restated, r.Restated)
}
