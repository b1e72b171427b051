package desk

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"hearsay/thread"
)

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
	b := open(t, t.TempDir())
	kept := b.send(pasted("claim", "hm"), func(t thread.Thread) thread.Reading {
		r := guess(t)
		r.Summary, r.Veracity = "", thread.True
		return r
	})
	c := b.set(kept.Case, "2", thread.Deny)
	expect(t, "corrected", c.Reading.Veracity, thread.Unverified)
	expect(t, "taken back", b.set(c, "2", "").Reading.Veracity, thread.True)
}

func TestAStaleChangeFailsOnlyWhereItWouldOverwrite(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	c := b.keep(pasted("claim", "a", "b"))
	stance := func(post string) func() (Case, error) {
		return func() (Case, error) { return b.SetStance(ctx, c.ID, c.Version, post, thread.Deny, "") }
	}
	for name, change := range map[string]func() (Case, error){
		"a stance": stance("2"), "another": stance("3"),
		"the note":   func() (Case, error) { return b.SetNote(ctx, c.ID, c.Version, "mine", "") },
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
	moved := must(stance("2")())
	expect(t, "a stance after the lines moved", outline(moved), "claim .a=deny .b=deny .new")

	restated := must(b.Restate(ctx, c.ID, moved.Version, "another claim"))
	restated.Reading = guess(restated.Thread)
	must(b.Keep(ctx, []Draft{restated}, Origin{}))
	_, err := stance("3")()
	expect(t, "a stance towards the earlier claim", err, ErrConflict)
}

func TestWhatTheDeskCannotTake(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	own := b.send(pasted("claim", "a"), func(t thread.Thread) thread.Reading {
		r := guess(t)
		r.Classes, r.Posts[1].Stance = []string{"agree", "disagree"}, "agree"
		r.Posts[1].Probabilities = map[string]float64{"agree": 0.6, "disagree": 0.4}
		return r
	})
	c := b.set(own.Case, "2", "disagree")
	check := func(want error) func(Case, error) {
		return func(_ Case, err error) {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
	check(ErrInvalid)(b.SetStance(ctx, c.ID, c.Version, "2", thread.Deny, ""))
	check(ErrInvalid)(b.SetStance(ctx, c.ID, c.Version, "9", "agree", ""))
	check(ErrInvalid)(b.SetStatus(ctx, c.ID, c.Version, "lost"))
	check(ErrInvalid)(b.SetNote(ctx, c.ID, c.Version, strings.Repeat("é", MaxNote+1), ""))
	check(ErrNotFound)(b.SetNote(ctx, 9, 1, "a", ""))
	expect(t, "the case", fmt.Sprint(must(b.Case(ctx, c.ID)).Version, outline(c)),
		fmt.Sprint(c.Version, "claim .a=disagree"))
}

func TestChangesCarryTheirAuthors(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	c := b.keep(pasted("claim", "a"))
	must(b.SetStance(ctx, c.ID, c.Version, "2", thread.Deny, "ana"))
	r := must(b.SetNote(ctx, c.ID, c.Version, "rang", "bo")).Reading
	expect(t, "names", r.Posts[1].ReviewedBy+" "+r.NoteBy, "ana bo")
}
