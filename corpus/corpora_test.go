package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"hearsay/internal/format"
	"hearsay/internal/format/research"
	"hearsay/internal/testenv"
	"hearsay/internal/view/census"
	"hearsay/thread"
)

func tweetJSON(id, parent string) string {
	return fmt.Sprintf(
		`{"id_str":%q,"in_reply_to_status_id_str":%q,"text":"post %[1]s &amp; more","created_at":"Fri Mar 01 09:00:00 `+
			`+0000 2024",
		"retweet_count":3,"user":{"screen_name":"user1","followers_count":7,"verified":false,"description":null,`+
			`"default_profile_image":true}}`,
		id,
		parent,
	)
}

func rumourEvalFiles() map[string]string {
	const train, test, reddit = "data/twitter-english/storm/10/", "data/twitter-en-test-data/zoo/20/",
		"data/reddit-dev-data/aa/"
	listing := `{"kind":"Listing","data":{"children":[{"kind":"t3","data":{"id":"aa","title":"Is it so?",` +
		`"selftext":"I wonder","edited":1.5e9}}]}}`
	return map[string]string{
		train + "source-tweet/10.json":  tweetJSON("10", ""),
		train + "replies/11.json":       tweetJSON("11", "10"),
		train + "replies/13.json":       tweetJSON("13", "12"),
		train + "replies/14.json":       tweetJSON("14", ""),
		train + "structure.json":        `{"10":{"11":{"12":{"13":[]}}},"14":[]}`,
		train + "context/page":          "[an encyclopedia page]",
		test + "source-tweet/20.json":   tweetJSON("20", "99"),
		test + "replies/21.json":        tweetJSON("21", "20"),
		test + "replies/22.json":        tweetJSON("22", "21"),
		test + "replies/23.json":        tweetJSON("23", ""),
		test + "structure.json":         `{"20":{"21":[],"22":[],"23":[]}}`,
		reddit + "source-tweet/aa.json": listing,
		reddit + "raw.json":             "[" + listing + "]",
		reddit + "replies/b.json": `{"kind":"t1","data":{"id":"b","parent_id":"t3_aa","body":"[deleted]",` +
			`"replies":""}}`,
		reddit + "replies/c.json": `{"kind":"more","data":{"id":"c","parent_id":"t1_b","children":["c"]}}`,
		"data/train-key.json":     `{"subtaskaenglish":{"10":"support","13":"deny"},"subtaskbenglish":{"10":"true"}}`,
		"data/answer.json":        `{"subtaskaenglish":{"11":"query"},"subtaskbenglish":{"aa":["true",0.9]}}`,
		"final-eval-key.json": `{"subtaskaenglish":{"22":"query"},"subtaskbenglish":{"20":"false"},
			"subtaskbdanish":{},"subtaskbrussian":{},"subtaskbdanish":{},"subtaskbrussian":{}}`,
	}
}

// describe gives what a corpus tells about each thread besides its posts.
func describe(c *Corpus) (all []string) {
	for _, t := range c.Threads {
		all = append(all, fmt.Sprintf("%s,%s,%s,%s,%s,%s", t.ID, t.Corpus, t.Platform, t.Split, t.Event, t.Label))
	}
	return all
}

func TestRumourEval(t *testing.T) {
	root := folderOf(t, rumourEvalFiles())
	c := must(Read(t.Context(), root))
	equal(t, "trees", shapes(c), "10 11<10 13<11 14<10 | aa b<aa c<b | 20 21<20 22<21 23<20")
	equal(
		t,
		"threads",
		describe(c),
		[]string{
			"10,rumoureval,twitter,train,storm,true",
			"aa,rumoureval,reddit,dev,,",
			"20,rumoureval,twitter,test,zoo,false",
		},
	)
	equal(t, "stances", census.Summarise(c).Stances, map[string]int{"support": 1, "deny": 1, "query": 1})
	equal(
		t,
		"repairs",
		c.Repairs,
		map[string]int{format.RepairBridged: 2, thread.RepairExtraRoot: 1, thread.RepairSourceParent: 1},
	)
	equal(t, "source", c.Threads[0].Source(), thread.Post{
		ID:     "10",
		Text:   "post 10 & more",
		Time:   time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC),
		Stance: thread.Support,
		Author: "user1",
		Meta: thread.Meta{
			Reposts:        new(3),
			Followers:      new(7),
			Verified:       new(false),
			HasDescription: new(false),
			HasProfileURL:  new(false),
			HasPicture:     new(false),
			URL:            "https://x.com/user1/status/10",
		},
	})
	equal(
		t,
		"Reddit source",
		c.Threads[1].Source(),
		thread.Post{
			ID:   "aa",
			Text: "Is it so?\n\nI wonder",
			Meta: thread.Meta{Kind: "t3", HasSelfText: new(true), Edited: new(true), URL: "https://www.reddit.com/comments/aa/"},
		},
	)
	equal(t, "blank posts", census.Summarise(c).BlankPosts, 2)

	keyFirst := must(Read(t.Context(), filepath.Join(root, "final-eval-key.json"), filepath.Join(root, "data")))
	equal(t, "with the key apart", keyFirst.Threads, c.Threads)
	t.Chdir(filepath.Join(root, "data/twitter-en-test-data/zoo/20"))
	equal(t, "from inside a thread", describe(must(Read(t.Context(), "."))), []string{"20,rumoureval,twitter,test,zoo,"})
}

func TestRumourEval2017(t *testing.T) {
	c := must(Read(t.Context(), folderOf(t, map[string]string{
		"rumoureval-data/storm/1/source-tweet/1.json": tweetJSON("1", ""),
		"traindev/rumoureval-subtaskA-dev.json":       `{"1":"support"}`,
		"traindev/rumoureval-subtaskB-dev.json":       `{"1":"false"}`,
	})))
	equal(t, "thread", describe(c), []string{"1,rumoureval,twitter,dev,storm,false"})
	equal(t, "stance", c.Threads[0].Source().Stance, thread.Support)
}

func TestBadRumourEval(t *testing.T) {
	const post = "data/twitter-english/storm/10/replies/11.json"
	for _, c := range []struct{ name, content, want string }{
		{post, tweetJSON("11", "10")[:50], "line 1: broken JSON"},
		{post, "", "broken JSON"},
		{"data/dev-key.json", `{"subtaskaenglish":{"11":"maybe"}}`, `"maybe" is none of`},
		{"data/dev-key.json", `{"subtaskbenglish":{"10":["true",1]}}`, "not a key"},
		{"other-key.json", `{"subtaskbenglish":{"10":"false"}}`, "in another key"},
	} {
		files := rumourEvalFiles()
		files[c.name] = c.content
		_, err := Read(t.Context(), folderOf(t, files))
		wantError(t, err, c.name, c.want)
	}
	files := rumourEvalFiles()
	files["other-key.json"] = `{"subtaskaenglish":{"77":"deny"}}`
	equal(t, "warnings of a stray key", len(must(Read(t.Context(), folderOf(t, files))).Warnings), 1)

	if _, err := Read(
		t.Context(),
		folderOf(t, map[string]string{"notes.txt": "hello", "a.json": `{"a":1}`}),
	); !errors.Is(
		err,
		ErrNoThreads,
	) {
		t.Error(err)
	}
}

func TestPHEME(t *testing.T) {
	files := map[string]string{
		"storm/rumours/1/source-tweet/1.json":     tweetJSON("1", ""),
		"storm/rumours/1/reactions/1.json":        tweetJSON("1", ""),
		"storm/rumours/1/reactions/9.json":        tweetJSON("9", "8"),
		"storm/non-rumours/2/source-tweet/2.json": tweetJSON("2", ""),
		"veracity.tsv":   "id\tveracity\r\n1\tfalse\r\n",
		"train-key.json": `{"subtaskbenglish":{"1":"true"}}`,
	}
	want := []string{"1,pheme,twitter,,storm,false", "2,pheme,twitter,,storm,non-rumour"}
	for i, c := range [][2]string{
		{`"misinformation":"1","true":0`, "false"}, {`"misinformation":1`, "false"}, {`"misinformation":0,"true":"1"`,
			"true"},
		{`"misinformation":"0","true":0`, "unverified"}, {`"misinformation":1,"true":1`, "rumour"}, {`"true":1`, "rumour"},
	} {
		id := fmt.Sprint(i + 3)
		dir := "zoo-all-rnr-threads/rumours/" + id
		files[dir+"/source-tweets/"+id+".json"], files[dir+"/source-tweets/._"+id+".json"] = tweetJSON(id, ""), "\x00"
		files[dir+"/annotation.json"] = `{"is_rumour":"rumour",` + c[0] + "}"
		want = append(want, id+",pheme,twitter,,zoo,"+c[1])
	}
	c := must(Read(t.Context(), folderOf(t, files)))
	equal(t, "threads", describe(c), want)
	equal(t, "tree", shape(c.Threads[0]), "1 9<1")
	equal(t, "repairs", c.Repairs, map[string]int{thread.RepairDuplicate: 1, thread.RepairOrphan: 1})
}

const tangledTree = `['a', '5', '-9.0']->['a', '5', '-9.0']
['ROOT', 'ROOT', '0.0']->['a', '5', '-9.0']
['a', '5', '-9.0']->['b', '10', '1.5']
['a', '5', '-9.0']->['b', '10', '1.5']
['b', '10', '1.5']->['c', '11', '2.0']
['c', '11', '2.0']->['d', '12', '3.0']
['d', '12', '3.0']->['e', '13', '4.0']
['a', '5', '-9.0']->['e', '13', '4.0']
['f', '14', '-1.0']->['g', '10', '6.0']
['g', '10', '6.0']->['f', '14', '-1.0']
`

func TestTwitter15And16(t *testing.T) {
	root := folderOf(t, map[string]string{
		"acl/twitter15/label.txt":         "non-rumor:10\r\n",
		"acl/twitter15/source_tweets.txt": "10\tthe mill is shut\r\n",
		"acl/twitter15/tree/10.txt":       tangledTree,
		"acl/twitter16/label.txt":         "false:10\n",
		"acl/twitter16/source_tweets.txt": "10\tthe mill is shut\n",
		"acl/twitter16/tree/10.txt":       "['ROOT', 'ROOT', '0.0']->['a', '10', '0.0']\r\n",
		"side/Twitter15_label_All.txt":    "non-rumor\tmill\t10\t1\r\n",
		"side/reply-texts.json":           `{"11":"is it?","12":null,"13":"no","14":"yes"}`,
	})
	c := must(Read(t.Context(), filepath.Join(root, "side"), filepath.Join(root, "acl")))
	equal(t, "threads", describe(c), []string{"10,twitter15,twitter,,mill,non-rumour", "10,twitter16,twitter,,,false"})
	equal(t, "trees", shapes(c), "10 14<10 11<10 13<11 | 10")
	equal(t, "cascade", c.Threads[0].Cascade, []thread.Edge{
		{From: 0, To: 1, Minutes: 0, Reply: true},
		{From: 1, To: 2, Minutes: 6},
		{From: 0, To: 3, Minutes: 1.5},
		{
			From:    3,
			To:      4,
			Minutes: 2,
			Reply:   true,
		},
		{From: 4, To: 5, Minutes: 3, Reply: true},
		{From: 5, To: 6, Minutes: 4, Reply: true},
	})
	equal(t, "time", c.Threads[0].Posts[2].Time, research.CascadeEpoch.Add(2*time.Minute))
	equal(t, "kinds of repair", len(c.Repairs), 6)

	bare := must(Read(t.Context(), filepath.Join(root, "acl")))
	equal(t, "without texts", shapes(bare), "10 | 10")
	equal(t, "its cascade", bare.Threads[0].Cascade, c.Threads[0].Cascade)
	wantError(t, errors.New(bare.Warnings[0]), "4 replies", "reply-texts.json")
}

func TestSample(t *testing.T) {
	c := must(Read(t.Context(), "../sample/threads.jsonl", "../sample/dev-key.json"))
	s := census.Summarise(c)
	equal(t, "size", []int{s.Threads, s.Posts, s.Events, len(s.Repairs), len(s.Warnings)}, []int{24, 192, 4, 0, 0})
	for _, split := range format.Splits {
		equal(t, split+" classes", []int{len(s.Splits[split].Stances), len(s.Splits[split].Labels)}, []int{4, 3})
	}
	equal(t, "one thread", census.Summarise(must(Read(t.Context(), "../sample/thread.json"))).Posts, 30)
}

func TestRealRumourEval(t *testing.T) {
	c := must(Read(t.Context(), testenv.Shared(t, "data/rumoureval2019.tar.bz2")))
	s := census.Summarise(c)
	equal(
		t,
		"size",
		[]int{s.Threads, s.Posts, s.BlankPosts, s.LargestThread, len(s.Depths)},
		[]int{446, 8529, 153, 268, 25},
	)
	equal(t, "train", *s.Splits[thread.Train], census.Counts{
		Threads: 327, Posts: 5217,
		Stances: map[string]int{"support": 925, "deny": 378, "query": 395, "comment": 3519},
		Labels:  map[string]int{"true": 144, "false": 79, "unverified": 104},
	})
	equal(t, "dev and test", []int{s.Splits[thread.Dev].Posts, s.Splits[thread.Test].Posts}, []int{1485, 1827})
}

func TestRealRumourCorpora(t *testing.T) {
	s := census.Summarise(must(Read(t.Context(), testenv.Shared(t, "data/pheme-veracity.tsv"),
		testenv.Shared(t, "data/pheme-rnr-dataset.tar.xz"), testenv.Shared(t, "data/twitter15-16.tar.xz"))))
	equal(
		t,
		"PHEME",
		*s.Corpora[PHEME],
		census.Counts{
			Threads: 5802, Posts: 102440,
			Stances: map[string]int{},
			Labels:  map[string]int{"true": 1008, "false": 393, "unverified": 571, "non-rumour": 3830},
		},
	)
	equal(t, "Twitter15 and 16", []int{s.Corpora[Twitter15].Threads, s.Corpora[Twitter16].Threads}, []int{1490, 818})
}
