package corpus

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"hearsay/internal/view/census"
	"hearsay/thread"
)

// firstWords writes each post as its depth in dashes and its first word, and sorts the threads.
func firstWords(c *Corpus, err error) string {
	if err != nil {
		return err.Error()
	}
	var threads []string
	for _, t := range c.Threads {
		var posts []string
		for i, depth := range t.Depths() {
			word := strings.Fields(t.Posts[i].Text + " ?")[0]
			posts = append(posts, strings.Repeat("-", depth)+strings.Trim(word, ","))
		}
		threads = append(threads, strings.Join(posts, " "))
	}
	return strings.Join(slices.Sorted(slices.Values(threads)), " | ")
}

func TestOneConversationInEveryShape(t *testing.T) {
	var expected map[string]string
	must(0, json.Unmarshal([]byte(fixture("shapes/expected.json")), &expected))
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		want, anonymous := strings.CutPrefix(expected[name], "anonymous ")
		c, err := Read(t.Context(), filepath.Join("testdata", "shapes", name))
		if equal(t, name, firstWords(c, err), want); err != nil {
			continue
		}
		// One person asks, and later thanks another.
		authors := map[string]string{}
		for _, got := range c.Threads {
			if name == "twint.csv" { // it lists the people whom a reply addresses, and not its parent
				equal(t, name+": warnings", len(got.LeftOut.Warnings), 1)
				got.LeftOut.Warnings = nil
			}
			equal(t, name+": left out", got.LeftOut, thread.LeftOut{})
			for _, post := range got.Posts {
				authors[strings.Fields(post.Text + " ?")[0]] = post.Author
			}
		}
		if asks := authors["Who"]; !anonymous && (asks == "" || asks != authors["Thanks"] || asks == authors["Nobody"]) {
			t.Errorf("%s: the authors are %v", name, authors)
		}
	}
}

func readCase(t *testing.T, name string) *Corpus {
	return must(Options{Text: true}.Read(t.Context(), filepath.Join("testdata", "cases", name)))
}

func TestCases(t *testing.T) {
	var expected map[string]struct {
		Threads, Posts int
		Parents        map[string]string
	}
	must(0, json.Unmarshal([]byte(fixture("cases/expected.json")), &expected, json.MatchCaseInsensitiveNames(true)))
	for name, want := range expected {
		c := readCase(t, name)
		equal(t, name+": threads", len(c.Threads), want.Threads)
		if want.Posts > 0 {
			equal(t, name+": posts", census.Summarise(c).Posts, want.Posts)
		}
		found := map[string]string{}
		for _, got := range c.Threads {
			for _, post := range got.Posts {
				if _, named := want.Parents[post.ID]; named {
					found[post.ID] = post.Parent
				}
			}
		}
		equal(t, name+": parents", found, want.Parents)
	}
	for name, like := range map[string]string{
		"xv2.parquet": "xv2.csv", "nested.parquet": "nested.json", "joined.jsonl": "joined.csv", "praw.jsonl": "praw.csv",
		"accounts.xlsx": "accounts.csv",
	} {
		equal(t, name, readCase(t, name).Threads, readCase(t, like).Threads)
	}
	for name, id := range map[string]string{
		"dec-big.parquet": "1830000000000000123", "dec-small.parquet": "65", "u64.parquet": "9223372036854775809",
		"uuid.parquet": "e3e70682-c209-4cac-629f-6fbed82c07cd", "ids10.xlsx": "1830028545839042568",
	} {
		c := readCase(t, name)
		equal(t, name, []any{len(c.Threads), c.Threads[0].ID, len(c.Repairs)}, []any{1, id, 0})
	}
	for name, want := range map[string]string{
		"booltext.xlsx":       "The mill is on fire. -false -true",
		"tg-rich.json":        "User 1:Mill on fire\nThe old mill is burning tonight. -User 2:Not true, it is only steam.",
		"tg-unsupported.json": "? -User 2:Only steam.",
		"x-article.json": "u001:The mill is on fire\n\nThe old mill has been burning since noon. -u002:Not " +
			"true, it is steam.",
		"yt-plain.json":  "? -@a:price<cost so this is not true",
		"bsky-feed.json": "aaa.example.org:The mill is on fire. -bbb.example.org:Not true, it is steam.",
		"excel-windows-1252.csv": "Zoé Varnier:The café by the reservoir has burnt down. " +
			"-Jörn Halvik:That isn’t true – I’m sitting in it. --Ada Quillon:Can you send a photo?",
	} {
		equal(t, name, outline(readCase(t, name), nil), want)
	}
	equal(t, "one author", readCase(t, "exportcomments-one-author.xlsx").Threads[0].Posts[5].Author, "Bram Tessaly")
	equal(t, "quotes", readCase(t, "redditextractor.csv").Threads[0].Posts[2].Text, "There isn’t one. It’s not true.")
}

func TestTablesThatMislead(t *testing.T) {
	for why, c := range map[string]struct{ table, want string }{
		"a header that repeats": {
			"video_id,comment\nv1,Who\n\ufeffvideo_id,comment\nv1,No\nvideo_id,comment\nv2,Me", "? -Who -No | ? -Me",
		},
		"a row that is there twice": {
			"commentId,id,text\n101,Y29t1,Who\n102,Y29t2,No\n103,Y29t3,Me\n101,Y29t1,Who", "? -Who -No -Me",
		},
		"a parent that is the end of an id": {
			"id,thread_id,reply_to,body\nchat-1,chat-1,,Fire\nchat-4,chat-1,1,Who\nchat-5,chat-1,4,Me", "Fire -Who --Me",
		},
		"replies in a column of their own": {
			"Name,Comment,Reply Author,Reply\na,Who,,\n,,b,Me\nc,No,,", "? -a:Who --b:Me -c:No",
		},
		"a subject on every message": {
			"Message-ID,In-Reply-To,Subject,Body\n<a1>,,Mill,Fire\n<a2>,<a1>,Re: Mill,Who", "Mill\n\nFire -Who",
		},
		"an avatar": {
			"cid,text,photo\nc1,Who,https://example.com/1\nc2,No,https://example.com/2", "? -Who -No",
		},
		"not all have a handle": {
			"comment,unique_id,nickname\nWho,ada1,Ada\nNo,,Bo\nMe,cy2,Cy", "? -ada1:Who -Bo:No -cy2:Me",
		},
		"columns of two joined tables": {
			"title,author.x,author.y,comment\nFire,a,b,Who\nFire,a,c,No", "Fire -b:Who -c:No",
		},
		"floats that are still exact": {
			"id,parent_id,text\n1049203362552099.0,,Fire\n1049203362552100.0,1049203362552099.0,Who", "Fire -Who",
		},
		"a quotation cut short, newest first": {
			"body,quote\nMe,Who says so?\nWho says so?,The mill is on fire by the…\nThe mill is on fire by the river.,",
			"The mill is on fire by the river. -Who says so? --Me",
		},
		"a quotation of words that recur": {
			"body,quote\nFire,\nWho,Fire\nFlood,\nWho,Flood\nMe,Who", "Fire -Who | Flood -Who --Me",
		},
		"a chat whose bytes are written as characters": {
			`{"participants":[{"name":"a"}],"title":"Street","messages":[{"content":"It isn\u00e2\u0080\u0099t",
			  "timestamp_ms":1730019734000},{"content":"Fire","timestamp_ms":1730019667000}]}`, "Fire -It isn’t",
		},
		"a comment with the id of another post": {
			`[{"post_id":10000001,"text":"Fire","comments":[{"comment_id":10000002,"comment":"Who"}]},
			  {"post_id":10000002,"text":"Flood","comments":[]}]`, "Fire -Who | Flood",
		},
		"a count beside the replies": {
			`[{"id":9,"message":"Fire","replies":{"pts":8}},{"id":8,"message":"Flood"},{"id":10,"message":"Who","reply_to":9}]`,
			"Fire -Who | Flood",
		},
		"no parent is in the file": {
			`[{"id":9,"message":"Who","reply_to":{"_":"Header","reply_to_msg_id":1}},
			  {"id":8,"message":"No","reply_to":{"_":"Header","reply_to_msg_id":2}}]`, "? -Who | ? -No",
		},
		"a reply both in its parent and beside it": {
			`[{"cid":"c1","text":"Who","replies":[{"cid":"c2","text":"Me"}]},{"cid":"c2","text":"Me"},{"cid":"c3","text":"No"}]`,
			"? -Who --Me -No",
		},
		"a scraper's error among posts": {
			`[{"post_id":"p1","text":"Fire","comments":[{"comment_id":"c1","comment":"Who"}]},{"error":"no_items"}]`,
			"Fire -Who",
		},
		"a scraper's error among comments": {
			`[{"postUrl":"https://example.com/1","id":"c1","text":"Who","replies":[{"id":"c2","text":"Me"}]},
			  {"postUrl":"https://example.com/2","id":"c3","text":"No"},{"error":"no_items"}]`, "? -Who --Me | ? -No",
		},
	} {
		equal(t, why, outline(parse(c.table)), c.want)
	}
	numbered := ",#,comment\n"
	for row := range 30 {
		numbered += fmt.Sprintf("%d,%d,Who\n", row, row+1)
	}
	equal(t, "pandas' index is no parent", outline(parse(numbered)), "?"+strings.Repeat(" -Who", 30))
}

func TestParentsThatCannotBeFoundAreToldOf(t *testing.T) {
	for table, want := range map[string]string{
		"body,quote\nFire,\nWho,Fire\nMe,Something older":     "In 1 of the 2 rows that quote a post",
		"text,replying to\nFire,\nWho,the first one of all\n": `the column "replying to" names no row`,
	} {
		if warnings := must(parse(table)).Threads[0].LeftOut.Warnings; len(warnings) != 1 ||
			!strings.Contains(warnings[0], want) {
			t.Errorf("%q: got %q, want %q", table, warnings, want)
		}
	}
}

func TestNoReaderDropsRepliesThatAToolNested(t *testing.T) {
	for _, record := range []string{
		`{"id":1,"content":"Fire","account":{},"replies":[{"id":2,"content":"Who","account":{}}]}`,
		`{"id_str":"1","text":"Fire","user":{},"replies":[{"id_str":"2","text":"Who","user":{}}]}`,
		`{"id":"a1","title":"Fire","subreddit":"town","top_comments":[{"id":"b2","body":"Who"}]}`,
		`{"data":[{"id":"1","text":"Fire","answers":[{"id":"2","text":"Who"}]}]}`,
		`{"posts":[{"id":1,"text":"Fire","comments":[{"id":3,"text":"Who"}]}]}`,
	} {
		equal(t, record, outline(parse(record)), "Fire -Who")
	}
	const linked = `{"posts":[{"id":1,"text":"Fire"},{"id":2,"text":"Who","reply_to":1},
		{"id":3,"text":"Me","reply_to":2}]}`
	equal(t, "a parent under another key", outline(parse(linked)), "Fire -Who --Me")
}
