package desk

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/thread"
)

func TestTheListIsSortedAndSearched(t *testing.T) {
	b, ctx := open(t, t.TempDir()), t.Context()
	calm := b.keep(pasted("The Café on Mill Straße is closed", "pity", "see https://town.example/notice"))
	b.keep(pasted("大坝今天决堤了", "no", "नहीं, बाँध सुरक्षित है"))
	b.keep(pasted("The mill is on fire", "no", "not so"))
	expect(t, "the order", b.found(Query{}), "[3 2 1]")
	calm = b.set(b.set(calm, "2", thread.Deny), "3", thread.Deny)
	calm = must(b.SetNote(ctx, calm.ID, calm.Version, "rang the owner", ""))
	must(b.SetStatus(ctx, calm.ID, calm.Version, "debunked"))
	expect(t, "after corrections", b.found(Query{}), "[3 1 2]")
	expect(t, "by status", b.found(Query{Words: "mill", Status: "debunked"}), "[1]")
	expect(t, "past the end", b.found(Query{Page: 1 << 62}), "[]")
	for typed, want := range map[string]string{
		"MILL": "[3 1]", "mill fire": "[3]", "cafe strasse": "[1]", "clos": "[1]",
		"决堤": "[2]", "堤决": "[]", "बाँध": "[2]",
		"owner": "[1]", "town.example": "[1]", `" OR mill`: "[]", "%": "[]", "NOT": "[3 1]", " ": "[3 1 2]",
	} {
		expect(t, typed, b.found(Query{Words: typed}), want)
	}
}

func TestASearchPutsClaimsFirstAndShowsTheReply(t *testing.T) {
	b := open(t, t.TempDir())
	b.keep(pasted("The ferry isn’t running", "pity"))
	b.keep(pasted("The bridge is closed", "no", "not so, and the “ferry” isn't late"))
	got := ""
	for _, c := range must(b.List(t.Context(), Query{Words: `"ferry" isn't`})).Cases {
		got += fmt.Sprintf("%d:%s;", c.ID, c.Match)
	}
	expect(t, "found", got, "1:;2:not so, and the “ferry” isn't late;")
}

func FuzzSearch(f *testing.F) {
	f.Add(`a" OR gist: (b* NEAR ^c -d`)
	f.Add("\x00\xff\u0301決")
	b := open(f, f.TempDir())
	b.keep(pasted("a claim"))
	f.Fuzz(func(t *testing.T, typed string) {
		if _, err := b.List(t.Context(), Query{Words: typed}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestSeenBefore(t *testing.T) {
	b := open(t, t.TempDir())
	first := b.keep(pasted("BREAKING: the Northtown dam has burst", "see https://www.water.example/dam?utm_source=a"))
	b.keep(pasted("Police confirm a fire in Eastwick"))
	b.keep(pasted("北镇大坝今天决堤了"))
	seen := func(c Case) (all string) {
		for _, s := range must(b.SeenBefore(t.Context(), c)) {
			all += fmt.Sprintf("%d %t %d;", s.Case.ID, s.LikeClaim, s.Links)
		}
		return all
	}
	for _, c := range []struct{ claim, reply, want string }{
		{"No, the dam at Northtown has not burst", "a", "1 true 0;"},
		{"Leave the valley http://water.example/dam/", "a", "1 false 1;"},
		{"Police confirm a flood in Westby", "a", ""},
		{"BREAKING: the mayor has resigned", "https://water.example/other", ""},
		{"听说北镇大坝决堤了", "a", "3 true 0;1 true 0;"}, // case 1 says the same in English
		{"?", "a", ""},
	} {
		expect(t, c.claim, seen(b.keep(pasted(c.claim, c.reply))), c.want)
	}
	expect(t, "the first", seen(first), "")
}

func TestTheQueueOffersTheLeastSure(t *testing.T) {
	b := open(t, t.TempDir())
	c := b.keep(pasted("s", "a long reply", "ab", ">abcd", "[deleted]"))
	b.keep(pasted("t", "abc"))
	queue := func() (all string) {
		for _, doubt := range must(b.Queue(t.Context())) {
			all += doubt.Claim + "/" + doubt.Answers + "/" + doubt.Post.Text + " "
		}
		return all
	}
	expect(t, "at first", queue(), "s//ab t//abc s/ab/abcd s//a long reply ")
	b.set(c, "3", thread.Comment)
	expect(t, "after a review", queue(), "t//abc s/ab/abcd s//a long reply ")
}

func TestOnlyTheUsersStancesAreLabels(t *testing.T) {
	b := open(t, t.TempDir())
	b.set(b.set(b.keep(pasted("s", "no", "not so", "hm")), "2", thread.Deny), "4", thread.Query)
	b.set(b.set(b.keep(pasted("taken back", "no")), "2", thread.Support), "2", "")
	b.keep(pasted("untouched", "no"))
	r := pasted("t", "no")
	r.Restated = "restated"
	b.set(b.keep(r), "2", thread.Support)
	expect(t, "counts", fmt.Sprint(must(b.Labels(t.Context()))), "{3 2 [deny query support]}")

	lines := must(ReadLabels(t.Context(), b.dir))
	got := ""
	for _, read := range must(corpus.Parse(t.Context(), "labels", strings.NewReader(string(lines)), 1<<20)).Threads {
		got += read.ID + "(" + read.Label + ")"
		for _, post := range read.Posts {
			got += " " + post.Text + "=" + post.Stance
		}
		got += "; "
	}
	expect(t, "read back", got, "1() s= no=deny not so= hm=query; 1-case-4() restated= no=support; ")
}

// BenchmarkManyCases fills a desk with 10,000 cases of 20 replies, which takes a while.
func BenchmarkManyCases(b *testing.B) {
	d, random := open(b, b.TempDir()), rand.New(rand.NewPCG(1, 1))
	words := rand.NewZipf(random, 1.1, 1, 20_000)
	var last Case
	for range 100 {
		drafts := make([]Draft, 100)
		for i := range drafts {
			lines := make([]string, 21)
			for j := range lines {
				lines[j] = []string{"no", "hm", "so"}[random.IntN(3)]
				for range 12 {
					lines[j] += fmt.Sprintf(" %cw%c%c", 'a'+words.Uint64()%26, 'a'+words.Uint64()%26, 'a'+words.Uint64()%26)
				}
			}
			drafts[i] = d.draft(pasted(lines...), guess)
		}
		last = must(d.Keep(b.Context(), drafts, Origin{}))[99].Case
	}
	for name, work := range map[string]func(){
		"list":    func() { d.found(Query{}) },
		"last":    func() { d.found(Query{Page: 199}) },
		"search":  func() { d.found(Query{Words: "a"}) },
		"seen":    func() { must(d.SeenBefore(b.Context(), last)) },
		"queue":   func() { must(d.Queue(b.Context())) },
		"correct": func() { last = d.set(last, "2", thread.Deny) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
