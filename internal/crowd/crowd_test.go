package crowd

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

// invented builds a thread's posts, each by a new author and later than the last.
type invented []thread.PostReading

func (posts invented) with(stance, basis, text string) invented {
	if len(posts) == 0 {
		posts = invented{{ID: "0", Stance: thread.Support, Text: "The bridge is shut"}}
	}
	n := len(posts)
	post := thread.PostReading{
		ID: fmt.Sprint(n), Parent: "0", Author: fmt.Sprint("user", n), Time: time.Unix(int64(n), 0), Text: text,
		Stance: stance, Probabilities: map[string]float64{stance: 0.95}, Basis: basis,
	}
	if text == "" { // words that no one else has
		post.Text = strings.Repeat("z", n)
	}
	return append(slices.Clip(posts), post)
}

func (posts invented) times(count int, stance, basis string) invented {
	for range count {
		posts = posts.with(stance, basis, "")
	}
	return posts
}

func (posts invented) judged() thread.Reading {
	r := thread.Reading{Posts: posts}
	Judge(&r)
	return r
}

var someTexts = []string{
	"", "fake", "FAKE!", "can confirm", "you idiot", "I was on the bridge at noon and it was open",
	"@a I was on the bridge at one and it was open", "I was on this road at one and it was clear", "我刚刚开车过桥，一点问题都没有",
}

func (posts invented) withAny(t *rapid.T, stances ...string) invented {
	stance := rapid.SampledFrom(stances).Draw(t, "stance")
	posts = posts.with(stance, rapid.SampledFrom(append([]string{""}, thread.Bases...)).Draw(t, "basis"),
		rapid.SampledFrom(someTexts).Draw(t, "text"))
	post := &posts[len(posts)-1]
	post.Author = rapid.SampledFrom([]string{"", "ana", "ANA", "bo", "cy", post.Author}).Draw(t, "author")
	post.Parent = fmt.Sprint(rapid.IntRange(0, len(posts)-2).Draw(t, "parent"))
	post.Probabilities[stance] = rapid.Float64Range(0.25, 1).Draw(t, "sure")
	if share := rapid.Float64Range(0, 1).Draw(t, "share"); post.Basis != "" && post.Basis != thread.BasisNone {
		post.BasisProbabilities = map[string]float64{post.Basis: 1 - share/2, thread.BasisNone: share / 2}
	}
	return posts
}

func anyThread(t *rapid.T) invented {
	posts := invented{}.with(thread.Comment, "", "")
	for range rapid.IntRange(0, 25).Draw(t, "replies") {
		posts = posts.withAny(t, thread.Support, thread.Deny, thread.Query)
	}
	return posts
}

const rounding = 1e-9

func TestOneMoreReplyNeverHelpsTheOtherSide(t *testing.T) {
	place := map[string]int{thread.False: -1, thread.True: 1}
	rapid.Check(t, func(t *rapid.T) {
		posts := anyThread(t)
		less, more := posts.withAny(t, thread.Deny).judged(), posts.withAny(t, thread.Support).judged()
		for _, pair := range [][2]thread.Reading{{less, posts.judged()}, {posts.judged(), more}} {
			low, high := pair[0].Probabilities, pair[1].Probabilities
			if low[thread.True] > high[thread.True]+rounding || low[thread.False] < high[thread.False]-rounding ||
				place[pair[0].Veracity] > place[pair[1].Veracity] {
				t.Fatalf("%v is nearer to true than %v", low, high)
			}
		}
	})
}

func same(a, b thread.Reading) bool {
	return a.Veracity == b.Veracity && math.Abs(a.Probabilities[thread.True]-b.Probabilities[thread.True]) < rounding &&
		math.Abs(a.Probabilities[thread.False]-b.Probabilities[thread.False]) < rounding
}

func TestOrderDoesNotMoveIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		posts := anyThread(t)
		if rapid.Bool().Draw(t, "undated") {
			for i := range posts {
				posts[i].Time = time.Time{}
			}
		}
		want, got := posts.judged(), rapid.Permutation(posts).Draw(t, "order").judged()
		if !same(got, want) || got.Summary != want.Summary || !slices.Equal(got.Reasons, want.Reasons) {
			t.Fatalf("got %v %q, want %v %q", got.Probabilities, got.Summary, want.Probabilities, want.Summary)
		}
	})
}

func TestACommentSettlesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		posts := anyThread(t)
		before, after := posts.judged(), posts.withAny(t, thread.Comment, thread.Query).judged()
		if after.Probabilities[thread.Unverified] < before.Probabilities[thread.Unverified]-rounding {
			t.Fatalf("a comment takes %v to %v", before.Probabilities, after.Probabilities)
		}
	})
}

func TestAFewDenialsAreLostInALongThread(t *testing.T) {
	denied := invented{}.times(3, thread.Deny, thread.BasisReason)
	if r := denied.times(3, thread.Comment, "").judged(); r.Veracity != thread.False {
		t.Errorf("3 of 6 replies give %s: %s", r.Veracity, r.Summary)
	}
	r := denied.times(195, thread.Comment, "").judged()
	if r.Veracity != thread.Unverified || !strings.Contains(r.Summary, "too few in a thread of this size") {
		t.Errorf("3 of 198 replies give %s: %s", r.Veracity, r.Summary)
	}
	pasted := denied
	for range 195 {
		pasted = pasted.with(thread.Comment, "", "Follow me for the best deals on shoes and bags")
	}
	if r := pasted.judged(); r.Veracity != thread.False {
		t.Errorf("pasted comments drown the denials: %s", r.Summary)
	}
}

func TestADebunkThatRepliesAgreeWithMakesTheRumourFalse(t *testing.T) {
	posts := invented{{ID: "0", Stance: thread.Deny, Text: "No, the dam has not burst"}}
	r := posts.times(5, thread.Deny, thread.BasisWitness).judged()
	if r.Veracity != thread.False || !strings.HasPrefix(r.Summary, "The first post denies this rumour.") {
		t.Errorf("got %s: %s", r.Veracity, r.Summary)
	}
}

func TestOneAuthorCountsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stance := rapid.SampledFrom([]string{thread.Support, thread.Deny}).Draw(t, "stance")
		basis := rapid.SampledFrom(thread.Bases).Draw(t, "basis")
		once := anyThread(t).times(1, stance, basis)
		often := once.times(rapid.IntRange(1, 20).Draw(t, "more"), stance, basis)
		for i := len(once); i < len(often); i++ {
			often[i].Author = " " + strings.ToUpper(once[len(once)-1].Author)
		}
		if got, want := often.judged(), once.judged(); !same(got, want) || got.Summary != want.Summary {
			t.Fatalf("got %v %q, want %v %q", got.Probabilities, got.Summary, want.Probabilities, want.Summary)
		}
	})
}

func TestAReasonNeverPointsAgainstTheVerdict(t *testing.T) {
	side := map[string]string{thread.True: thread.Support, thread.False: thread.Deny}
	rapid.Check(t, func(t *rapid.T) {
		r := anyThread(t).judged()
		for _, reason := range r.Reasons {
			post := r.Posts[slices.IndexFunc(r.Posts, func(p thread.PostReading) bool { return p.ID == reason.Post })]
			if reason.Towards != r.Veracity || post.Stance != side[r.Veracity] || reason.Weight <= 0 || !Quotable(post) {
				t.Fatalf("%+v, by %+v, for %s", reason, post, r.Veracity)
			}
		}
	})
}

func TestFortyCopiesDoNotTurnAConfirmedClaim(t *testing.T) {
	confirmed := invented{}.times(5, thread.Support, thread.BasisWitness)
	for _, denial := range []string{
		"Fake", "Not true, I'm here", "假的", "这是谣言，市政府已经说了大桥正常通行",
		"I am standing on that bridge right now and the traffic is moving as usual",
	} {
		for _, basis := range append([]string{""}, thread.Bases...) {
			posts := confirmed
			for i := range 40 {
				text := []string{denial, strings.ToUpper(denial), denial + " 🙄", denial + "!!"}[i%4]
				if words := strings.Fields(text); len(words) > 10 {
					words[i%10], words[(i+3)%10] = "truly", strings.Repeat("o", i+1)
					text = strings.Join(words, " ")
				}
				posts = posts.with(thread.Deny, basis, fmt.Sprintf("@user%d %s", i, text))
			}
			if r := posts.judged(); r.Veracity != thread.True || !strings.Contains(r.Summary, "39 copies") {
				t.Errorf("%q as %q: %s. %s", denial, basis, r.Veracity, r.Summary)
			}
		}
	}
}

func TestTwoPeopleMaySayTheSameShortThing(t *testing.T) {
	one := invented{}.with(thread.Deny, thread.BasisNone, "Fake")
	got, want := one.with(thread.Deny, thread.BasisNone, "fake").judged(),
		one.with(thread.Deny, thread.BasisNone, "Nonsense").judged()
	if !same(got, want) || !strings.HasPrefix(got.Summary, "2 people deny it;") || strings.Contains(got.Summary, "cop") {
		t.Errorf("got %v %q, want %v", got.Probabilities, got.Summary, want.Probabilities)
	}
}

func TestWording(t *testing.T) {
	var none invented
	const s, d = thread.Support, thread.Deny
	insults := none.times(4, s, thread.BasisWitness)
	for _, name := range []string{"idiot", "moron", "liar", "clown", "shill", "loser"} {
		insults = insults.with(d, thread.BasisNone, "you "+name)
	}
	for _, c := range []struct {
		posts             invented
		veracity, summary string
	}{
		{none.times(3, thread.Comment, ""), thread.Unverified, "No one supports or denies it."},
		{none.times(1, d, thread.BasisNone), thread.Unverified,
			"1 person denies it; no one supports it. That is too little to go on."},
		{none.times(5, s, thread.BasisWitness), thread.True, "5 people support it, from the scene; no one denies it."},
		{none.times(2, d, thread.BasisWitness).times(3, d, thread.BasisSource).times(1, s, thread.BasisNone), thread.False,
			"5 people deny it, 2 of them from the scene, 3 citing a source; 1 person supports it."},
		{none.times(4, s, thread.BasisReason).times(4, d, thread.BasisReason), thread.Unverified,
			"4 people support it, giving a reason; 4 people deny it, giving a reason. The replies are split."},
		{insults, thread.True, "4 people support it, from the scene; 6 people deny it. The fewer give better grounds."},
	} {
		if r := c.posts.judged(); r.Veracity != c.veracity || r.Summary != c.summary {
			t.Errorf("got %s %q, want %s %q", r.Veracity, r.Summary, c.veracity, c.summary)
		}
	}
}

func TestDecline(t *testing.T) {
	source, reply := thread.Post{ID: "1", Text: "The bridge is shut"}, thread.Post{ID: "2", Parent: "1", Text: "No"}
	for _, c := range []struct {
		posts []thread.Post
		claim *float64
		want  string
	}{
		{[]thread.Post{source, reply}, nil, ""},
		{[]thread.Post{source, reply}, new(0.99), ""},
		{[]thread.Post{source, reply}, new(0.01), NoClaim},
		{[]thread.Post{source}, new(0.99), NoReplies},
		{[]thread.Post{source, {ID: "2", Parent: "1", Text: "[deleted]"}}, nil, NoReplies},
		{[]thread.Post{{ID: "1", StandIn: true}, reply}, new(0.01), NoSource},
		{[]thread.Post{{ID: "1", Text: "[removed]"}, reply}, nil, NoSource},
	} {
		if got := Decline(thread.Thread{Posts: c.posts}, c.claim); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.posts, got, c.want)
		}
	}
	r := thread.Reading{Posts: invented{}.times(9, thread.Deny, thread.BasisWitness), Declined: NoClaim}
	Judge(&r)
	if r.Veracity != thread.Unverified || r.Confidence != 0 || r.Reasons != nil ||
		r.Summary != "No verdict: "+NoClaim+"." {
		t.Errorf("a declined thread got %s at %g, %v, %q", r.Veracity, r.Confidence, r.Reasons, r.Summary)
	}
}

func TestPassingAClaimOnDoesNotConfirmIt(t *testing.T) {
	const claim = "BREAKING: the Northgate Bridge has collapsed in the storm, police say"
	posts := invented{{ID: "0", Stance: thread.Support, Text: claim}}
	for _, remark := range []string{"RT @news:", "Oh no", "wow, awful news", "😱"} {
		posts = posts.with(thread.Support, thread.BasisSource, remark+" "+claim)
	}
	want := "No one supports or denies it. 4 replies only pass it on."
	if r := posts.judged(); r.Veracity != thread.Unverified || r.Summary != want {
		t.Errorf("got %s: %s", r.Veracity, r.Summary)
	}
	posts = posts.with(thread.Support, thread.BasisWitness, "I saw it. "+claim)
	posts = posts.times(2, thread.Support, thread.BasisWitness)
	if r := posts.judged(); r.Veracity != thread.True || !strings.HasPrefix(r.Summary, "3 people support it") {
		t.Errorf("with witnesses, got %s: %s", r.Veracity, r.Summary)
	}
}

func TestOnePersonSettlesNothing(t *testing.T) {
	for _, stance := range []string{thread.Support, thread.Deny} {
		if r := (invented{}).with(stance, thread.BasisWitness, "").judged(); r.Veracity != thread.Unverified {
			t.Errorf("one witness's %s gives %s", stance, r.Veracity)
		}
	}
}

func TestRepliesTornBetweenTheSidesDoNotSplitAThread(t *testing.T) {
	posts := invented{}.times(2, thread.Deny, thread.BasisWitness).times(3, thread.Support, thread.BasisSource)
	for i := 3; i < len(posts); i++ {
		posts[i].Probabilities = map[string]float64{thread.Support: 0.5, thread.Deny: 0.45}
	}
	if r := posts.judged(); r.Veracity != thread.False {
		t.Errorf("got %s: %s", r.Veracity, r.Summary)
	}
}

func TestAPhraseLosesNoWeightWhenItBecomesACopy(t *testing.T) {
	posts, before := invented{}, 0.0
	for range 8 {
		posts = posts.with(thread.Deny, thread.BasisWitness, "not here")
		after := posts.judged().Probabilities[thread.False]
		if after < before {
			t.Errorf("denial %d takes false from %.3f to %.3f", len(posts)-1, before, after)
		}
		before = after
	}
}
