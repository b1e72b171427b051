package desk

import (
	"fmt"
	"testing"
	"time"

	"hearsay/thread"
)

// savedAs is the thread that a reader makes of a saved case, as if the desk had seen it some days later.
func savedAs(c Case, days int) thread.Thread {
	t := ThreadOf(c.Reading)
	t.Note, t.NoteBy, t.Status = c.Reading.Note, c.Reading.NoteBy, c.Status
	for i, post := range c.Reading.Posts {
		post.History.LastSeen = post.History.LastSeen.Add(time.Duration(days) * 24 * time.Hour)
		t.Posts[i].History = &post.History
		if post.Review != "" {
			t.Posts[i].Stance, t.Posts[i].Review, t.Posts[i].ReviewedBy = post.Stance, post.Review, post.ReviewedBy
		}
	}
	return t
}

func TestASavedCaseIsNoNewCopyOfItsThread(t *testing.T) {
	online := func(lines ...string) thread.Thread { return onPlatform("abc123", pasted(lines...)) }
	ours, theirs, ctx := open(t, t.TempDir()), open(t, t.TempDir()), t.Context()
	first := ours.set(ours.keep(online("s", "a", "b")), "pb", thread.Query)
	ours.set(first, "pb", "")
	c := ours.keep(online("s", "a!", "c"))
	c = must(ours.SetStance(ctx, c.ID, c.Version, "pa", thread.Deny, "Ana"))
	c = must(ours.SetNote(ctx, c.ID, c.Version, "rang", "Bo"))
	c = must(ours.SetStatus(ctx, c.ID, c.Version, "checking"))
	const whole = "s .a!=deny<a .b~ .c"

	again := ours.send(savedAs(c, 0), guess)
	expect(t, "on its own desk", outline(again.Case)+"; "+again.Change, whole+"; "+NothingNew)
	again = ours.send(savedAs(first, 0), guess)
	expect(t, "as saved before", outline(again.Case)+"; "+again.Change,
		whole+"; 1 correction in the file was left out, since the case has its own; the verdict is still unverified.")

	elsewhere := open(t, t.TempDir()).keep(savedAs(c, 0))
	r := elsewhere.Reading
	expect(t, "on another desk", fmt.Sprintln(outline(elsewhere), r.Posts[1].ReviewedBy, r.Note, r.NoteBy, r.Status),
		whole+" Ana rang Bo checking\n")

	theirs.keep(online("s", "a", "b", "d"))
	later := theirs.send(savedAs(c, 1), guess)
	expect(t, "on a desk that is behind", outline(later.Case), whole+" .d~")
	expect(t, "its news", later.Change,
		"1 new reply; 1 reply was edited; 2 earlier replies are not in this copy, and are "+
			"kept; 1 correction was taken from the file; the file's note was added; the status is now checking; "+
			"the verdict is still unverified.")
}
