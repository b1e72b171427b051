package corpus

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"hearsay/internal/format"
	"hearsay/internal/testenv"
	"hearsay/internal/view/census"
	"hearsay/thread"
)

func TestUsualColumns(t *testing.T) {
	const tree, list = "a:Fire -b:Who --c:Me", "? -b:Who -c:Me"
	for name, c := range map[string]struct{ content, want string }{
		"API 1.1": {"id_str,in_reply_to_status_id,full_text,screen_name\n1,,Fire,a\n2,1,Who,b\n3,2,Me,c\n4,,RT @a: " +
			"Fire,d", tree},
		"forum": {"Comment ID;Reply To;Comment;Username\n1;0;Fire;a\n2;1;Who;b\n3;2;Me;c", tree},
		"conversation": {
			"conversationId,id,inReplyToTweetId,content,user\n1,1,,Fire,\"{'username': 'a'}\"\n" +
				"1,2,1,Who,{'username': 'b'}\n1,3,2,Me,{'username': 'c'}", tree,
		},
		"posts among comments": {
			"id,link_id,parent_id,title,body,author\np,,,Fire,,a\nx,t3_p,t3_p,,Who,b\ny,t3_p,t1_x,,Me,c", tree,
		},
		"kinds":          {"thread,type,text,author\n7,post,Fire,a\n7,comment,Who,b", "a:Fire -b:Who"},
		"post_id":        {"post_id,parent_id,message,user\n1,,Fire,a\n2,1,Who,b\n3,2,Me,c", tree},
		"list":           {"author,comment,likes\nb,Who,1\nc,Me,2", list},
		"prefixed":       {"comment_id,comment_parent_id,comment_body\nx,t3_p,Who\ny,t1_x,Me", "? -Who --Me"},
		"joined":         {"id,title,comment_id,body,parent_id\np,Fire,x,Who,t3_p\np,Fire,y,Me,t1_x", "Fire -Who --Me"},
		"permalinks":     {"id,body,permalink\nx,Who,/r/s/comments/p/_/x/\ny,Me,/r/s/comments/q/_/y/", "? -Who | ? -Me"},
		"no author":      {"id,name,parent_id,author,body\nx,t1_x,t3_p,,Who\ny,t1_y,t1_x,c,Me", "? -Who --c:Me"},
		"one at the top": {"video_id,comment_id,parent_id,text\nv,1,,Who\nv,2,1,Me", "? -Who --Me"},
		"YouTube's HTML": {"id,text\nUgxInventedInventedA,It&#39;s<br>so", "? -It's\nso"},
		"one column":     {"comment\nWho, me?\n\"Yes\" you", "? -Who, me? -\"Yes\" you"},
		"top level":      {"video_id,comment_id,parent_id,text,author\nv,1,,Who,b\nv,2,,Me,c", list},
		"titled":         {"video_title,comment,author\nFire,Who,b\nFire,Me,c", "Fire -b:Who -c:Me"},
		"wide": {"post_id,post_title,selftext,comment_id,comment_body\np,Fire,now,x,Who\np,Fire,now,y,Me",
			"Fire\n\nnow -Who -Me"},
		"pairs":        {"source_text,reply_text\nFire,Who\nFlood,No\nFire,Me", "Fire -Who -Me | Flood -No"},
		"pairs by id":  {"thread_id,id,source_text,reply_text\n1,1,Fire,Who\n1,2,Fire,Me", "Fire -Who -Me"},
		"claims":       {"claim,reply\nA fire broke out,Who", "A fire broke out -Who"},
		"count beside": {"text,comment\nWho,3", "? -Who"},
		"downloader": {"\ufeffcid;text;time;author;votes;reply\nU;Who;1 day ago;b;1.2K;False\nU.1;Me;now;c;0;True",
			"? -b:Who --c:Me"},
		"data tools": {"id\ttext\tauthorName\tauthorChannelId\tisReplyTo\nU\t\"Who\" now\tb\tx\t\nV\tMe\tc\ty\tU",
			"? -b:\"Who\" now --c:Me"},
		"floats": {
			"id,in_reply_to_status_id,text,user\n1900000000000000101,,Fire,a\n1900000000000070102,1.9000000000000000e+18," +
				"Who,b", "a:Fire -b:Who",
		},
		"old twarc": {
			"id,conversation_id,text,referenced_tweets,__twarc.url\n1,1,Fire\\nnow,,u\n" +
				`2,1,Who,"[{""type"": ""replied_to"", ""id"": ""1""}]",u` + "\n" +
				`3,3,Fire,"[{""type"": ""retweeted"", ""id"": ""1""}]",u`, "Fire\nnow -Who",
		},
		"records": {
			`{"id":1,"conversation_id":1,"text":"Fire","user":{"username":"a"}} {"id":2,"conversation_id":1,"parent_id":1,` +
				`"text":"Who","user":{"username":"b"}} {"id":3,"conversation_id":1,"parent_id":2,"text":"Me","user":"c"}`, tree,
		},
		"records of a database": {`[{"id":10,"parent_id":null,"body":"Fire"},{"id":11,"parent_id":10,"body":"Who"}]`,
			"Fire -Who"},
		"by columns":      {`{"author":{"0":"b","1":"c"},"comment":{"0":"Who","1":"Me"}}`, list},
		"wrapped records": {`{"comments":[{"comment":"Who","author":"b"},{"comment":"Me","author":"c"}]}`, list},
		"nested records": {
			`{"title":"Fire","author":"a","comments":[{"body":"Who","author":"b","replies":[{"body":"Me",` +
				`"author":"c"}]}]}`, tree,
		},
		"a video with its comments": {
			`{"id":"v","title":"Fire","author":"a","comments":[{"id":"x","parent":"root","text":"Who","author":"b"},` +
				`{"id":"y","parent":"x","text":"Me","author":"c"}]}`, tree,
		},
		"snscrape on Reddit": {
			`{"id":"t3_p","title":"Fire","selftext":null,"author":"a","subreddit":"s","date":"2024-03-01"}
			{"id":"t1_x","parentId":"t3_p","body":"Who","author":"b","subreddit":"s",` +
				`"url":"https://old.reddit.com/r/s/comments/p/_/x/"}`,
			"a:Fire -b:Who",
		},
	} {
		equal(t, name, outline(upload(Options{}, "in.csv", c.content)), c.want)
	}
}

func TestPostsAndCommentsInTwoFiles(t *testing.T) {
	for _, c := range [][2]string{
		{"id,title\np,Fire\nq,Flood", "comment_id,post_id,parent_id,comment\nx,p,,Who\ny,p,x,Me"},
		{"post_id,text\n1,Fire\n2,Flood", "id,post_id,parent_id,body\n1,1,,Who\n2,1,1,Me"},
		{"id,text\np,Fire\nq,Flood", "id,parent_id,body\nx,t3_p,Who\ny,t1_x,Me"},
		{`{"id":"p","title":"Fire","selftext":""}{"id":"q","title":"Flood","selftext":""}`,
			"id,link_id,parent_id,body\nx,t3_p,t3_p,Who\ny,t3_p,t1_x,Me"},
	} {
		for _, files := range [][]string{{"posts.csv", c[0], "comments.csv", c[1]}, {"comments.csv", c[1],
			"posts.csv", c[0]}} {
			equal(t, files[1], outline(upload(Options{}, files...)), "Fire -Who --Me | Flood")
		}
	}
}

func TestColumnsOption(t *testing.T) {
	const table = "Export vom Montag\nNr;Kommentar;Antwort auf\n1;Fire;\n2;Who;1\n"
	read := func(flag, content string) (*Corpus, error) {
		return upload(Options{Columns: must(ParseColumns(flag))}, "in.csv", content)
	}
	c, err := read("text=Kommentar, id=nr,parent_id=Antwort auf", table)
	equal(t, "thread", outline(c, err), "Fire -Who")
	equal(t, "note", c.Notes, []string{`in.csv: read with --columns "text=Kommentar,id=Nr,parent=Antwort auf"`})
	equal(t, "records", outline(read("text=Kommentar", `{"Kommentar":"Who"}`)), "? -Who")
	equal(t, "a choice", outline(read("text=comment", "body,comment\nx,Who")), "? -Who")
	equal(t, "a column set aside", outline(read("stance=", "body,stance\nWho,maybe")), "? -Who")
	equal(t, "our own names win", outline(read("", "thread_id,id,parent_id,text,comment\nt,1,,Fire,x")), "Fire")
	for _, c := range [][3]string{
		{"", "Nr;Satz;Antwort auf\n1;Fire;\n2;Who;1", `"Nr", "Satz", "Antwort auf"; say which holds the "text"`},
		{"", `{"Satz":"x","wer":{"name":"a"}}`, `its keys are "Satz", "wer.name"`},
		{"", "id,Satz,stance\n1,x,deny", `"Satz"`},
		{"", "body,comment\nWho,Me", `both the columns "body" and "comment" could be the text; choose one, with ` +
			`--columns text=body or --columns text=comment`},
		{"text=Kommentar,parent=Bezug", table, `--columns names "Bezug", but its columns are "Nr"`},
	} {
		_, err := read(c[0], c[1])
		wantError(t, err, c[2])
	}
	for flag, want := range map[string]string{"text": "FIELD=NAME", "txt=a": `"txt" is none of text, id`,
		"id=a,id=b": "twice"} {
		_, err := ParseColumns(flag)
		wantError(t, err, want)
	}
}

func TestWhatARowTellsOfItsPost(t *testing.T) {
	c := must(upload(Options{}, "in.csv", "id,title,score,num_comments,permalink,url,subreddit,date\n"+
		`p,Fire &amp; smoke,"1,204",7,/r/s/comments/p/fire/,https://a.example/x,s,01/02/2024 09:30`+"\nq,Flood,,,,,s,"+
		"13/02/2024"))
	equal(t, "post", c.Threads[0].Source(), thread.Post{
		ID:   "p",
		Text: "Fire & smoke",
		Time: time.Date(2024, 2, 1, 9, 30, 0, 0, time.UTC),
		Meta: thread.Meta{
			Likes: new(1204),
			URL:   "https://www.reddit.com/r/s/comments/p/fire/",
			Links: []string{"https://a.example/x"},
		},
	})
	equal(t, "missing", c.Threads[0].Missing, 7)
	wantWarning(
		t,
		must(upload(Options{}, "in.csv", "comment,date\nWho,01/02/2024")),
		`line 2: the time "01/02/2024" is unclear`,
	)
}

func TestASourceBesideItsComments(t *testing.T) {
	posts := must(parse("post_id,post_title,post_author,post_score,post_created_utc,post_url," +
		"comment_id,parent_id,body,author,urls\n" +
		`p,Fire,a,9,1709285400,https://news.example/1,x,t3_p,Who,b,"https://a.example,https://b.example"`)).Threads[0].Posts
	const address = "https://www.reddit.com/comments/p/"
	equal(t, "source", posts[0], thread.Post{ID: "p", Text: "Fire", Author: "a", Time: posted,
		Meta: thread.Meta{Likes: new(9), URL: address, Links: []string{"https://news.example/1"}}})
	equal(t, "comment", posts[1].Meta,
		thread.Meta{URL: address + "_/x/", Links: []string{"https://a.example", "https://b.example"}})
}

func TestOurOwnNewerFields(t *testing.T) {
	want := thread.Thread{ID: "t", Corpus: "mine", Claim: new(false), Posts: []thread.Post{{
		ID: "1", Text: "Fire", Stance: thread.Deny, Basis: thread.BasisWitness, Tags: []string{"sarcasm", "short"},
		Meta: thread.Meta{Likes: new(3), URL: "https://a.example/1"},
	}}}
	for _, content := range []string{
		"thread_id,id,parent_id,text,stance,basis,tags,corpus,claim,likes,url\nt,1,,Fire,deny,Witness,sarcasm; short," +
			"Mine,No,3,https://a.example/1",
		`{"id":"t","corpus":"Mine","claim":"no","posts":[{"id":1,"text":"Fire","stance":"deny","basis":"witness",
			"tags":["sarcasm","short"],"likes":3,"url":"https://a.example/1"}]}`,
	} {
		equal(t, content, must(parse(content)).Threads[0], want)
	}
	for cell, want := range map[string]*bool{"yes": new(true), "TRUE": new(true), "0": new(false), "n": new(false),
		"": nil, "A fire": nil} {
		equal(t, cell, must(parse("thread_id,id,parent_id,text,claim\nt,1,,Fire," + cell)).Threads[0].Claim, want)
	}
	odd := must(parse(`{"claim":{},"posts":[{"id":1,"text":"x","url":"javascript:x()","likes":[],"tags":{}}]}`))
	equal(t, "fields that mean something else", odd.Threads[0].Source(), thread.Post{ID: "1", Text: "x"})
}

func TestStanceTable(t *testing.T) {
	const threads = "thread_id,id,parent_id,text,stance\nt,1,,Fire,\nt,2,1,No,\nt,3,1,Who,query\nu,1,,Flood,"
	c := must(upload(Options{}, "labels.tsv", "thread_id\tid\tstance\tbasis\tclaim\n"+
		"t\t1\tsupport\t\tno\nt\t2\tdeny\twitness\t\nt\t3\tdeny\treason\t\nt\t9\tdeny\t\t", "in.csv", threads))
	var got []string
	for _, post := range append(c.Threads[0].Posts, c.Threads[1].Posts...) {
		got = append(got, post.Stance+"/"+post.Basis)
	}
	equal(t, "labels", got, []string{"support/", "deny/witness", "query/", "/"})
	equal(t, "claims", []*bool{c.Threads[0].Claim, c.Threads[1].Claim}, []*bool{new(false), nil})
	equal(t, "skipped", c.Skipped, map[string]int{format.SkippedStance: 1})
	for table, want := range map[string]string{"id,stance\n1,deny\n1,query": "line 3: the post has another stance",
		"id,stance\n1,no": "none of"} {
		_, err := upload(Options{}, "labels.csv", table, "in.csv", threads)
		wantError(t, err, want)
	}
}

func TestClassesOfTheUser(t *testing.T) {
	const pairs = "source_text,reply_text,label\nFire,Yes,Agree\nFire,Hm,none\nFire,No,%s"
	o := Options{Stances: []string{"agree", "disagree", "none"}}
	c := must(upload(o, "in.csv", fmt.Sprintf(pairs, "disagree")))
	equal(t, "stances", census.Summarise(c).Stances, map[string]int{"agree": 1, "disagree": 1, "none": 1})
	_, err := upload(o, "in.csv", fmt.Sprintf(pairs, "disagre"))
	wantError(t, err, "line 4", `"disagre" is none of agree, disagree, none`)
	wantWarning(
		t,
		must(upload(Options{}, "in.csv", fmt.Sprintf(pairs, "disagree"))),
		`line 2: the column "label" is not read`,
		"--set labels=",
	)

	const own = "thread_id,id,parent_id,text,stance,label\nt,1,,Fire,Agree,Satire"
	for _, o := range []Options{{Stances: []string{"agree"}, Labels: []string{"satire"}}, AnyLabels()} {
		got := must(upload(o, "in.csv", own)).Threads[0]
		equal(t, "classes", []string{got.Label, got.Source().Stance}, []string{"satire", "agree"})
	}
	equal(
		t,
		"labels of threads",
		must(parse("source_text,reply_text,label\nFire,Who,false")).Threads[0].Label,
		thread.False,
	)
}

func TestClaim(t *testing.T) {
	o := Options{Claim: "Fire", Text: true}
	for content, want := range map[string]string{
		"comment,author\nWho,b":                             "Fire -b:Who",
		"id,reply_to,comment\n1,,Who\n2,1,Me\n3,,No":        "Fire -Who --Me -No",
		"thread_id,id,parent_id,text\nt,1,,Look\nt,2,1,Who": "Fire\n\nLook -Who",
		"Who\n Me":  "Fire -Who --Me",
		"Fire\nWho": "Fire -Who",
	} {
		c, err := upload(o, "in", content)
		equal(t, content, outline(c, err), want)
		equal(t, "a claim", c.Threads[0].Claim, new(true))
	}
}

func TestLostParentsAreWarnedOf(t *testing.T) {
	for rows, want := range map[string]string{
		"t,2,ann,x,b\nt,3,ann,x,c\nt,4,1,x,d": `2 of 3 replies (67%) are not found, so the tree is flatter than it ` +
			`was; likely a parent such as "ann" is an author's name`,
		"t,2,c_1,x,b\nt,3,c_2,x,c": `written differently, such as "c_1" and "1"`,
		"t,2,8,x,b\nt,3,9,x,c":     "deleted or not collected",
	} {
		wantWarning(t, must(parse("thread_id,id,parent_id,text,author\nt,1,,Fire,ann\n"+rows)), want)
	}
	wantWarning(t, must(parse("id,reply_to,text\n1,8,x\n2,9,x")), "2 of 2 replies")
}

func TestThreadsWithOneID(t *testing.T) {
	const a, b = `{"id":"t","posts":[{"id":1,"text":"Fire"}]}`, `{"id":"t","posts":[{"id":1,"text":"Flood"}]}`
	for _, files := range [][]string{{"a", a + "\n" + b}, {"a", a, "b", b}, {"a", a, "a", b}} {
		c := must(upload(Options{}, files...))
		equal(t, "ids", []string{c.Threads[0].ID, c.Threads[1].ID, outline(c, nil)}, []string{"t", "t#2", "Fire | Flood"})
		wantWarning(t, c, `"t" is in a: line 1, and again in `)
	}
	equal(
		t,
		"a thread in two records",
		outline(parse(a+`{"id":"t","posts":[{"id":2,"parent":1,"text":"Who"}]}`)),
		"Fire -Who",
	)
	_, err := parse("thread_id,id,parent_id,text\n1,1,,Fire\n1,2,1,Who\n1,1,,Flood")
	wantError(t, err, "line 4: a second thread has the id", "from line 2")
}

func TestSkipBad(t *testing.T) {
	line := func(id string) string { return `{"id":"` + id + `","posts":[{"id":1,"text":"` + id + `"}]}` + "\n" }
	long := strings.Repeat("x", format.MaxPostLength+1)
	for _, c := range []struct {
		content string
		skipped map[string]int
		places  []string
	}{
		{
			line("a") + line("b")[:20] + "\n" + line("c")[:9] + "\nnot JSON\n" +
				"" + line("caf\xe9") + line(long) + line("z") + `{"posts":`,
			map[string]int{"record of broken JSON": 3, "record that is not UTF-8": 1, "record past a limit": 1},
			[]string{"in: line 2:", "line 3:", "line 5:", "line 6:", "line 8:"},
		},
		{
			"thread_id,id,parent_id,text\na,1,,a\nb,1,,\"open\nc,,,no id\n\nd,1,," + long + "\nz,1,,z\n",
			map[string]int{"bad row": 2, "row past a limit": 1}, []string{"line 3: broken CSV", "line 4:", "line 6:"},
		},
	} {
		_, err := parse(c.content)
		wantError(t, err, "--skip-bad")
		got, err := upload(Options{SkipBad: true}, "in", c.content)
		equal(t, "threads", outline(got, err), "a | z")
		equal(t, "skipped", got.Skipped, c.skipped)
		wantWarning(t, got, c.places...)
	}
	var rows strings.Builder
	for i := range format.MaxPosts + 5 {
		fmt.Fprintf(&rows, "big,%d,0,x\n", i)
	}
	c := must(
		upload(Options{SkipBad: true}, "in", "thread_id,id,parent_id,text\n"+rows.String()+"z,1,,z", "photo.jpg", "\x00"),
	)
	equal(
		t,
		"past a limit",
		[]any{outline(c, nil), c.Skipped},
		[]any{"z", map[string]int{"thread past a limit": 1, "bad file": 1}},
	)
}

func TestUploadsShareOneLimit(t *testing.T) {
	content := "comment,author\n" + strings.Repeat("Who,b\n", 100)
	uploads := []Upload{{"a", strings.NewReader(content)}, {"b", strings.NewReader(content)}}
	if _, err := (Options{}).ParseAll(t.Context(), uploads, 1000); !errors.Is(err, ErrLimit) {
		t.Error(err)
	}
}

func TestExpansionSetsAreNoThreads(t *testing.T) {
	for _, content := range []string{
		"ID\tTarget\tTweet\tStance\n1\tFerries\tToo slow\tAGAINST", "Tweet,Target,Stance\nToo slow,Ferries,AGAINST",
		`{"data":[{"title":"Mills","paragraphs":[{"qas":[]}]}]}`,
	} {
		for _, name := range []string{"set.txt", "set.csv"} {
			if _, err := upload(Options{Text: true}, name, content); !errors.Is(err, ErrNoThreads) {
				t.Errorf("%s: %v", content, err)
			}
		}
	}
	if _, err := (Options{Text: true}).Read(
		t.Context(),
		testenv.Shared(t, "data/external.tar.xz"),
	); !errors.Is(
		err,
		ErrNoThreads,
	) {
		t.Error(err)
	}
}
