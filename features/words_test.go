package features

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hearsay/thread"
)

func present(post thread.Post) []string {
	var names []string
	words := readWords(post)
	for i, feature := range wordFeatures {
		if words.has(i) {
			names = append(names, feature.name)
		}
	}
	return names
}

func TestThePaperHasThisManyFeatures(t *testing.T) {
	if len(wordFeatures) != 56 || len(wordIndex) != 56 || len(verbFeatures) != 37 || len(tweetFeatures) != 16 {
		t.Errorf("%d word features with %d names and %d verb groups, %d tweet features",
			len(wordFeatures), len(wordIndex), len(verbFeatures), len(tweetFeatures))
	}
}

func TestWordFeatures(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "",
		"[deleted]":                         "",
		"the bridge":                        "",
		"Why?":                              "question-mark wh-word",
		"wait...what?is":                    "question-mark full-stop wh-word",
		"RT @user1: BRIDGE down!":           "exclamation-mark mention capitals retweet",
		"@USER1 #BRIDGE":                    "hashtag mention",
		"#Fake":                             "hashtag false-synonym",
		"number #1 at a@b":                  "",
		"it&#39;s &#x41; bridge":            "",
		"see https://example.org/a?b=c!#d":  "link",
		"see https://example.org/photo.JPG": "link picture",
		"That isn’t true":                   "negation denial false-antonym",
		"they FORBADE it":                   "capitals verb-forbid",
		"she admitted it":                   "verb-admit",
		"he testifies":                      "verb-assert",
		"summing up":                        "verb-sum-up",
		"a large sum":                       "",
		"the fire is bigger than that":      "comparative",
		"an officer was at the river":       "",
	} {
		if got := strings.Join(present(thread.Post{Text: text}), " "); got != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestAPictureIsFoundInExpandedLinksButNotInTheProfile(t *testing.T) {
	post := thread.Post{Text: "look", Meta: thread.Meta{HasPicture: new(true), Links: []string{"https://example.org"}}}
	if got := present(post); !slices.Equal(got, []string{"link"}) {
		t.Errorf("got %q", got)
	}
	post.Meta.Links[0] += "/status/1/photo/1"
	if got := present(post); !slices.Equal(got, []string{"link", "picture"}) {
		t.Errorf("got %q", got)
	}
}

func TestEveryListedPhraseSurvivesTokenising(t *testing.T) {
	for i, feature := range wordFeatures {
		for _, phrase := range feature.phrases {
			text := "they " + phrase + " it"
			if !readWords(thread.Post{Text: strings.ReplaceAll(text, " n't", " isn't")}).has(i) {
				t.Errorf("%q does not give %s", text, feature.name)
			}
		}
	}
}

func TestInflect(t *testing.T) {
	for verb, forms := range map[string]string{
		"agree": "agrees agreed agreeing", "accuse": "accuses accused accusing", "reply": "replies replied replying",
		"say": "says said saying", "veto": "vetoes vetoed vetoing", "guess": "guesses guessed guessing",
		"ban": "bans banned banning", "label": "labels labeled labelled", "warn": "warns warned warning",
	} {
		for form := range strings.FieldsSeq(forms) {
			if !slices.Contains(inflect(verb), form) {
				t.Errorf("%s lacks %s", verb, form)
			}
		}
	}
}

func TestTheTaggerIsLoadedOnce(t *testing.T) {
	start := time.Now()
	for range 200 { // loading takes a fifth of a second
		if !hasComparative([]string{"a", "bigger", "fire"}) {
			t.Fatal("no comparative found")
		}
	}
	if took := time.Since(start); took > 15*time.Second {
		t.Errorf("200 posts took %v", took)
	}
}
