package view

import (
	"regexp"
	"strings"
	"testing"

	"hearsay/internal/match/story"
	"hearsay/thread"
)

func forPeople(out *strings.Builder) map[string]Writer {
	return map[string]Writer{
		"terminal": NewTerminal(out, TerminalOptions{Width: mostWidth}), "brief": NewBrief(out), "page": NewHTML(out),
	}
}

func TestAFactCheckStandsAboveTheVerdictAndALikeClaimDoesNot(t *testing.T) {
	r := bridge()
	r.Veracity = thread.False
	r.FactChecks = []thread.Check{{
		Claim: "The bridge fell", Publisher: "Harbour Facts", Rating: "Correct", RatedAs: thread.True, Date: "2024-02-10",
		URL: "https://facts.example/a", Accepted: true,
	}, {Claim: hostile, Publisher: hostile, Rating: hostile, Date: hostile, URL: "javascript:alert(1)"}}
	r.LikeClaims = []thread.Check{{Claim: "Another bridge fell"}}
	var out strings.Builder
	for name, w := range forPeople(&out) {
		out.Reset()
		render(t, w, r)
		text := out.String()
		expectInOrder(t, text, "Harbour Facts rates it", "Correct", "10 Feb 2024", "https://facts.example/a", "Verdict",
			"The fact-check and the replies disagree")
		if strings.Contains(text, "\x1b") || strings.Contains(text, `="javascript`) ||
			strings.Contains(text, "(<javascript") {
			t.Errorf("the %s obeys a fact-check:\n%s", name, text)
		}
		if name == "page" {
			expectInOrder(t, text, `<details class="more likes"><summary>Like claims, not accepted`, "Another bridge fell")
		} else if strings.Contains(text, "Another bridge") {
			t.Errorf("the %s unfolds a like claim", name)
		}
	}
}

func TestAStoryInEveryViewForPeople(t *testing.T) {
	var out strings.Builder
	for name, w := range forPeople(&out) {
		out.Reset()
		if err := w.(StoryWriter).WriteStory(story.Pool([]thread.Reading{bridge(), dam()})); err != nil {
			t.Fatal(err)
		}
		render(t, w, flat("alone", thread.Deny))
		text := out.String()
		expectInOrder(t, text, "2 threads", "The earliest post", "the one quoted as the claim",
			"The first correction", "Strongest denials", "alone")
		for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(text, -1) {
			if count := strings.Count(text, ` id="`+link[1]+`"`); count != 1 {
				t.Errorf("%d posts of the %s are %s", count, name, link[1])
			}
		}
	}
}
