package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/internal/testenv"
	"hearsay/thread"
)

func TestTheFeedIsDownloadedAndSearched(t *testing.T) {
	feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/data.json" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"@type": "DataFeed", "dataFeedElement": [{"item": [{"@type": "ClaimReview"},
			{"claimReviewed": "The Northtown dam has burst", "url": "https://facts.example/dam"}]}]}`)
	}))
	defer feed.Close()
	t.Setenv("HF_HUB_OFFLINE", "") // the encoders are real
	dir := t.TempDir()
	fail(t, "404", "fact-checks add --into %s --feed %s/gone", dir, feed.URL)
	out, said := succeed(t, "fact-checks add --into %s --feed %s/data.json", dir, feed.URL)
	contains(t, said+out, "the feed is downloaded from "+feed.URL, "1 record with no claim", "1 new")
	if left := must(os.ReadDir(dir)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
	search := process(t, words("fact-checks search - --json --in %s", dir))
	search.Stdin = strings.NewReader("They say the dam at Northtown burst\r\n\nThe mayor has resigned\n")
	var got []string
	for line := range strings.Lines(string(must(search.Output()))) {
		for _, c := range append(decode[struct{ Matches []thread.Check }](t, line).Matches, thread.Check{})[:1] {
			got = append(got, fmt.Sprint(c.ID, " ", c.Accepted))
		}
	}
	contains(t, strings.Join(got, ";"), "https://facts.example/dam true; false;https://facts.example/dam false")
}

func TestPredictWithStoriesAndFactChecks(t *testing.T) {
	sample, dir := filepath.Join(testenv.Checkout, "sample"), t.TempDir()
	t.Setenv("HF_HUB_OFFLINE", "") // the encoders are real
	t.Chdir(t.TempDir())
	succeed(t, "run --task A --data sample --recipe bag --out bag")
	succeed(t, "fact-checks add %s --into %s", filepath.Join(sample, "fact-checks.csv"), dir)
	predict := fmt.Sprintf("predict %s --model bag --fact-checks %s", filepath.Join(sample, "stories.jsonl"), dir)
	out, _ := succeed(t, "%s --stories --json --html page.html --xlsx book.xlsx", predict)
	var got []string
	for line := range strings.Lines(out) {
		r := decode[thread.Reading](t, line)
		got = append(got, fmt.Sprint(r.ID, " ", r.StoryVerdict.Threads, " ", len(r.FactChecks)))
	}
	contains(t, strings.Join(got, ";"), "shark1 4 1;shark2 4 1;shark3 4 1;shark4 4 1;water1 1 0")
	contains(t, text(".", "page.html"), "1 story in 4 threads", "Harbour Facts rates it", "1 thread stands alone")
	out, _ = succeed(t, "%s --stories --csv", predict)
	contains(t, out, ",story,story_verdict,story_threads,fact_check,", ",Harbour Facts,Fake,2024-02-10,")
	succeed(t, "%s --out parts", predict)
	fail(t, "stories", "%s --out parts --stories", predict)
	fail(t, "holds no fact-checks", "predict %s --fact-checks nowhere", sample)
}
