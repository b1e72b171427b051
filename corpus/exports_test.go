package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hearsay/internal/format"
	"hearsay/thread"
)

// Every fixture holds the same thread.
func TestEveryFormatGivesTheSameThread(t *testing.T) {
	const plain, at = "1 2<1 3<2", "at://user1/app.bsky.feed.post/"
	link := []string{"https://example.com/mill"}
	xMeta := thread.Meta{
		Likes: new(
			5,
		),
		Reposts:   new(2),
		Followers: new(12),
		Friends:   new(3),
		Listed:    new(0),
		Statuses:  new(40),
		Verified:  new(true),
		HasDescription: new(
			false,
		),
		HasPicture:     new(true),
		AccountCreated: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
		Links:          link,
	}
	redditMeta := thread.Meta{
		Likes:       new(5),
		Kind:        "t3",
		HasSelfText: new(false),
		Archived:    new(false),
		Edited:      new(true),
		Links:       link,
	}
	const onX, onReddit = "https://x.com/user1/status/1", "https://www.reddit.com/comments/1/"
	addresses := map[string]string{
		"x-pages.jsonl": onX, "x-flat.jsonl": onX, "x-v1.jsonl": onX, "reddit-listing.json": onReddit,
		"reddit-dump.jsonl": onReddit, "bluesky.json": "https://bsky.app/profile/user1/post/1",
	}
	for _, format := range []struct {
		files, platform, shape string
		skipped                int
		meta                   thread.Meta
	}{
		{"x-pages.jsonl", format.Twitter, plain, 2, xMeta},
		{"x-flat.jsonl", format.Twitter, plain, 0, xMeta},
		{"x-v1.jsonl", format.Twitter, plain, 0, thread.Meta{Likes: new(5), HasDescription: new(false),
			HasProfileURL: new(false)}},
		{"reddit-listing.json", format.Reddit, "t3_1 t1_2<t3_1 t1_3<t1_2", 1, redditMeta},
		{"reddit-dump.jsonl", format.Reddit, plain, 0, redditMeta},
		{"bluesky.json", format.Bluesky, at + "1 " + at + "2<" + at + "1 " + at + "3<" + at + "2", 2,
			thread.Meta{Likes: new(5), HasPicture: new(false)}},
		{"mastodon-context.json mastodon-status.json", format.Mastodon, plain, 0, thread.Meta{Likes: new(5),
			Followers: new(12), Edited: new(false), Links: link}},
		{"utterances.jsonl conversations.json", format.Reddit, plain, 0, thread.Meta{Likes: new(5)}},
		{"own.jsonl", "", plain, 0, thread.Meta{}},
		{"own.csv", "", plain, 0, thread.Meta{}},
	} {
		t.Run(format.files, func(t *testing.T) {
			t.Chdir("testdata")
			paths := strings.Fields(format.files)
			c := must(Read(t.Context(), paths...))
			equal(t, "tree", shapes(c), format.shape)
			got := c.Threads[0]
			for i, text := range []string{"The mill is on fire & closed", "Is it?", "No >:("} {
				equal(t, "text", got.Posts[i].Text, text)
				equal(t, "time", got.Posts[i].Time, time.Date(2024, 3, 1, 9, i, 0, 0, time.UTC))
			}
			equal(
				t,
				"id, platform and author",
				[]string{got.ID, got.Platform, got.Source().Author},
				[]string{got.Source().ID, format.platform, "user1"},
			)
			format.meta.URL = addresses[format.files]
			equal(t, "meta", got.Source().Meta, format.meta)
			equal(
				t,
				"repairs, skips and warnings",
				[]int{len(c.Repairs), len(c.Skipped), len(c.Warnings)},
				[]int{0, format.skipped, 0},
			)
			slices.Reverse(paths)
			equal(t, "in the other order", must(Read(t.Context(), paths...)), c)
		})
	}
}

func TestMissingPostsInExports(t *testing.T) {
	status := func(id, parent string) string {
		return fmt.Sprintf(`{"id":%q,"in_reply_to_id":%q,"content":"x"}`, id, parent)
	}
	for content, want := range map[string]string{
		fixture("mastodon-context.json"): "1 3<1",
		`{"ancestors":[],"descendants":[` + status("2", "1") + "," + status("4", "3") + "]}":    "(1) 2<1 4<1",
		"[" + status("1", "2") + "," + status("2", "1") + "," + status("5", "") + "]":           "1 2<1 | 5",
		`{"id":"c","link_id":"t3_a","parent_id":"t1_b","body":"x"}`:                             "(a) c<a",
		`{"data":[{"id":"c","link_id":"t3_a","parent_id":"t3_a","body":"x"}]}`:                  "(a) c<a",
		`{"data":[{"id":"3","text":"x","referenced_tweets":[{"type":"replied_to","id":"2"}]}]}`: "(2) 3<2",
		`{"id":"t","posts":[{"id":"b","parent":"a","text":"x"},{"id":"c","parent":"b"}]}`:       "(a) b<a c<b",
		`{"posts":[{"id":"a","text":"x"}]} {"posts":[{"id":"a","text":"y"}]}`:                   "a | a",
	} {
		equal(t, content, shapes(must(parse(content))), want)
	}
}

func TestTextOfAStatus(t *testing.T) {
	text, _ := format.PlainText(`<p>one<br>two</p><p>&lt;b&gt; <span class="invisible">https://</span>example.com</p>`)
	equal(t, "text", text, "one\ntwo\n\n<b> https://example.com")
}

func TestOrderOfLinesDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for id := range rapid.IntRange(1, 12).Draw(t, "posts") {
			lines = append(
				lines,
				fmt.Sprintf(
					`{"id":"c%d","link_id":"t3_%d","parent_id":"t1_c%d","body":"x"}`,
					id,
					id%3,
					rapid.IntRange(0, 14).Draw(t, "parent"),
				),
			)
		}
		read := func(lines []string) []string {
			return slices.Sorted(strings.SplitSeq(shapes(must(parse(strings.Join(lines, "\n")))), " | "))
		}
		if first, second := read(lines), read(rapid.Permutation(lines).Draw(t, "order")); !slices.Equal(first, second) {
			t.Fatalf("%q, but also %q", first, second)
		}
	})
}

func TestStreamJoinsRecordsThatLieFarApart(t *testing.T) {
	var lines strings.Builder
	for i := range format.HeldPosts + 10 {
		fmt.Fprintf(&lines, `{"id":%d,"posts":[{"id":1,"text":"x"}]}`+"\n", i)
	}
	const last = `{"id":0,"posts":[{"id":2,"parent":1,"text":"y"}]}`
	path := filepath.Join(folderOf(t, map[string]string{"in": lines.String() + fixture("reddit-listing.json") + last}),
		"in")
	var streamed []thread.Thread
	c := must(Stream(t.Context(), []string{path},
		func(t thread.Thread) error { streamed = append(streamed, t); return nil }))
	equal(t, "threads kept", len(c.Threads), 0)
	equal(t, "the first thread", shape(streamed[0]), "1 2<1")
	c.Threads = streamed
	equal(t, "against Read", c, must(Read(t.Context(), path)))

	stop := errors.New("stop")
	_, err := Stream(t.Context(), []string{"testdata/own.csv"}, func(thread.Thread) error { return stop })
	equal(t, "the visitor's error", err, stop)
}

func TestStandardInput(t *testing.T) {
	stdin := os.Stdin
	os.Stdin = must(os.Open("testdata/own.csv"))
	defer func() { os.Stdin.Close(); os.Stdin = stdin }()
	equal(t, "tree", shapes(must(Read(t.Context(), "-"))), "1 2<1 3<2")
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector, each read of a 64 MiB record checks the decoder's whole buffer")
	}
	replies := func(n int) string {
		var rows strings.Builder
		rows.WriteString("thread_id,id,parent_id,text\n")
		for i := range n {
			fmt.Fprintf(&rows, "0,%d,0,x\n", i)
		}
		return rows.String()
	}
	equal(t, "a viral post", len(must(parse(replies(5001))).Threads[0].Posts), 5001)
	for name, content := range map[string]string{
		"rows":        replies(format.MaxPosts + 1),
		"posts":       `{"posts":[` + strings.Repeat("{},", format.MaxPosts) + "{}]}",
		"post length": `{"posts":[{"id":1,"text":"` + strings.Repeat("é", format.MaxPostLength+1) + `"}]}`,
		"objects":     `{"posts":[` + strings.Repeat("{},", format.MaxRecordObjects) + "{}]}",
		"record":      `{"posts":"` + strings.Repeat("x", format.MaxRecordSize+1<<20),
		"row":         replies(1) + strings.Repeat(",", format.MaxRowSize+1<<20),
	} {
		if _, err := parse(content); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
	_, err := parse(strings.Repeat(`{"thread":`, 20_000))
	wantError(t, err, "exceeded max depth")
	if _, err := Parse(t.Context(), "in", strings.NewReader(replies(100)), 500); !errors.Is(err, ErrLimit) {
		t.Errorf("upload: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	names := []string{
		"in",
		"e/1/replies/2.json",
		"e/1/structure.json",
		"annotation.json",
		"dev-key.json",
		"conversations.json",
		"tree/10.txt",
		"source_tweets.txt",
	}
	for _, entry := range must(os.ReadDir("testdata")) {
		if !entry.IsDir() {
			f.Add(uint8(0), fixture(entry.Name()))
		}
	}
	for _, path := range must(filepath.Glob("testdata/tools/*.*")) {
		f.Add(uint8(0), string(must(os.ReadFile(path))))
	}
	for i, content := range []string{
		"id\tveracity\n1\ttrue", tweetJSON("2", "1"), `{"1":{"2":[]}}`, `{"misinformation":0,"true":"1"}`,
		`{"subtaskaenglish":{"1":"deny"}}`, fixture("conversations.json"), tangledTree, "10\ttext",
	} {
		f.Add(uint8(i), content)
	}
	f.Add(uint8(0), "true:10\n")
	f.Add(uint8(0), fixture("tools/pheme-rumour-scheme-dataset/annotations/en-scheme-annotations.json"))
	f.Add(uint8(0), `window.YTD.note_tweet.part0 = [{"noteTweet":{"createdAt":"2025-03-03","core":{"text":"a"}}}]`)
	f.Add(uint8(0), workbook(map[string][][]any{"A": {{"id", "text", "label"}, {1, "a", true}}}))
	f.Add(uint8(0), parquetOf(parquetRow{ID: 1, Text: "a", URLs: []string{"https://a.example"}}))
	f.Add(uint8(0), "true\ttopic\t10\t1\n")
	f.Fuzz(func(t *testing.T, name uint8, content string) {
		checkTrees(t, Options{}, names[int(name)%len(names)], content)
	})
}

// Random bytes seldom stay JSON, so this swaps each value of each fixture in turn.
func TestAnyValueInAnyPlace(t *testing.T) {
	value := regexp.MustCompile(`: ("[^"]*"|[\w.]+)`)
	for _, path := range slices.Concat(must(filepath.Glob("testdata/*.json*")),
		must(filepath.Glob("testdata/tools/[rstxy]*.js*"))) {
		content := string(must(os.ReadFile(path)))
		for _, at := range value.FindAllStringSubmatchIndex(content, -1) {
			for _, other := range []string{"null", `""`, `"1"`, "-1e999", "[null]", "{}"} {
				checkTrees(t, Options{}, filepath.Base(path), content[:at[2]]+other+content[at[3]:])
			}
		}
	}
}

// checkTrees allows an error, if it is one plain line.
func checkTrees(t *testing.T, o Options, name, content string) {
	c, err := o.Parse(t.Context(), name, strings.NewReader(content), 1<<20)
	if err != nil {
		if strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("the error is not one plain line: %q", err)
		}
		return
	}
	for _, got := range c.Threads {
		repairs := map[string]int{}
		equal(t, "posts after a further repair", thread.Repair(got.Source().ID, got.Posts, repairs), got.Posts)
		if len(repairs) > 0 || got.ID == "" || got.Source().ID == "" {
			t.Errorf("thread %q needs %v in %s", got.ID, repairs, content)
		}
	}
}
