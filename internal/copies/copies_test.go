package copies

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"hearsay/thread"
)

// denials are invented, as is every post of these tests.
func denials(texts ...string) []thread.PostReading {
	posts := make([]thread.PostReading, len(texts))
	for i, text := range texts {
		posts[i] = thread.PostReading{ID: fmt.Sprint(i + 1), Parent: "0", Stance: thread.Deny, Text: text}
	}
	return posts
}

func TestWhatIsACopy(t *testing.T) {
	const original = "This is a hoax, the council says the bridge is open as usual"
	for _, c := range []struct {
		a, b   string
		copied bool
	}{
		{original, original, true},
		{"@ana " + original, "@bo@social.example " + strings.ToUpper(original) + " 🙄🙄 https://t.co/x 17", true},
		{original, "This is a lie, the mayor says the bridge is open as usual", true},
		{original, "Honestly this is a hoax, the council says the bridge is open as usual folks", true},
		{original, "Ｔｈｉｓ ｉｓ ａ ho\u200bax, thé còuncil säys thé brídge ís opén as usual", true},
		{"这是谣言，市政府已经说了大桥正常通行", "@张三 这是假的！市政府已经说了大桥照常通行🙄", true},
		{"هذا الخبر كاذب والبلدية تقول إن الجسر مفتوح", "هذا الخبر ملفق والبلدية تقول إن الجسر مفتوح", true},
		{original, "The bridge is open, I am on it as I write this", false},
		{"这是谣言，市政府已经说了大桥正常通行", "我刚刚开车过桥，一点问题都没有", false},
		{"> " + original + "\nWhich council?", "> " + original + "\nThey said no such thing", false},
		{"Fake", "fake!", false}, {"Can confirm", "can confirm.", false}, {"这是假的", "这是假的！", false},
		{"", "", false}, {"https://a.example/1", "https://b.example/2", false},
	} {
		if got := Groups(denials(c.a, c.b), thread.Deny)[0].Copied(); got != c.copied {
			t.Errorf("%q and %q: copied is %v", c.a, c.b, got)
		}
	}
}

func TestAShortPhraseIsCopiedOnlyInNumbers(t *testing.T) {
	for _, phrase := range []string{"Fake", "假的", "🤥", "https://a.example/1"} {
		var texts []string
		for i := range 40 {
			texts = append(texts, fmt.Sprintf("@user%d %s", i, phrase))
		}
		if groups := Groups(denials(texts...), thread.Deny); len(groups) != 1 || !groups[0].Copied() {
			t.Errorf("40 times %q make %d groups", phrase, len(groups))
		}
	}
}

func TestTheEarliestLeadsItsGroup(t *testing.T) {
	posts := denials("fake", "fake", "fake")
	posts[1].Time, posts[2].Time = time.Unix(60, 0), time.Unix(1, 0)
	if g := Groups(posts, thread.Deny)[0]; g[0].ID+g[1].ID+g[2].ID != "321" {
		t.Errorf("got %v", g)
	}
}

// crowded has 40 varied copies among random replies, all of a few words, which is the hardest case for the index.
func crowded(replies int) []thread.PostReading {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(
		"the a is not it was dam river town road saw said open shut old new we they here now fake real no")
	sentence := func() (s []string) {
		for range 20 {
			s = append(s, words[random.IntN(len(words))])
		}
		return s
	}
	campaign, texts := sentence(), make([]string, replies)
	for i := range texts {
		s := sentence()
		if i >= replies/2 && i%(replies/80) == 0 {
			copy(s[2:], campaign[2:])
		}
		texts[i] = strings.Join(s, " ")
	}
	return denials(texts...)
}

func TestACampaignIsFoundAmongThousands(t *testing.T) {
	groups := Groups(crowded(5600), thread.Deny)
	if campaign := groups[2800]; len(groups) != 5561 || len(campaign) != 40 {
		t.Errorf("%d groups, the campaign's of %d", len(groups), len(campaign))
	}
}

func BenchmarkGroups(b *testing.B) {
	for _, replies := range []int{500, 5000, 50000} {
		posts := crowded(replies)
		b.Run(fmt.Sprint(replies), func(b *testing.B) {
			for b.Loop() {
				recent.Purge()
				Groups(posts, thread.Deny)
			}
		})
	}
}
