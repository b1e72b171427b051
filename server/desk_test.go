package server

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

// press types keys, and waits for what the bar then says.
func press(tab browsertest.Tab, keys, told string) {
	tab.Do(chromedp.KeyEvent(keys))
	tab.Await(shows(said, told), "true")
}

func TestCorrectingInABrowser(t *testing.T) {
	s, tab := startDesk(t), browsertest.Open(t)
	tab.Do(browsertest.Screen(browsertest.Phone, "dark"))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.Do(fill("#text", bridge), click(".main"))
	tab.Await("location.pathname", "/cases/1")
	tab.ExpectSound()

	tab.Do(click("#t1-1 [value=deny]"))
	tab.Await(shown("#bar span"), "Saved “\u2068I drove over it\u2069” as deny; the model read comment. "+
		"The verdict is unverified.")
	tab.Expect(inView("#t1-1 [value=deny]"), "true")
	tab.Expect(shows("#t1-1 .about", "corrected"), "true")
	tab.Expect(shows(".evidence", "I drove over it"), "true")
	tab.Do(chromedp.KeyEvent("j2jdjd"))
	tab.Await(marked, "deny,deny,deny,deny")
	tab.Expect(shown(".word"), "false")
	tab.Do(chromedp.KeyEvent("cuu"))
	tab.Await(marked, "deny,deny,deny")
	tab.Do(click("#t1-1 .back"))
	tab.Await(marked, "deny,deny")

	// A filter stays on, and the focus moves on from a reply that it no longer shows.
	tab.Do(click(".filters [value=deny]"), click("#t1-2 .words"))
	press(tab, "q", "as query; the model read comment. The verdict is unverified.")
	tab.Expect(`document.querySelector(".filters :checked").value`, "deny")
	tab.Expect(inView("#t1-3 [value=deny]"), "true")

	s.call(t, "PUT /v1/cases/1/stance", `{"version":99,"post":"4","stance":"support"}`) // another tab
	tab.Do(chromedp.KeyEvent("c"))
	tab.Await(shows("#bar", "Not saved"), "true")
	tab.Await(marked, "query,support")

	tab.Do(click("#noting summary"), typeIn("#note", "just mine"))
	s.call(t, "PUT /v1/cases/1/note", `{"version":99,"note":"theirs"}`)
	tab.Do(click("#save-note"))
	tab.Await(shows("#bar", "Both are now in the box"), "true")
	tab.Do(click("#save-note"))
	tab.Await(shows(".sheet", "just mine")+"&&"+shows(".sheet", "theirs"), "true")

	tab.Do(click("#case-status [value=checking]"))
	tab.Await(shown("#bar [role=status]"), "The status is checking.")
	tab.Do(click("#restating summary"), fill("#restating textarea", "it is open"), click("#restating button"))
	tab.Await(shown("h1"), "it is open")
	tab.Expect(marked, "query,support")
	expectDownload(t, tab, click("a[href$=html]"), "case-1.html", "just mine")

	tab.Load(200, chromedp.Reload())
	tab.Expect(marked+"+"+shown("#case-status [aria-pressed=true]"), "query,supportchecking")
	tab.Do(click("#deleting summary"), click("#delete"))
	tab.Await("location.pathname", "/")
	s.call(t, "GET /v1/cases", "").expect(t, 200, `"total":0`)
}

func TestTheListAndTheQueueInABrowser(t *testing.T) {
	s, tab := startDesk(t), browsertest.Open(t)
	s.post(t.Context(), "text/plain", bridge)
	s.post(t.Context(), jsonType, manyThreads(50))
	s.post(t.Context(), jsonType, `{"id":"x","posts":[{"id":"x","text":"Closed: the <i>bridge</i>"},`+
		`{"id":"a/\"é %","parent":"x","text":"?"}]}`)
	count := func(selector string) string { return fmt.Sprintf("document.querySelectorAll(%q).length", selector) }

	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.ExpectSound()
	tab.Expect(shown("h1")+"+"+count(".cases li"), "52 cases50")
	tab.Load(200, click("[rel=next]"))
	tab.Expect(count(".cases li"), "2")
	tab.Load(200, typeIn("[name=q]", "BRIDG"+kb.Enter))
	tab.Expect(shown("h1")+"+"+shown(".cases a"), "2 cases foundClosed: the <i>bridge</i>")
	tab.Load(200, click(".cases a"))
	tab.Expect(shown("#seen a"), "The bridge is closed")

	tab.Load(200, click("nav [href$=teach]"))
	tab.ExpectSound()
	tab.Expect(shown(".queue .words"), "?")
	press(tab, "jq", "as query")
	tab.Expect(shown(".queue .post:focus-within [aria-pressed=true]"), "query")
	expectDownload(t, tab, click("a[download]"), "labels.jsonl", `"text":"?","stance":"query"`)
	tab.Do(click("#undo"))
	tab.Await(count(".queue [aria-pressed=true]"), "0")
}
