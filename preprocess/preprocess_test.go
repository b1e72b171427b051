package preprocess

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func checkAll(t *testing.T, name string, cases map[string]string) {
	t.Helper()
	normalise, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range cases {
		if got := normalise(text); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestLight(t *testing.T) {
	checkAll(t, "light", map[string]string{
		"": "",
		" \t Not\r\n\u00a0TRUE 👩\u200d🔬 :( ":              "Not TRUE 👩\u200d🔬 :(",
		".@user1 @user_2: see https://example.org/a?b=1":  ".@ @: see http",
		"Is it HTTP://example.org/a? Or www.example.org.": "Is it http? Or http.",
		"[proof](https://example.org/Otter_(animal)) ok":  "[proof](http) ok",
		"[http://example.org](http://example.org)":        "[http](http)",
		"look pic.twitter.com/abc https://example.org/@a": "look http http",
		"awww.so sweet, mail user1@example.org @ noon":    "awww.so sweet, mail user1@example.org @ noon",
		"/u/user1 u/user-2 menu/items r/otters":           "@ @ menu/items r/otters",
		"@user1@example.town @user-2.bsky.social @a@b":    "@ @ @",
		"@user1.That is false":                            "@.That is false",
		"a &amp; b &amp;amp; c &amp;gt; &#39;d&#x27;":     "a & b & c > 'd'",
		"&amp;#x200B;\n\n&nbsp;end":                       "end",
		"this&nothing; R&D &copy=1 &semi; &amp;x;":        "this&nothing; R&D &copy=1 ; &x;",
		"bad \xff byte": "bad \uFFFD byte",
	})
}

func TestHandles(t *testing.T) {
	checkAll(t, "handles", map[string]string{".@user1  u/user-2: see http://example.org": ".@user1 u/user-2: see http"})
}

func TestPaper(t *testing.T) {
	checkAll(t, "paper", map[string]string{
		"😀 :-)": "",
		"@User1 NOT true!!! http://example.org/A":   "@ not true ! urlurlurl",
		"Wait...what?Is this #Fake:(":               "wait ... what ? is this #fake",
		"It’s fake, don't! They'll say I'd've":      "it 's fake , do n't ! they 'll say i 'd 've",
		"We're sure I'm right; it's.":               "we 're sure i 'm right ; it 's .",
		"O'Sullivan's ma'am don'ts 'quoted'":        "o'sullivan's ma'am don'ts quoted",
		"U.S. paid $1,200.50 (5%) at 10:30pm":       `u.s. paid $ 1,200.50 ( 5 % ) at 10:30pm`,
		"so-called ~*news*~ | a_b — “Café”… &gt;":   `so-called news a b " café " ...`,
		"ha xD ;P <3 o_O (: ok❤\ufe0f note:Perhaps": "ha ok note : perhaps",
		"ȺȺȺȺ's İt":                                 "ⱥⱥⱥⱥ 's it",
	})
}

func TestUnknownName(t *testing.T) {
	if _, err := Named("heavy"); err == nil || !strings.Contains(err.Error(), "light or paper") {
		t.Errorf("got %v", err)
	}
}

func TestWordsLoseNoLetter(t *testing.T) {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(a|é|do|n't|'s|'ll|'re|'m|'ve|'d|[ '.,!?"$)#1-]){0,30}`).Draw(t, "text")
		if got := Paper(text); letters(got) != letters(text) {
			t.Fatalf("got %q", got)
		}
	})
}

// Quadratic work on any of these would take minutes.
func TestNoLinkOrMentionIsPassedOver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`((?i:https?://|www\.|pic\.twitter\.com/|u/)|abc|[ @.(/]){0,4}`).Draw(t, "text")
		if link.MatchString(text) && !mayLink(text) || mention.MatchString(text) && !mayMention(text) {
			t.Errorf("%q", text)
		}
	})
}

func TestHostileText(t *testing.T) {
	for _, unit := range []string{"!", "(", "a.", "'s", "'d", "@a-", "@a.", "&amp;", "&a", "http://(", "www.]", "u/", "1,",
		":-"} {
		words := Words("fake http://example.org" + strings.Repeat(unit, 10_000) + " " + strings.Repeat(unit, 10_000) + " end")
		if words[0] != "fake" || words[1] != "urlurlurl" || words[len(words)-1] != "end" {
			t.Errorf("%q: the words around it are lost", unit)
		}
	}
}

func FuzzNormalise(f *testing.F) {
	f.Add("@user1 don't! &amp;gt; http://example.org/(a) :( Ⱥ's \xff")
	f.Fuzz(func(t *testing.T, text string) {
		if light := Light(text); !utf8.ValidString(light) || light != strings.Join(strings.Fields(light), " ") {
			t.Fatalf("Light gives %q", light)
		}
		words := Words(text)
		if paper := strings.Join(
			words, " ",
		); !utf8.ValidString(paper) || paper != strings.ToLower(paper) ||
			!slices.Equal(words, strings.Fields(paper)) {
			t.Fatalf("Words gives %q", words)
		}
	})
}
