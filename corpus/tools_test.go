package corpus

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json"

	"hearsay/internal/format/platform"
	"hearsay/internal/view/census"
	"hearsay/thread"
)

func readTool(t *testing.T, name string) *Corpus {
	return must(Read(t.Context(), filepath.Join("testdata", "tools", name)))
}

func TestCollectingTools(t *testing.T) {
	var expected map[string]struct {
		Threads, Posts                   int
		Parents, Stances, Events, Labels map[string]string
		Skipped                          map[string]int
	}
	must(0, json.Unmarshal([]byte(fixture("tools/expected.json")), &expected, json.MatchCaseInsensitiveNames(true)))
	for name, want := range expected {
		c := readTool(t, name)
		equal(t, name, []int{len(c.Threads), census.Summarise(c).Posts, len(c.Warnings)}, []int{want.Threads, want.Posts, 0})
		for _, got := range c.Threads {
			equal(t, name, []string{got.Event, got.Label}, []string{want.Events[got.ID], want.Labels[got.ID]})
			for _, post := range got.Posts {
				parent := want.Parents[post.ID]
				if strings.HasPrefix(parent, "(") { // a source with no id in the file
					parent = got.Source().ID
				}
				equal(t, name+" "+post.ID, []string{post.Parent, post.Stance}, []string{parent, want.Stances[post.ID]})
			}
		}
		for reason, n := range want.Skipped {
			equal(t, name+" "+reason, c.Skipped[reason]+c.Skipped[reason+" message"], n)
		}
	}
}

func TestToolsOfXGiveOneThread(t *testing.T) {
	for _, name := range []string{"zeeschuimer-x.ndjson", "x-graphql-tweetdetail.json", "snscrape.jsonl"} {
		post := readTool(t, name).Threads[0].Posts[1]
		equal(t, name, []any{post.Author, post.Text, post.Time.Minute(), post.Meta.Likes, post.Meta.URL},
			[]any{"marrowick", "Who reported this?", 31, new(1), "https://x.com/marrowick/status/1900000000000000102"})
	}
	equal(t, "twarc's line break", readTool(t, "twarc-csv.csv").Threads[0].Posts[3].Text, "Untrue.\nI am aboard it now.")
	equal(
		t,
		"extended",
		readTool(t, "x-v1-extended.jsonl").Threads[0].Source().Meta.Links,
		[]string{"https://www.bbc.co.uk/news/mill"},
	)
	equal(t, "statuses", shapes(readTool(t, "x-v1-search.json")), "201")
}

func TestVariantsOfTools(t *testing.T) {
	const (
		legacy = `"legacy":{"id_str":"1","conversation_id_str":"1","full_text":"Fi…"}`
		byA    = `"core":{"user_results":{"result":{"legacy":{"screen_name":"a"}}}}`
		note   = `"note_tweet":{"note_tweet_results":{"result":{"text":"Fire"}}}`
	)
	for name, c := range map[string]struct{ content, want string }{
		"timeline": {`{"data":{"home":{"entries":[
			{"entryId":"tweet-1","tweet_results":{"result":{"__typename":"x",` +
			`"tweet":{` + legacy + "," + byA + "," + note + `}}}},
			{"entryId":"tweet-2","tweet_results":{}}, {"entryId":"tweet-3","tweet_results":{"result":{"tombstone":{}}}},
			{"entryId":"tweet-4","tweet_results":{"result":{"legacy":{"id_str":"4","retweeted_status_result":{}}}}},
			{"entryId":"promoted-tweet-5","tweet_results":{"result":{"legacy":{"id_str":"5","full_text":"Buy"}}}}]}}}`,
			"a:Fire"},
		"adaptive": {`{"globalObjects":{"tweets":{"1":{"full_text":"Fire","user_id_str":"7"}},` +
			`"users":{"7":{"screen_name":"a"}}}}`, "a:Fire"},
		"Zeeschuimer's adaptive": {
			`{"source_platform":"twitter.com","data":{"id":"1","type":"adaptive",` +
				`"user":{"screen_name":"a"},` + legacy + `}}`, "a:Fi…",
		},
		"old archive": {`Grailbird.data.tweets_2014_03 = [{"id_str":"1","text":"Fire","user":{"screen_name":"a"}}]`,
			"a:Fire"},
		"cut archive": {`[{"tweet":{"id_str":"1","full_text":"Fire"}}]`, "Fire"},
		"old snscrape": {`{"id":1,"conversationId":1,"content":"Fire","user":{"username":"a"},"outlinks":[]}
			{"id":2,"conversationId":1,"content":"Who","user":{"username":"b"}}`, "a:Fire -b:Who"},
		"YouTube's three lists": {`{"items":[{"kind":"youtube#comment","id":"U.1","snippet":{"parentId":"U",` +
			`"textDisplay":"I<br>&amp;"}}]}
			{"items":[{"id":"U","snippet":{"videoId":"v","topLevelComment":{"snippet":{"textOriginal":"Who"}}}}]}
			{"items":[{"kind":"youtube#video","id":"v","snippet":{"title":"Fire","channelTitle":"a"}}]}`, "a:Fire -Who --I\n&"},
		"Telegram account": {`{"about":"Data from Telegram.","contacts":{"list":[]},"chats":{"about":"x","list":[
			{"name":"a","type":"public_channel","id":1,"messages":[{"id":1,"text":["Fi",{"type":"bold","text":"re"}]}]},
			{"type":"private_supergroup","id":2,"messages":[{"id":1,"type":"service"},{"id":2,"reply_to_message_id":1,` +
			`"text":"Flood"},
			{"id":3,"reply_to_message_id":2,"from":"b","text":"Who"}]}]}}`, "a:Fire | Flood -b:Who"},
		"Bluesky search": {`{"posts":[{"uri":"at://1","author":{"handle":"a"},"record":{"text":"Fire"}}]}`, "a:Fire"},
	} {
		equal(t, name, outline(parse(c.content)), c.want)
	}
	equal(t, "an archive's folder", outline(Read(t.Context(), folderOf(t, map[string]string{
		"data/tweets.js":          `window.YTD.tweets.part0 = [{"tweet":{"id_str":"1","full_text":"Fire"}}]`,
		"data/account.js":         `window.YTD.account.part0 = [{"account":{"username":"a"}}]`,
		"data/direct-messages.js": `window.YTD.direct_messages.part0 = [{"id":"2","text":"Private"}]`,
	}))), "a:Fire")
}

func TestTelegramKeysInAnyOrder(t *testing.T) {
	const messages = `"messages":[{"id":1,"date_unixtime":"1","text":"Fire"}]`
	want := must(parse(`{"name":"a","type":"public_channel","id":7,` + messages + `}`))
	equal(t, "address", want.Threads[0].Source().Meta.URL, "https://t.me/c/7/1")
	equal(t, "messages first", must(parse(`{`+messages+`,"id":7,"name":"a","type":"public_channel"}`)), want)
}

func TestTelegramPollsAndTypedLinks(t *testing.T) {
	c := must(parse(`{"type":"private_group","messages":[{"id":1,"text":"","poll":{"question":"Fire?"}},
		{"id":2,"reply_to_message_id":1,"text":["See ",{"type":"link","text":"mill.example/a"}]}]}`))
	equal(t, "posts", outline(c, nil), "Fire? -See mill.example/a")
	equal(t, "links", c.Threads[0].Posts[1].Meta.Links, []string{"https://mill.example/a"})
}

func TestLongAndEditedPostsOfAnArchive(t *testing.T) {
	const long = "The harbour master says that the ferry is afloat."
	c := must(upload(Options{}, "tweets.js", `window.YTD.tweets.part0 = [
		{"tweet":{"id_str":"1","full_text":"Fier","edit_info":{"initial":{"editTweetIds":["1","3"]}}}},
		{"tweet":{"id_str":"3","full_text":"Fire","edit_info":{"edit":{"editControlInitial":{"editTweetIds":["1","3"]}}}}},
		{"tweet":{"id_str":"2","in_reply_to_status_id_str":"1","created_at":"Mon Mar 03 09:31:00 +0000 2025",
		"full_text":"@a The harbour master says… https://t.co/x",
		"entities":{"urls":[{"expanded_url":"https://twitter.com/i/web/status/2"}]}}}]`,
		"note-tweet.js", `window.YTD.note_tweet.part0 = [
		{"noteTweet":{"createdAt":"2025-03-03T09:31:01.000Z","core":{"text":"`+long+`",
		"urls":[{"expandedUrl":"https://port.example"}]}}},
		{"noteTweet":{"createdAt":"2025-03-03T09:31:00.000Z","core":{"text":"Another post of the same second"}}}]`))
	equal(t, "posts", outline(c, nil), "Fire -@a "+long)
	equal(t, "links", c.Threads[0].Posts[1].Meta.Links, []string{"https://port.example"})
	equal(t, "skipped", c.Skipped, map[string]int{platform.SkippedVersion: 1})
}

func TestYouTubeLinks(t *testing.T) {
	const watch = "https://www.youtube.com/watch?v="
	posts := must(parse(`{"id":"U","snippet":{"videoId":"v","topLevelComment":{"snippet":{"textDisplay":
		"<a href='` + watch + `v&amp;t=9'>0:09</a> <a href='` + watch + `w&amp;t=1'>old</a>"}}},
		"replies":{"comments":[{"id":"U.1","snippet":{"textOriginal":"a"}}]}}
		{"id":"U.2","snippet":{"parentId":"U","textOriginal":"b"}}`)).Threads[0].Posts
	equal(t, "to another video", posts[1].Meta.Links, []string{watch + "w&t=1"})
	for _, post := range posts[1:] {
		equal(t, "address", post.Meta.URL, watch+"v&lc="+post.ID)
	}
}

func TestASpreadsheetsNumbersAndTotals(t *testing.T) {
	c := must(parse("id,parent_id,body,score\na,,Fire,1.2E+03\nb,a,Who,１２\nTotal,,,1212\n"))
	equal(t, "posts", outline(c, nil), "Fire -Who")
	posts := c.Threads[0].Posts
	equal(t, "likes", []*int{posts[0].Meta.Likes, posts[1].Meta.Likes}, []*int{new(1200), new(12)})
	equal(t, "skipped", c.Skipped, map[string]int{"row of totals": 1})
}

func TestNaN(t *testing.T) {
	for _, name := range []string{"convokit-nan", "convokit-nan-meta"} {
		equal(t, name, shapes(readTool(t, name)), "u1 u2<u1")
	}
	const content = `{"a":[-Infinity,-1,Infinity],"posts":[{"id":1,"parent":NaN,"text":"\\\"NaN\\"}],"b":NaN}`
	equal(
		t,
		"text stays",
		outline(Parse(t.Context(), "in", iotest.OneByteReader(strings.NewReader(content)), 1000)),
		`\"NaN\`,
	)
}

func TestBlueskyFacetsAndHiddenAccounts(t *testing.T) {
	equal(t, "a link cut short", readTool(t, "bluesky-short-link.json"), readTool(t, "bluesky-full-link.json"))
	const answer = `{"thread":{"post":{"uri":"1","replyCount":1,"record":{"text":"é this report","facets":[
		{"index":{"byteStart":3,"byteEnd":14},"features":[{"uri":"https://a.example"}]},{"index":{"byteStart":1,` +
		`"byteEnd":99}}]}},
		"replies":[{"post":{"uri":"2","author":{"labels":[{"val":"!no-unauthenticated"}]},"record":{"text":"Mine"}},
		"replies":[{"post":{"uri":"3","record":{"text":"Who"}}}]}]}}`
	c := must(parse(answer))
	equal(t, "left out", []any{outline(c, nil), len(c.Skipped), c.Threads[0].Missing}, []any{"é this report -Who", 1, 1})
	signedIn := strings.Replace(answer, `"labels"`, `"viewer":{},"labels"`, 1)
	equal(t, "saved by someone signed in", shapes(must(parse(signedIn))), "1 2<1 3<2")
}

func TestMissingReplies(t *testing.T) {
	listing := func(total string) string {
		return `[{"kind":"Listing","data":{"children":[{"kind":"t3","data":{"id":"a","title":"Fire",` +
			`"num_comments":` + total + `}}]}},
			{"kind":"Listing","data":{"children":[{"kind":"more","data":{"count":5,"parent_id":"t3_a","children":["c2",` +
			`"c3"]}}]}}]`
	}
	for content, want := range map[string]int{
		listing("9"): 9, listing("null"): 5, listing("2") + fixture("tools/reddit-morechildren.json"): 1,
		`{"id":"1","conversation_id":"1","text":"x","public_metrics":{"reply_count":4}}`:                              4,
		`{"id":"U","snippet":{"videoId":"v","totalReplyCount":6,"topLevelComment":{"snippet":{"textOriginal":"x"}}}}`: 6,
	} {
		c := must(parse(content))
		equal(t, content, []int{len(c.Threads), c.Threads[0].Missing}, []int{1, want})
	}
	equal(
		t,
		"morechildren",
		readTool(t, "reddit-morechildren.json").Threads[0].Source(),
		thread.Post{ID: "t3_a", StandIn: true},
	)
}
