package corpus

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hearsay/internal/format"
	"hearsay/internal/testenv"
	"hearsay/thread"
)

func TestXUnderItsNewNames(t *testing.T) {
	renamed := strings.NewReplacer(
		"referenced_tweets",
		"referenced_posts",
		"note_tweet",
		"note_post",
		`"tweets"`,
		`"posts"`,
		"tweet_count\": 40",
		"post_count\": 40",
		"retweet_count",
		"repost_count",
	)
	for _, name := range []string{"x-pages.jsonl", "x-flat.jsonl"} {
		equal(t, name, must(parse(renamed.Replace(fixture(name)))), must(parse(fixture(name))))
	}
}

func TestXLongAndRetweetedPosts(t *testing.T) {
	c := must(
		parse(
			`{"id":"9","author_id":"7","text":"RT","referenced_tweets":[{"type":"retweeted","id":"1","username":"user1",` +
				`"text":"The…",
		"entities":{"urls":[{"url":"a"},{"url":"photo"}]},"note_tweet":{"text":"The mill",` +
				`"entities":{"urls":[{"url":"a"},{"url":"b"}]}}}]}
		{"id":"2","conversation_id":"1","text":"No","referenced_tweets":[{"type":"replied_to","id":"1"}]}`,
		),
	)
	source := c.Threads[0].Source()
	equal(
		t,
		"tree, text and author",
		[]string{shapes(c), source.Text, source.Author},
		[]string{"1 2<1", "The mill", "user1"},
	)
	equal(t, "links", source.Meta.Links, []string{"a", "b", "photo"})
}

func TestXEditsAreOnePost(t *testing.T) {
	const (
		before  = `{"id":"9","conversation_id":"9","text":"Fier","edit_history_tweet_ids":["9"]}`
		after   = `{"id":"11","conversation_id":"11","text":"Fire","edit_history_post_ids":["9","11"]}`
		replies = `{"id":"10","conversation_id":"9","text":"x","referenced_tweets":[{"type":"replied_to","id":"9"}]}
			{"id":"12","conversation_id":"11","text":"x","referenced_tweets":[{"type":"replied_to","id":"11"}]}`
	)
	for _, content := range []string{before + replies + after, after + replies + before, replies + after} {
		c := must(parse(content))
		equal(t, "tree and text", []string{shapes(c), c.Threads[0].Source().Text}, []string{"11 10<11 12<11", "Fire"})
		equal(t, "repairs", len(c.Repairs), 0)
	}
}

func TestRedditArchives(t *testing.T) {
	c := must(parse(`{"data":[{"id":"a","title":"Fire","selftext":"[ Removed by Reddit for a [reason](/help). ]"}]}
		{"data":[{"kind":"t1","data":{"id":"10","link_id":"t3_a","parent_id":null,"body":"[ Removed by moderator ]"}}]}
		{"id":"c","link_id":"t3_a","parent_id":36,"body":"Removed by Reddit?","edited":false,"_meta":{"is_edited":true}}`))
	equal(t, "tree", shapes(c), "a 10<a c<10")
	posts := c.Threads[0].Posts
	equal(
		t,
		"texts",
		[]string{posts[0].Text, posts[1].Text, posts[2].Text},
		[]string{"Fire", "[removed]", "Removed by Reddit?"},
	)
	equal(t, "edited", posts[2].Meta.Edited, new(true))
}

func TestBlueskyLinksAndNames(t *testing.T) {
	for record, want := range map[string][]string{
		`"embed":{"external":{"uri":"a"}},"facets":[{"features":[{"uri":"a"},{"tag":"fire"}]}]`: {"a"},
		`"embed":{"record":{"record":{"uri":"at://q"}},"media":{"external":{"uri":"b"}}}`:       {"b"},
		`"entities":[{"type":"mention","value":"did:plc:2"},{"type":"link","value":"c"}]`:       {"c"},
	} {
		source := must(parse(`{"thread":{"post":{"uri":"at://1","like_count":3,"author":{"did":"did:plc:1",` +
			`"handle":"handle.invalid"},
			"record":{"text":"x","created_at":"2024-03-01T10:00:00.123456+01:00",` + record + `}}}}`)).Threads[0].Source()
		equal(t, "post", source, thread.Post{
			ID: "at://1", Text: "x", Author: "did:plc:1", Time: time.Date(2024, 3, 1, 9, 0, 0, 123456000, time.UTC),
			Meta: thread.Meta{Likes: new(3), HasPicture: new(false), Links: want},
		})
	}
}

func TestMastodonQuotedAndDeleted(t *testing.T) {
	for _, content := range []string{
		`<p class="quote-inline">RE: <a href="q"><span>q</span></a></p><p>Untrue</p>`,
		`<p>Untrue<span class="quote-inline"><br>RE: <a href="q"><span>https://</span>q</a></span></p>`,
	} {
		text, links := format.PlainText(content)
		equal(t, content, append(links, text), []string{"q", "Untrue"})
	}
	c := must(parse(`{"id":"1","in_reply_to_id":null,"spoiler_text":"","text":"a <b> c","account":{"acct":"user1"}}`))
	equal(t, "a deleted status", c.Threads[0].Source().Text, "a <b> c")
}

func TestConvoKitStraysAndTitles(t *testing.T) {
	c := must(Read(t.Context(), folderOf(t, map[string]string{
		"a/conversations.json": `{"0":{"meta":{"title":"Mill"}}}`,
		"a/utterances.jsonl": `{"id":"3","conversation_id":null,"reply-to":"2"} {"id":"2","conversation_id":null,` +
			`"reply-to":"1"}
			{"id":"1","conversation_id":"0","reply-to":null,"text":"Fire"}`,
		"b/utterances.jsonl": `{"id":"1","conversation_id":"0","reply-to":null,"text":"Flood"}`,
	})))
	equal(t, "trees", shapes(c), "1 2<1 3<2 | 1")
	equal(t, "texts", []string{c.Threads[0].Source().Text, c.Threads[1].Source().Text}, []string{"Mill\n\nFire", "Flood"})
}

func TestSideTablesAsPeopleSaveThem(t *testing.T) {
	read := func(name, content string) (*Corpus, error) {
		return Read(t.Context(), folderOf(t, map[string]string{
			"e/rumours/1/source-tweet/1.json": tweetJSON("1", ""), "twitter15/source_tweets.txt": "1\tx\r2\ty\r", name: content,
		}))
	}
	for _, table := range []string{"id\tveracity\r1\tfalse\r", "Labels\n\nVeracity;ID\nFALSE;'1\n",
		",id,veracity\n0,1.0,false\n"} {
		equal(t, table, must(read("v.tsv", table)).Threads[0].Label, thread.False)
	}
	for _, table := range []string{"true\tzoo\t1\rtrue\tmill\t2\r", "Topics\n\"true\";\" mill\";\"2\"\n"} {
		equal(t, table, must(read("Twitter15_label_All.csv", table)).Threads[2].Event, "mill")
	}
	equal(t, "labels", must(read("twitter15/label.txt", "true:1\rfalse:2\r")).Threads[2].Label, thread.False)
	for table, want := range map[string]string{
		"id,veracity\n5.5E+17,true": "rounded", "id,veracity\n1,true\n1,false": "both true and false",
		"true\tzoo\t1\ntrue\tzoo\t2,000": "only digits",
	} {
		_, err := read("table.txt", table)
		wantError(t, err, want)
	}
}

// A thread is written as its posts' depths, with the number that have text.
func TestRealExports(t *testing.T) {
	for name, want := range map[string]string{
		"bluesky-no-replies.json": "bluesky [0] 0",
		"mastodon-context.json":   "mastodon [0 1 2] 3",
		"reddit-comments.ndjson":  "reddit [0 1 1 1 2 3 4 5 1 1 1 2 2 1] 13",
		"reddit-listing.json":     "reddit [0 1 2 3 4 3 3 4 3 4] 9",
		"x-v2-flattened.jsonl":    "twitter [0 1 1] 3, twitter [0 1 2 3] 3",
		"x-v2-page.jsonl":         "twitter [0 1] 2",
	} {
		var got []string
		for _, read := range must(Read(t.Context(), testenv.Shared(t, "data/formats/"+name))).Threads {
			withText := 0
			for _, post := range read.Posts {
				if !post.Blank() {
					withText++
				}
				if !post.StandIn && (post.Author == "" || post.Time.Year() < 2013) {
					t.Errorf("%s: post %s lacks its author or its time", name, post.ID)
				}
			}
			got = append(got, fmt.Sprint(read.Platform, " ", read.Depths(), withText))
		}
		equal(t, name, strings.Join(got, ", "), want)
	}
}
