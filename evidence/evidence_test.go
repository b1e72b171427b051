package evidence

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/crowd"
	"hearsay/thread"
)

var noon = time.Date(2021, 3, 4, 12, 0, 0, 0, time.UTC)

// invented reads a thread of lines "id parent stance basis text", a minute apart, with - for no basis.
func invented(lines ...string) thread.Reading {
	r := thread.Reading{Posts: []thread.PostReading{{ID: "0", Stance: thread.Support, Text: "The bridge is shut",
		Time: noon}}}
	for i, line := range lines {
		f := strings.SplitN(line, " ", 5)
		r.Posts = append(r.Posts, thread.PostReading{
			ID: f[0], Parent: f[1], Stance: f[2], Basis: strings.Trim(f[3], "-"), Text: f[4], Author: "by_" + f[0],
			Time: noon.Add(time.Duration(i+1) * time.Minute), Probabilities: map[string]float64{f[2]: 0.9},
			BasisProbabilities: map[string]float64{strings.Replace(f[3], "-", thread.BasisWitness, 1): 1},
		})
	}
	return r
}

func expectQuotes(t *testing.T, quotes []thread.Quote, want string) {
	t.Helper()
	var got []string
	for _, q := range quotes {
		got = append(got, q.Post)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestRepliesRankByBasisAndResponse(t *testing.T) {
	r := invented(
		"insult 0 deny none Shut up, idiot", "dressed 0 deny reason You clown, think for once", "bare 0 deny none Fake",
		"rude 0 deny witness I am on it, you moron", "doubted 0 deny witness Crossed it at ten",
		"backed 0 deny witness 我刚刚开车过桥", "again 0 deny witness And it is still open now",
		"no doubted support witness Nobody could have, I set the barriers", "yes backed deny none Agreed")
	r.Posts[3].Probabilities[thread.Deny], r.Posts[3].Likes = 1, new(5000)
	r.Posts[6].URL, r.Posts[7].Author = "https://social.example/6", "by_backed"
	e := Gather(r)
	expectQuotes(t, e.Denials, "backed doubted rude bare yes")
	expectQuotes(t, e.Supports, "no")
	expectQuotes(t, e.Witnesses, "backed no doubted rude")
	if q := e.Denials[0]; q.Author != "by_backed" || q.URL != r.Posts[6].URL || !q.Time.Equal(r.Posts[6].Time) ||
		q.Agree != 1 {
		t.Errorf("got %+v", q)
	}
}

func TestOpenQuestions(t *testing.T) {
	r := invented(
		"open 0 query - Since when?", "echo open query - I wonder too, anyone?", "x echo comment - Ask the council",
		"answered 0 query - Source?", "y answered support source The council", "twice 0 query - source??",
		"mocked 0 query - Which bridge?", "z mocked comment - Google it, idiot",
		"alone 0 query - Are buses running?", "self alone comment - Asking for my mother")
	r.Posts[10].Author = "by_alone"
	expectQuotes(t, Gather(r).Questions, "open mocked alone")
}

func TestLinksAreGatheredOnceWithFactChecksFirst(t *testing.T) {
	r := invented(
		"a 0 deny source See https://blog.example/p?utm_source=x.",
		"b 0 support source [this](http://www.Blog.example/p/#top)",
		"c 0 deny source Twice: https://blog.example/p https://blog.example/p", "d 0 comment - 见https://roads.gov.cn/桥，很清楚",
		"e 0 deny source Debunked https://t.co/abc",
		"f 0 deny source javascript:alert(1) ftp://a.example/x https://cut.example/a…",
		"g 0 deny source https://snopes.com@snopes.com.other.example/a_(b)")
	r.Posts[5].Links = []string{"https://www.snopes.com/bridge", "file:///etc/hosts"}
	var got []string
	for _, l := range Gather(r).Links {
		got = append(got, fmt.Sprintln(l.Site, l.Kind, l.People, l.Stances, l.Posts, l.URL))
	}
	if want := `snopes.com fact-check 1 map[deny:1] [e] https://www.snopes.com/bridge
blog.example  3 map[deny:2 support:1] [a b c] https://blog.example/p?utm_source=x
snopes.com.other.example  1 map[deny:1] [g] https://snopes.com.other.example/a_(b)
roads.gov.cn official 1 map[comment:1] [d] https://roads.gov.cn/%E6%A1%A5
`; strings.Join(got, "") != want {
		t.Errorf("got:\n%s", strings.Join(got, ""))
	}
}

func TestLinksThatAreNoEvidenceAreLeftOut(t *testing.T) {
	r := invented(
		"own 0 support source As it says in https://news.example/bridge?utm_source=x",
		"bot 0 support source Summary of https://a.example/1. I am a bot", "aside 0 comment - My band https://b.example/2",
		"spam 0 deny source Fake! Check out my channel https://c.example/3",
		"quoted 0 deny source See “the notice https://d.example/4” and ‘https://e.example/5’ or «https://f.example/6»")
	r.Posts[0].Text += " https://news.example/bridge"
	var got []string
	for _, l := range Gather(r).Links {
		got = append(got, l.URL)
	}
	if want := "https://d.example/4 https://e.example/5 https://f.example/6"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestASiteIsKnownByItsRealHost(t *testing.T) {
	for raw, want := range map[string]string{
		"https://ѕnopes.com/": "xn--nopes-g2e.com ", "HTTP://CDC.GOV:80/": "cdc.gov official",
		"https://www.gov.uk/a": "gov.uk official", "https://a.service.gov.uk": "a.service.gov.uk official",
		"https://who.int": "who.int official", "https://gov.example.com": "gov.example.com ", "https://a.go.com": "a.go.com ",
		"https://a.go.it": "a.go.it ", "https://notsnopes.com": "notsnopes.com ",
		"https://a.example/fact-check":     "a.example ",
		"https://reuters.com/fact-check/a": "reuters.com fact-check", "https://reuters.com/world": "reuters.com ",
	} {
		u := parse(raw)
		if got := siteOf(u) + " " + kindOf(siteOf(u), u.Path); got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func TestAPostsOwnPictureIsNoLinkToOpen(t *testing.T) {
	const own, other = "https://twitter.com/a/status/2/photo/1", "https://twitter.com/b/status/9/photo/1"
	links := Gather(thread.Reading{Posts: []thread.PostReading{{ID: "1", Text: "Fire"}, {
		ID: "2", Parent: "1", Text: "Look", Stance: thread.Deny, URL: "https://x.com/a/status/2", Links: []string{own, other},
	}}}).Links
	if len(links) != 1 || links[0].URL != other {
		t.Errorf("got %+v", links)
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"https://a:b@c.example:8/d e?f=<\u202e>#g h", "http://[::1]/", "javascript:x",
		`https://a\@b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		address, site := Address(raw)
		odd := strings.ContainsFunc(address+site, func(r rune) bool {
			return r <= ' ' || r > '~' ||
				strings.ContainsRune(`<>"\`, r)
		})
		if address != "" && (odd || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://")) {
			t.Errorf("%q gives %q at %q", raw, address, site)
		}
	})
}

func TestSignsOfAStagedCrowd(t *testing.T) {
	crowdOf := func(change func(i int, post *thread.PostReading)) *thread.Evidence {
		var lines []string
		for i := range 20 {
			lines = append(lines, fmt.Sprintf("p%d 0 deny none %s", i, strings.Repeat("z", i+1)))
		}
		r := invented(lines...)
		for i := range lines {
			r.Posts[i+1].AccountCreated = noon.AddDate(-3, 0, 0)
			change(i, &r.Posts[i+1])
		}
		return Gather(r)
	}
	for want, change := range map[string]func(int, *thread.PostReading){
		"":                          func(int, *thread.PostReading) {},
		"few accounts 20 2 19 min":  func(i int, p *thread.PostReading) { p.Author = fmt.Sprint(i % 2) },
		"few accounts 20 2 0 min":   func(i int, p *thread.PostReading) { p.Author, p.Time = fmt.Sprint(i%2), time.Time{} },
		"new accounts 20 20 19 min": func(_ int, p *thread.PostReading) { p.AccountCreated = noon.AddDate(0, 0, -2) },
		" ":                         func(i int, p *thread.PostReading) { p.Author, p.Time = "one", noon.AddDate(0, 0, i) },
	} {
		got := ""
		for _, b := range crowdOf(change).Bursts {
			got += fmt.Sprint(b.Kind, " ", len(b.Posts), b.Accounts, b.Minutes, " min")
		}
		if got != strings.TrimSpace(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	e := crowdOf(func(_ int, p *thread.PostReading) {
		p.Text = "The council denies it at https://a.example, share this widely"
	})
	if len(e.Copies) != 1 || e.Copies[0].Accounts != 20 || len(e.Denials) != 1 || e.Denials[0].Copies != 19 ||
		e.Links[0].People != 1 {
		t.Errorf("copies count more than once: %+v", e)
	}
}

func misread() thread.Reading {
	return invented("a 0 comment - Drove over it at ten", "b 0 comment - I can see cars from my window",
		"c 0 comment - Our bus just crossed", "d 0 comment - Walking on it now")
}

func setAll(r *thread.Reading, stance string) {
	for i := range r.Posts[1:] {
		r.Posts[i+1].SetStance(stance)
	}
	Update(r)
}

func TestAStoredReadingFollowsACorrectionAndItsUndoing(t *testing.T) {
	before := misread()
	Update(&before)
	var r thread.Reading
	stored, err := json.Marshal(before)
	if err != nil || json.Unmarshal(stored, &r) != nil {
		t.Fatalf("%v in %s", err, stored)
	}
	setAll(&r, thread.Deny)
	if r.Veracity != thread.False || len(r.Evidence.Witnesses) != 4 || r.Posts[1].Review != thread.Corrected {
		t.Errorf("got %s, %+v", r.Veracity, r.Evidence)
	}
	if setAll(&r, thread.Comment); r.Posts[1].Review != thread.Confirmed || r.Posts[1].Basis != "" {
		t.Errorf("got %+v", r.Posts[1])
	}
	if setAll(&r, ""); !reflect.DeepEqual(r, before) {
		t.Errorf("got %+v, want %+v", r, before)
	}
}

func TestAModelsVerdictStaysUntilACorrection(t *testing.T) {
	r := misread()
	r.Veracity, r.Caveat = thread.True, "The model's figure."
	if setAll(&r, thread.Comment); r.Veracity != thread.True || r.Summary != "" || r.Evidence.Claim != r.Posts[0].Text {
		t.Errorf("got %+v", r)
	}
	if setAll(&r, thread.Deny); r.Veracity != thread.False || r.Caveat != recounted {
		t.Errorf("got %s, %q", r.Veracity, r.Caveat)
	}
	r = misread()
	r.Veracity = thread.Rumour
	if setAll(&r, thread.Deny); r.Veracity != thread.Rumour {
		t.Errorf("a rumour became %s", r.Veracity)
	}
}

func TestAUsersOwnStancesGetNoVerdict(t *testing.T) {
	r := invented("a 0 agree - Quite so, https://a.example")
	if Update(&r); r.Declined != crowd.OwnStances || r.Veracity != thread.Unverified ||
		r.Evidence.Links[0].Stances["agree"] != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestDoubtfulRepliesAndRetweetsAreNoEvidence(t *testing.T) {
	r := invented(
		"sure 0 deny reason Buses are crossing it https://t.co/a", "torn 0 deny reason Odd, that https://t.co/b",
		"deciding 0 deny source The council has it open", "idle 0 query - Is this the year for it?",
		"retweet 0 support none MT the old bridge is shut until https://t.co/c", "yes 0 support none Quite true",
		"almost 0 support witness My cousin drives that way", "typed 0 support source Oh dear RT @news: see https://t.co/d")
	r.Posts[0].Text = "The old bridge is shut until Friday, the council says, after a lorry hit one of its piers"
	r.Posts[2].Probabilities[thread.Deny], r.Posts[3].Probabilities[thread.Deny] = 0.6, 0.6
	r.Posts[4].Probabilities[thread.Query], r.Posts[7].BasisProbabilities[thread.BasisWitness] = 0.6, 0.5
	r.Reasons = []thread.Reason{{Post: "deciding", Towards: thread.False}}
	e := Gather(r)
	expectQuotes(t, e.Denials, "sure deciding")
	expectQuotes(t, e.Supports, "almost yes")
	expectQuotes(t, e.Questions, "")
	expectQuotes(t, e.Witnesses, "")
	if len(e.Links) != 1 || e.Links[0].URL != "https://t.co/a" {
		t.Errorf("got the links %+v", e.Links)
	}
	r.Posts[2].SetStance(thread.Deny)
	expectQuotes(t, Gather(r).Denials, "torn sure deciding")
}
