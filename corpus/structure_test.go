package corpus

import (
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
		"x-article.json":      "u001:The mill is on fire\n\nThe old mill has been burning since noon. -u002:Not true, it is steam.",
		"yt-plain.json":       "? -@a:price<cost so this is not true",
		"bsky-feed.json":      "aaa.example.org:The mill is on fire. -bbb.example.org:Not true, it is steam.",
		"excel-windows-1252.csv": "Zoé Varnier:The café by the reservoir has burnt down. " +
			"-Jörn Halvik:That isn’t true – I’m sitting in it. --Ada Quillon:Can you send a photo?",
	} {
		equal(t, name, outline(readCase(t, name), nil), want)
	}
	equal(t, "one author", readCase(t, "exportcomments-one-author.xlsx").Threads[0].Posts[5].Author, "Bram Tessaly")
	equal(t, "quotes", readCase(t, "redditextractor.csv").Threads[0].Posts[2].Text, "There isn’t one. It’s not true.")
}
