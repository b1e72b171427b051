package desk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/thread"
)

// openCopy opens a desk of invented cases that an earlier release wrote.
func openCopy(t *testing.T, name string) bench {
	dir := t.TempDir()
	content := must(os.ReadFile(filepath.Join("testdata", name)))
	expect(t, "copying", os.WriteFile(filepath.Join(dir, fileName), content, 0o600), nil)
	return open(t, dir)
}

func TestTheFirstVersionOpensAndMigrates(t *testing.T) {
	b, ctx := openCopy(t, "version-1.sqlite"), t.Context()
	check := func() {
		c := must(b.Case(ctx, 1))
		expect(t, "the case", c.Status+"; "+c.Reading.Note+"; "+outline(c),
			"checking; invented; The bridge is closed .It is open=deny")
		expect(t, "search", b.found(Query{Words: "bridge"}), "[1]")
	}
	check()
	steps := append(slices.Clone(migrations), migration{statements: "ALTER TABLE cases ADD COLUMN later TEXT"})
	if err := b.migrate(ctx, append(slices.Clone(steps), migration{statements: "broken"})); err == nil {
		t.Error("a broken migration passed")
	}
	expect(t, "the step alone, as nothing of it stayed", b.migrate(ctx, steps), nil)
	check()
	expect(t, "a further copy", outline(b.keep(pasted("The bridge is closed", "Why?", "It is open"))),
		"The bridge is closed .It is open=deny .Why?")
	_, err := Open(ctx, b.dir)
	expect(t, "an older program", strings.Contains(fmt.Sprint(err), "a newer Hearsay"), true)
}

// In each case, the user marked the first four replies as agreeing with a debunk, and the fifth as disagreeing.
func TestCorrectionsUnderADebunkKeepTheirMeaning(t *testing.T) {
	b := openCopy(t, "version-1-debunks.sqlite")
	sides := func(c Case) string {
		got := fmt.Sprintf("%t %s", c.Summary().Debunk, c.Reading.Veracity)
		for _, post := range c.Reading.Posts[1:] {
			if post.Review != "" {
				got += " " + post.Stance
			}
		}
		return got
	}
	const ofRumour, ofWords = "true false deny deny deny deny support", "support support support support deny"
	for i, name := range []string{
		"restated as its opposite", "the same, where the model had read the source as a denial",
		"read as a denial by the model", "marked as a denial by the user",
	} {
		expect(t, name, sides(must(b.Case(t.Context(), int64(i+1)))), ofRumour)
	}
	c := must(b.Case(t.Context(), 5))
	expect(t, "taken for a claim", !c.Summary().Debunk && strings.HasSuffix(sides(c), ofWords), true)
	later := b.send(ThreadOf(c.Reading), guess)
	expect(t, "until a model takes it for a debunk", sides(later.Case), ofRumour)
	expect(t, "which is news", strings.Contains(later.Change, "set by hand have changed sides"), true)
	for _, id := range []int64{1, 3} {
		again := b.keep(ThreadOf(must(b.Case(t.Context(), id)).Reading))
		expect(t, "read again", fmt.Sprint(again.ID, sides(again)), fmt.Sprint(id, ofRumour))
	}
	expect(t, "the model's own stances", must(b.Case(t.Context(), 4)).Reading.Posts[6].Stance, thread.Support)
}
