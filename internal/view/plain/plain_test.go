package plain

import (
	"flag"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func active(r rune) bool { return unicode.IsControl(r) || isBidi(r) }

func TestDirection(t *testing.T) {
	for text, want := range map[string]string{
		"@user1 @user2@social.example هذا غير صحيح":                 "rtl",
		"RT @user1: זה לא נכון https://news.example/a-long-address": "rtl",
		"BBC تقول إن السد سليم":                                     "rtl",

		"The sign says שלום and no more": "ltr", "@user1 no": "ltr", "": "ltr",
	} {
		if got := Direction(text); got != want {
			t.Errorf("%q is %s", text, got)
		}
	}
}

func TestIsolatesStayWithinTheirText(t *testing.T) {
	for text, want := range map[string]string{
		"\u2066@a\u2069 b": "\u2066@a\u2069 b", "\u202a@a\u202c": "\u202a@a\u202c", "a\u2069\u202c": "a",
		"\u2067a\nb": "\u2067a\u2069\nb", "\u2067\u202ba\u2069b": "\u2067\u202ba\u202c\u2069b", "\u202eab\u202c": `\u202eab`,
	} {
		if got := Harmless(text); got != want {
			t.Errorf("%+q gives %+q, want %+q", text, got, want)
		}
	}
	if got := Line("\u2066@a\u2069 \u202ab\u202c"); got != "@a b" {
		t.Errorf("a terminal gets %+q", got)
	}
}

func TestWrapLosesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "\n", "長", "e\u0301", "👩‍🚒", "\x1b", "\u2067", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(2, 30).Draw(t, "width")
		lines := Wrap(text, width)
		for _, line := range lines {
			if Cells.StringWidth(line) > width || strings.ContainsFunc(line, active) {
				t.Fatalf("bad line %q", line)
			}
		}
		if got, want := strings.ReplaceAll(strings.Join(lines, ""), " ", ""), strings.ReplaceAll(Line(text), " ",
			""); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAPageLeavesOutWhatSpeaksOfTheCommandLine(t *testing.T) {
	for message, want := range map[string]string{
		"a.csv, line 3: the row is cut short; go on with --skip-bad":    "a.csv, line 3: the row is cut short",
		"it has 9 threads; `pipeline predict` takes larger input":       "it has 9 threads",
		"The text is in b. To change that, give --columns text=c,id=d.": "The text is in b.",
		"it starts at one; to start at another, give it with --claim":   "it starts at one",
		"a re--run": "a re--run",
	} {
		if got := WithoutFlags(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
