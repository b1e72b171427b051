package features

import (
	"flag"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func spelled(set *Set, post thread.Post, depth int) string {
	var names []string
	for _, index := range set.Of(post, depth) {
		names = append(names, set.Tokens()[index])
	}
	return strings.Join(names, " ")
}

func repeated(n int, text, class string) []Example {
	return slices.Repeat([]Example{{Post: thread.Post{Text: text}, Class: class}}, n)
}

func TestSelectionRanksByChiSquared(t *testing.T) {
	examples := slices.Concat(
		repeated(6, "so?", thread.Query), repeated(2, "so? so!", thread.Query), repeated(2, "so", thread.Query),
		repeated(1, "so?", thread.Comment), repeated(9, "so", thread.Comment))
	options := Options{Word: true, Keep: 1}
	rates := Rates(examples, options)
	// For a table of two by two: n(ad-bc)² over the product of the margins.
	want := 20.0 * 70 * 70 / (10 * 10 * 9 * 11)
	if top := rates[0]; top.Feature != "question-mark" || math.Abs(top.ChiSquared-want) > 1e-9 ||
		top.ByClass[thread.Query] != 0.8 || top.ByClass[thread.Comment] != 0.1 || top.Posts != 9 || !top.Kept {
		t.Errorf("the top rate is %+v, want chi-squared %v", top, want)
	}
	if len(rates) != 56 || rates[1].Feature != "exclamation-mark" || rates[1].Kept {
		t.Errorf("%d rates, the second %+v", len(rates), rates[1])
	}
	if got := spelled(Fit(examples, options), thread.Post{Text: "why? no!"}, 0); got != "question-mark" {
		t.Errorf("got %q", got)
	}
	if got := Fit(examples, Options{Word: true, Keep: 26}).Tokens(); len(got) != 2 {
		t.Errorf("features that tell nothing were kept: %q", got)
	}
}

func TestTweetFeatures(t *testing.T) {
	var examples []Example
	for i := range 60 {
		examples = append(
			examples,
			Example{Post: thread.Post{Meta: thread.Meta{Followers: new(i + 1), Likes: new(0)}}, Depth: i % 3, Class: "a"},
		)
	}
	set := Fit(examples, Options{Tweet: true})
	for want, meta := range map[string]thread.Meta{
		"likes=missing depth=1 description=missing": {},
		"likes=any depth=1 kind=t1 archived=missing edited=yes": {
			Likes: new(-4), HasDescription: new(false), Kind: "t1", HasSelfText: new(false), Edited: new(true),
			Submitter: new(false)},
		"likes=missing depth=1 description=yes verified=missing default-profile=yes followers=11-20 friends=missing " +
			"listed=missing statuses=missing reposts=missing": {
			HasDescription: new(true), HasProfileURL: new(false), DefaultProfile: new(true), Followers: new(20)},
	} {
		if got := spelled(set, thread.Post{Meta: meta}, 1); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEvenEdges(t *testing.T) {
	for _, c := range []struct{ counts, want []int }{
		{nil, nil},
		{[]int{7, 7}, nil},
		{append(make([]int, 100), 10, 9, 8, 7, 6, 5, 4, 3, 2, 1), []int{0, 2, 4, 6, 8}},
		{append(make([]int, 100), -3), []int{-3}},
	} {
		if got := evenEdges(c.counts); !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestExamples(t *testing.T) {
	threads := []thread.Thread{
		{
			Label: thread.True,
			Posts: []thread.Post{
				{ID: "1", Stance: thread.Support}, {ID: "2", Parent: "1"}, {ID: "3", Parent: "2", Stance: thread.Deny},
			},
		},
		{Label: thread.False, Posts: []thread.Post{{ID: "4", StandIn: true}}},
		{Posts: []thread.Post{{ID: "5"}}},
	}
	posts := threads[0].Posts
	for task, want := range map[string][]Example{
		"A": {{posts[0], 0, thread.Support}, {posts[2], 2, thread.Deny}},
		"B": {{posts[0], 0, thread.True}},
	} {
		if got := Examples(threads, task); !reflect.DeepEqual(got, want) {
			t.Errorf("task %s: got %+v", task, got)
		}
	}
}

func TestValidateNamesTheDamage(t *testing.T) {
	for want, damage := range map[string]func(*Set){
		"no word-level feature": func(s *Set) { s.Words = []string{"colour"} },
		"listed twice":          func(s *Set) { s.Words = []string{"link", "link"} },
		"are missing":           func(s *Set) { delete(s.Edges, "likes") },
		"out of order":          func(s *Set) { s.Edges["depth"] = []int{2, 2} },
		"unknown count":         func(s *Set) { s.Edges["verified"] = nil },
	} {
		set := Fit(nil, Options{Tweet: true})
		damage(set)
		if err := set.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func anyExample(t *rapid.T) Example {
	count := func() *int { return rapid.Ptr(rapid.IntRange(-5, 40), true).Draw(t, "count") }
	flag := func() *bool { return rapid.Ptr(rapid.Bool(), true).Draw(t, "flag") }
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("why ? ! not true said #tag @user1 so")), 0, 4).
		Draw(t, "words")
	return Example{
		Post: thread.Post{Text: strings.Join(words, " "), Meta: thread.Meta{
			Likes: count(), Followers: count(), Verified: flag(), Edited: flag(), HasDescription: flag(),
			Kind: rapid.SampledFrom([]string{"", "t1", "t9"}).Draw(t, "kind"),
		}},
		Depth: rapid.IntRange(0, 9).Draw(t, "depth"),
		Class: rapid.SampledFrom(thread.Stances).Draw(t, "class"),
	}
}

func TestAFittedSetIsSoundAndSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		examples := rapid.SliceOfN(rapid.Custom(anyExample), 0, 30).Draw(t, "examples")
		options := Options{
			Word: rapid.Bool().Draw(t, "word"), Tweet: rapid.Bool().Draw(t, "tweet"),
			Keep: rapid.IntRange(0, 60).Draw(t, "keep"),
		}
		set := Fit(examples, options)
		if shuffled := Fit(rapid.Permutation(examples).Draw(t, "order"), options); !reflect.DeepEqual(set, shuffled) {
			t.Fatalf("the order of the examples matters: %v, %v", set, shuffled)
		}
		if _, err := json.Marshal(Rates(examples, options)); err != nil { // as it would for NaN
			t.Fatal(err)
		}
		stored, err := json.Marshal(set)
		if err != nil {
			t.Fatal(err)
		}
		loaded := &Set{}
		if err := json.Unmarshal(stored, loaded); err != nil || !reflect.DeepEqual(set, loaded) {
			t.Fatalf("%s came back as %v, %v", stored, loaded, err)
		}
		if err := loaded.Validate(); err != nil {
			t.Fatal(err)
		}
		checkSound(t, loaded, anyExample(t))
	})
}

func TestTokensLoseNoTweetValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := Fit(rapid.SliceOfN(rapid.Custom(anyExample), 0, 20).Draw(t, "examples"), Options{Tweet: true})
		example := anyExample(t)
		tokens := strings.Fields(spelled(set, example.Post, example.Depth))
		values, told := map[string]string{}, map[platform]bool{}
		for _, token := range tokens {
			name, value, _ := strings.Cut(token, "=")
			values[name] = value
		}
		for _, feature := range tweetFeatures {
			told[feature.platform] = told[feature.platform] || values[feature.name] != ""
		}
		for _, feature := range tweetFeatures {
			got := values[feature.name]
			if !told[feature.platform] {
				got = missing
			} else if got == "" {
				got = no
			}
			if want := feature.value(example, set.Edges); got != want {
				t.Fatalf("%q reads as %s=%s, want %s", tokens, feature.name, got, want)
			}
		}
	})
}

func checkSound(t rapid.TB, set *Set, example Example) {
	tokens := set.Tokens()
	if len(slices.Compact(slices.Sorted(slices.Values(tokens)))) != len(tokens) {
		t.Fatalf("a token occurs twice in %q", tokens)
	}
	last := -1
	for _, index := range set.Of(example.Post, example.Depth) {
		if index <= last || index >= len(tokens) {
			t.Fatalf("index %d follows %d, with %d tokens", index, last, len(tokens))
		}
		last = index
	}
}

func FuzzStoredSet(f *testing.F) {
	f.Add(`{"words":["link","comparative","denial"]}`, "no way, a bigger #fire https://example.org", 3)
	f.Add(
		`{"edges":{"likes":[-1,0,5],"depth":[],"followers":[1],"friends":null,"listed":[],"statuses":[],"reposts":[]}}`, "",
		-1,
	)
	f.Fuzz(func(t *testing.T, stored, text string, count int) {
		set := &Set{}
		if json.Unmarshal([]byte(stored), set) == nil && set.Validate() == nil {
			checkSound(t, set, Example{Post: thread.Post{Text: text, Meta: thread.Meta{Likes: &count}}, Depth: count})
		}
	})
}
