package server

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

// The tests of this file follow the ways in which a user's action could be lost, or land on the wrong thing.

const (
	marked = `[...document.querySelectorAll(".judge [aria-pressed=true]")].map(b => b.value)`
	said   = "#bar [role=status]"
)

// startFlaky returns a server that drops every request while down is set.
func startFlaky(t *testing.T, options Options) (s site, down *atomic.Bool) {
	server, err := New(t.Context(), literal{}, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	down = new(atomic.Bool)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	})), down
}

func openCase(t *testing.T) (site, *atomic.Bool, browsertest.Tab) {
	s, down := startFlaky(t, Options{Desk: t.TempDir()})
	s.post(t.Context(), "text/plain", bridge)
	tab := browsertest.Open(t)
	tab.Load(200, chromedp.Navigate(s.url("/cases/1")))
	return s, down, tab
}

func TestAStaleTabOverwritesNothing(t *testing.T) {
	s, _, tab := openCase(t)
	elsewhere := func(part, change string) {
		s.call(t, "PUT /v1/cases/1/"+part, `{"version":99,`+change+"}").expect(t, 200, "")
	}

	elsewhere("note", `"note":"theirs"`)
	tab.Do(click("#noting summary"), typeIn("#note", "mine"), click("#t1-1 [value=deny]"))
	tab.Await(shows(said, "as deny"), "true")
	tab.Expect(shows("#bar li", "Not saved: the note"), "true")
	tab.Do(click("#bar li button"))
	tab.Await(shown("#bar li")+"+"+shown(said), "undefinedThe note is saved.")
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, `"note":"theirs\n\nmine"`)

	elsewhere("stance", `"post":"3","stance":"support"`)
	tab.Do(doubleClick("#t1-2 [value=deny]", waitFor("#t1-2 [aria-pressed=true]")))
	tab.Do(click("#t1-2 [value=deny]"), click("#t1-3 [value=query]")) // nor does a slow second click
	tab.Await(marked, "deny,support,query")
	tab.Do(click("#bar li button")) // "Save mine anyway"
	tab.Await(marked, "deny,deny,query")

	elsewhere("status", `"status":"verified"`)
	tab.Do(click("#deleting summary"), doubleClick("#delete", waitFor("#case-status [value=verified][aria-pressed=true]")))
	tab.Do(click("#delete"), click("#t1-4 [value=query]"))
	tab.Await(shows("#t1-4", "corrected")+"&&"+shows("#bar li", "Not deleted"), "true")
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, "verified")
	tab.Do(click("#bar li button"), click("#delete"))
	tab.Await("location.pathname", "/")
}

func TestAColleaguesNoteComesIntoView(t *testing.T) {
	s, _, tab := openCase(t)
	s.call(t, "PUT /v1/cases/1/note", `{"version":1,"note":"theirs"}`).expect(t, 200, "")
	tab.Do(click("#t1-1 [value=deny]"))
	tab.Await(`(box => box.checkVisibility() && box.value)(document.querySelector("#note"))`, "theirs")
}

func TestADoubleClickTeachesOneReply(t *testing.T) {
	s, _, tab := openCase(t)
	tab.Load(200, click("nav [href$=teach]"))
	tab.Expect(shows(".queue .guess", "comment"), "true")
	tab.Do(doubleClick(".queue [value=deny]", waitFor(".queue [aria-pressed=true]")))
	tab.Await(shown(said), "Saved “\u2068My bus crossed\u2069” as deny; the model read comment.")
	tab.Load(200, click("#more-doubts"))
	tab.Expect(shown(".queue .words"), "I drove over it")
	s.call(t, "GET /v1/cases", "").expect(t, 200, `"reviewed":1,`)
}

func TestWhatFailsCanBeTriedAgain(t *testing.T) {
	_, down, tab := openCase(t)
	tab.Do(click("#t1-1 [value=deny]"), waitFor("#t1-1 .back"), click("#t1-2 [value=query]"), waitFor("#t1-2 .back"))
	down.Store(true)
	tab.Do(click("#undo"))
	tab.Await(shows("#bar li", "could not be reached"), "true")
	tab.Do(click("a[href$=csv]"))
	tab.Await(shows("#bar li + li", "No file was saved"), "true")
	down.Store(false)
	tab.Do(click("#undo"))
	tab.Await(marked, "deny")
	expectDownload(t, tab, click("#bar li button"), "case-1.csv", "I drove over it")
	tab.Expect(shown("#bar li"), "undefined")
}

func TestTheCaseShowsWhatWasChosen(t *testing.T) {
	s, _, tab := openCase(t)
	tab.Do(chromedp.Focus(chromedp.CSS("#case-status button")), chromedp.KeyEvent(kb.Tab+kb.Tab+kb.Tab+kb.Enter))
	tab.Await(shown("#case-status [aria-pressed=true]:focus"), "debunked")
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, `"version":2,`)

	tab.Expect(`(navigator.clipboard.writeText = async (text) => (window.copied = text), true)`, "true")
	tab.Do(click(".brief summary"), click("#noting summary"), typeIn("#note", "rang the council"), click("[data-do=copy]"))
	tab.Await(`/## Status\n\ndebunked[^]*## Note\n\nrang the council/.test(window.copied)`, "true")

	tab.Do(click("#restating summary"), typeIn("#restating textarea", "it is open"+kb.Enter))
	tab.Await(shown("h1"), "it is open")

	tab.Do(click(".source [value=deny]"))
	tab.Await(shows(".verdict", "The first post denies this rumour"), "true")
}

func TestNoOptionAppliesUnseen(t *testing.T) {
	s, tab := startDesk(t), browsertest.Open(t)
	many := written(t, "many.jsonl", manyThreads(30))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.Do(click(".options summary"), typeIn("[name=claim]", "It sank"), fill("#text", bridge), click(".main"))
	tab.Await(shown("h1"), "It sank")
	tab.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	tab.Await("location.pathname", "/")
	tab.Do(drop(many))
	tab.Await(`document.querySelectorAll(".entry").length`, "30")
	s.call(t, "GET /v1/cases?q=sank", "").expect(t, 200, `"total":1}`)

	tab.Do(click(".again > summary"), click(".options summary"), typeIn("[name=claim]", "It sank"), drop(many))
	tab.Await(shows("[role=alert]", "This has 30 threads. Are they all about your claim"), "true")
	tab.Do(click("[name=many][value=all]"))
	tab.Await(shown(".gist"), "It sank")
}

func TestFilesCanBeAddedCancelledAndRemoved(t *testing.T) {
	model := &stepped{step: make(chan struct{})}
	s, tab := start(t, model, DefaultLimits), browsertest.Open(t)
	const listed = `[...document.querySelectorAll("#files bdi")].map(name => name.textContent)`
	tab.Load(200, chromedp.Navigate(s.url("/")))
	for _, id := range []string{"a", "b", "c"} {
		tab.Do(drop(written(t, id+".json", jsonThread(id, "reply "+id))), waitFor("#send[aria-busy]"))
	}
	tab.Await(listed, "a.json,b.json,c.json")
	tab.Do(click("#send .progress button"))
	tab.Await(shown(".progress [role=status]"), "Cancelled.")
	close(model.step)
	tab.Do(click("#files li + li button"), click(".main"))
	tab.Await(`[...document.querySelectorAll(".tree .words")].map(words => words.textContent)`, "reply a,reply c")

	tab.Do(drop(written(t, "cut.json", jsonThread("a", "no")[:40])), waitFor("#send .failure:not(:empty)"))
	tab.Do(typeIn("#text", "Typed after a refusal"), click(".main"))
	tab.Await(shown("h1"), "Typed after a refusal")
}

func TestAResultWithNoDeskSurvivesAFailure(t *testing.T) {
	s, down := startFlaky(t, Options{})
	tab := browsertest.Open(t)
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.Do(fill("#text", bridge), click(".main"))
	tab.Await(shown("h1"), "The bridge is closed")
	tab.Do(click("#held details:last-of-type summary"), typeIn("#held [name=claim]", "it is open"+kb.Enter))
	tab.Await(shown("h1"), "it is open")

	tab.Expect(`(navigator.clipboard.writeText = async (text) => (window.copied = text), true)`, "true")
	tab.Do(click(".brief summary"), click("#held summary"), typeIn("[name=note]", "rang"), click("[data-do=copy]"))
	tab.Await(`window.copied?.includes("## Note\n\nrang")`, "true")
	down.Store(true)
	tab.Do(click("[value=csv]"))
	tab.Await(shows("#held .failure", "could not be reached"), "true")
	down.Store(false)
	expectDownload(t, tab, click("[value=csv]"), "hearsay.csv", "it is open,rang")
}

func TestACaseGrowsInABrowser(t *testing.T) {
	s, _, tab := openCase(t)
	second := strings.Replace(bridge, "I drove over it", "No, it is open", 1) + "\nWhich bridge?"
	tab.Do(click(".again > summary"), fill("#text", second), click(".main"))
	tab.Await(shows("#news", "2 new replies, 1 of them a denial; 1 earlier reply is not in this copy"), "true")
	tab.Expect(shows("#t1-1", "not in the latest copy")+"&&"+shows("#t1-1", "I drove over it"), "true")
	tab.Load(200, click("#home"))
	tab.Load(200, click("#with-news"))
	tab.Expect(shows(".fresh", "2 new replies"), "true")
	tab.Load(200, click(".cases a"))
	tab.Do(click("#mark-read"))
	tab.Await(shown("#news"), "undefined")
	expectDownload(t, tab, chromedp.Steps(chromedp.Navigate(s.url("/")), click("#backup")),
		"desk-"+time.Now().Format(time.DateOnly)+".sqlite", "Which bridge?")
}
