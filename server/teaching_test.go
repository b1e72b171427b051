package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	json "github.com/go-json-experiment/json/v1"

	"hearsay"
	"hearsay/internal/browsertest"
	"hearsay/internal/testenv"
	"hearsay/internal/tiny"
	"hearsay/thread"
)

// tinyRun returns a stored transformer that knows next to nothing.
func tinyRun(t *testing.T) string {
	t.Helper()
	backbone := tiny.Backbone(t, "roberta")
	t.Chdir(t.TempDir())
	if err := os.CopyFS("backbone", os.DirFS(backbone)); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(testenv.Checkout, "cmd/pipeline/testdata/format-1/stances")
}

func teachableDesk(t *testing.T, run string) (start func() site) {
	t.Helper()
	options := Options{Desk: t.TempDir(), Runs: []string{run}}
	model, err := hearsay.Load(t.Context(), hearsay.Options{Runs: options.Runs})
	if run == hearsay.Fast {
		testenv.SkipWithoutBackbone(t, err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	return func() site { return startWith(t, model, options) }
}

// readReplies sends the thread of a number, whose replies alternate between two wordings.
func readReplies(t *testing.T, s site, number int) (int64, thread.Reading) {
	t.Helper()
	posts := fmt.Sprintf(`{"id":"s","text":"tram %d has derailed"}`, number)
	for i := range 6 {
		posts += fmt.Sprintf(`,{"id":"%d","parent":"s","text":"%s %d"}`,
			i, []string{"so glad to hear", "what a dreadful"}[i%2], i)
	}
	var answer result
	sent := s.post(t.Context(), jsonType, fmt.Sprintf(`{"id":"t%d","posts":[%s]}`, number, posts))
	if err := json.Unmarshal([]byte(sent.body), &answer); err != nil || sent.status != 200 {
		t.Fatal(sent.body, err)
	}
	return answer.Cases[0], answer.Threads[0]
}

func labelCases(t *testing.T, s site, stanceOf func(place int, guess string) string) {
	t.Helper()
	for number := range 5 {
		id, reading := readReplies(t, s, number)
		for i, post := range reading.Posts[1:] {
			body := fmt.Sprintf(`{"version":1,"post":%q,"stance":%q}`, post.ID, stanceOf(i, post.Stance))
			s.call(t, fmt.Sprintf("PUT /v1/cases/%d/stance", id), body).expect(t, 200, "")
		}
	}
}

func TestAModelThatIsNoBetterIsNotOffered(t *testing.T) {
	s := teachableDesk(t, tinyRun(t))()
	s.call(t, "POST /v1/teach", "").expect(t, 400, "too few corrections")
	labelCases(t, s, func(_ int, guess string) string { return guess })
	taught := s.call(t, "POST /v1/teach", "")
	if taught.expect(t, 200, `"labels":30,"before":{"accuracy":1,`); strings.Contains(taught.body, `"model"`) {
		t.Errorf("it was offered: %s", taught.body)
	}
	for _, name := range []string{"taught-1", "../.."} {
		s.call(t, "PUT /v1/model", fmt.Sprintf(`{"model":%q}`, name)).expect(t, 404, "no such model")
	}
}

func bySides(place int, _ string) string { return []string{thread.Support, thread.Deny}[place%2] }

func TestAModelThatForgetsIsNotOffered(t *testing.T) {
	s := teachableDesk(t, tinyRun(t))()
	labelCases(t, s, bySides)
	s.call(t, "POST /v1/teach", "").expect(t, 200, `"after":{"accuracy":1,"macro_f1":1},"forgets":true}`)
}

func TestOneButtonTeachesABetterModel(t *testing.T) {
	start := teachableDesk(t, hearsay.Fast)
	s := start()
	labelCases(t, s, bySides)
	tab := browsertest.Open(t)
	tab.Load(200, chromedp.Navigate(s.url("/teach")))
	tab.Do(click("#teach button"))
	tab.Await(shows("#teach", "On 30 held-out labels"), "true")
	if _, reading := readReplies(t, s, 5); reading.Model != hearsay.Fast {
		t.Errorf("%s reads before it was chosen", reading.Model)
	}
	tab.Load(200, click("#use-model"))
	tab.Expect(shows("#in-use", "taught-1"), "true")
	s.call(t, "POST /v1/teach", "").expect(t, 400, "there are 0") // it would be judged on what it has learnt

	s = start()
	if _, reading := readReplies(t, s, 6); reading.Model != "taught-1" || reading.Posts[2].Stance != thread.Deny {
		t.Errorf("after a restart, %s reads %+v", reading.Model, reading.Posts[2])
	}
	s.call(t, "PUT /v1/model", `{"model":""}`).expect(t, 200, "")
	if _, reading := readReplies(t, s, 7); reading.Model != hearsay.Fast {
		t.Errorf("%s still reads", reading.Model)
	}
}

func TestTheSampleIsLabelledInPlaceWithNoGuessInView(t *testing.T) {
	const header = "\ufeffthread_id;id;source_text;in_answer_to;text;stance;coder\n"
	sample := written(t, "sample.csv", header+"a b;'123456789012345;It sank;;'=No <b>way</b>;;ana\nc;2;It rose;;Sure?\n")
	s := startWith(t, literal{}, Options{Desk: t.TempDir(), Sample: sample})
	s.call(t, "PUT /v1/sample", `{"thread_id":"c","id":"2","stance":"maybe"}`).expect(t, 400, "maybe")
	s.call(t, "PUT /v1/sample", `{"thread_id":"c","id":"3","stance":"deny"}`).expect(t, 404, "no such reply")
	tab := browsertest.Open(t)
	tab.Load(200, chromedp.Navigate(s.url("/teach")))
	tab.Load(200, click("#to-sample"))
	tab.Expect(shown("#sample .words"), "=No <b>way</b>")
	tab.Expect(`document.querySelectorAll(".guess, .badge, [aria-pressed=true]").length`, "0")
	tab.Load(200, chromedp.KeyEvent("2"))
	tab.Load(200, click("#sample [value=query]"))
	tab.Expect(shows("#sample-done", "All are labelled"), "true")
	want := header + "a b;'123456789012345;It sank;;'=No <b>way</b>;deny;ana\nc;2;It rose;;Sure?;query;\n"
	if got, _ := os.ReadFile(sample); string(got) != want {
		t.Errorf("the file is now:\n%s", got)
	}
}
