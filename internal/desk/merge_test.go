package desk

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func TestAFurtherCopyIsMerged(t *testing.T) {
	online := func(lines ...string) thread.Thread { return onPlatform("abc123", pasted(lines...)) }
	deleted, orphaned := online("s", "a"), online("s", "b")
	deleted.Posts[1].Text, orphaned.Posts[1].MissingParent = "[deleted]", "pa"
	const other = "I drove over it ten minutes ago"
	const long, longer = "The council says it is open", "The council says it is open now"
	for name, c := range map[string]struct {
		first, second    thread.Thread
		post, want, news string
	}{
		"the same again": {pasted("s", "a"), pasted("s", "a"), "2", "s .a=deny", NothingNew},
		"lines that moved": {
			pasted("s", "a", "b"), pasted("s", "no", "a", "b"), "3", "s .a .b=deny .no", "1 new reply, a denial",
		},
		"one text twice": {
			pasted("s", "a", ">x", "b", ">x"), pasted("s", "b", ">x", "a", ">x"), "5", "s .a ..x .b ..x=deny", NothingNew,
		},
		"a branch that went": {
			pasted("s", "a", ">b", "c"), pasted("s", "c", "d"), "3", "s .a~ ..b=deny~ .c .d",
			"1 new reply; 2 earlier replies are not in this copy, and are kept",
		},
		"an edited line": {
			pasted("s", other, long), pasted("s", other, longer), "3", "s ." + other + " ." + longer + "=deny<" + long,
			"1 reply was edited",
		},
		"edited posts": {
			online("s", "a"), online("s!", "a!"), "pa", "s!<s .a!=deny<a", "The first post was edited; 1 reply was edited",
		},
		"a deleted reply":       {online("s", "a"), deleted, "pa", "s .a=deny~", "1 earlier reply is not in this copy"},
		"a parent on page one":  {online("s", "a"), orphaned, "pa", "s .a=deny~ ..b", "1 new reply"},
		"a parent on page two":  {orphaned, online("s", "a"), "pb", "s .a ..b=deny~", "1 new reply"},
		"replies after a claim": {pasted("s"), pasted("s", "a"), "1", "s=deny .a", "1 new reply"},
	} {
		b := open(t, t.TempDir())
		kept := b.set(b.keep(c.first), c.post, thread.Deny)
		must(b.SetNote(t.Context(), kept.ID, kept.Version, "mine", ""))
		again := b.send(c.second, guess)
		expect(t, name, fmt.Sprint(again.ID, again.Reading.Note, outline(again.Case)), fmt.Sprint(kept.ID, "mine", c.want))
		expect(t, name, start(again.Change, len(c.news)), c.news)
	}
}

func TestNewsStaysUntilItIsRead(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	b.keep(pasted("untouched", "a"))
	first := b.keep(pasted("s", "a"))
	second := b.send(pasted("s", "a", "b", "no, I drove over it", "not so, the council says", "nonsense, an old photo",
		"nope, my bus crossed"), guess)
	const news = "5 new replies, 4 of them denials; the verdict moved from unverified to false."
	expect(t, "the change", second.Change, news)
	expect(t, "the list", must(b.List(ctx, Query{})).Cases[0].News, news)
	must(b.MarkRead(ctx, first.ID, first.Version))
	expect(t, "after a tab that had not shown it", b.found(Query{News: true}), "[2]")
	expect(t, "the history", must(b.MarkRead(ctx, first.ID, second.Version)).News[0].Text, news)
	expect(t, "once read", b.found(Query{News: true}), "[]")
}

func TestAPostKeepsWhenItWasFirstAndLastSeen(t *testing.T) {
	var r thread.Reading
	for day, lines := range [][]string{{"s", "a", "b"}, {"s", "b", "c"}, {"s", "a", "c"}} {
		m := merge(r, pasted(lines...), time.Date(2021, 3, day+1, 0, 0, 0, 0, time.UTC))
		r = guess(m.thread)
		for i, post := range r.Posts {
			r.Posts[i].History = m.history[post.ID]
		}
	}
	got := ""
	for _, post := range r.Posts {
		h := post.History
		got += fmt.Sprintf("%s %d-%d %t;", post.Text, h.FirstSeen.Day(), h.LastSeen.Day(), h.Absent)
	}
	expect(t, "days", got, "s 1-3 false;a 1-3 false;b 1-2 true;c 2-3 false;")
}

func TestOtherThreadsGetOtherCases(t *testing.T) {
	b := open(t, t.TempDir())
	for i, sent := range []thread.Thread{
		pasted("s", "a", "b"), pasted("t", "a", "b"), pasted("s", "c", "d"), pasted("s"),
		pasted("w", "fake", "I drove over it"), pasted("w", "fake", "The council closed it"),
		onPlatform("abc123", pasted("s", "a", "b")), onPlatform("abc124", pasted("s", "a", "b")),
		onPlatform("t1", pasted("u", "a")), onPlatform("t1", pasted("v", "a")),
	} {
		expect(t, outline(Case{Reading: guess(sent)}), b.keep(sent).ID, int64(i+1))
	}
}

func TestCopiesThatCrossLoseNothing(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	b.keep(pasted("s", "a"))
	one, other := b.draft(pasted("s", "a", "b"), guess), b.draft(pasted("s", "a", "c"), guess)
	both := must(b.Keep(ctx, []Draft{one, other}, Origin{}))
	expect(t, "in one input", outline(must(b.Case(ctx, 1)))+"; "+outline(both[1].Case), "s .a .b; s .a .c")
	_, err := b.Keep(ctx, []Draft{other}, Origin{})
	expect(t, "from two requests", err, ErrStale)
}

func TestACaseOnlyGrows(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", ">a", ">d", "[deleted]"}), 0, 7)
	rapid.Check(t, func(t *rapid.T) {
		var r thread.Reading
		for range 3 {
			sent := pasted(append([]string{"s"}, lines.Draw(t, "copy")...)...)
			next := guess(merge(r, sent, time.Now()).thread)
			posts, texts := byID(next.Posts), []string{}
			for _, post := range r.Posts {
				if posts[post.ID].Text != post.Text {
					t.Fatalf("%s has left %+v", post.ID, next.Posts)
				}
			}
			for i, post := range next.Posts {
				if texts = append(texts, post.Text); i > 0 && byID(next.Posts[:i])[post.Parent].ID == "" {
					t.Fatalf("%s is before its parent in %+v", post.ID, next.Posts)
				}
			}
			for _, post := range sent.Posts {
				at := slices.Index(texts, post.Text)
				if at < 0 {
					t.Fatalf("%+v is not in %+v", post, next.Posts)
				}
				texts = slices.Delete(texts, at, at+1)
			}
			if r = next; len(merge(r, sent, time.Now()).added) > 0 {
				t.Fatalf("the same copy again adds to %+v", r.Posts)
			}
		}
	})
}

func TestAWatchFallsDueAndBacksOff(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	c := must(b.Keep(ctx, []Draft{b.draft(pasted("s", "a"), guess)}, Origin{Link: "https://social.example/@a/1"}))[0]
	dueAt := func(minutes int) int64 {
		return must(b.NextDue(ctx, c.Checked.Add(time.Duration(minutes)*time.Minute)))
	}
	expect(t, "unwatched", dueAt(60), 0)
	if _, err := b.SetWatch(ctx, c.ID, 1); err == nil {
		t.Error("a case is watched every minute")
	}
	must(b.SetWatch(ctx, c.ID, 15))
	expect(t, "when", fmt.Sprint(dueAt(14), dueAt(15), dueAt(15)), "0 1 0")
	expect(t, "failing", b.WatchFailed(ctx, c.ID, c.Checked.Add(15*time.Minute), "429"), nil)
	expect(t, "after a failure", fmt.Sprint(dueAt(44), dueAt(45)), "0 1")
}
