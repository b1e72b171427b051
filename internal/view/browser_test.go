package view

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

const shown = `[...document.querySelectorAll(".tree .post")].filter(p => p.checkVisibility()).map(p => p.id)`

func medium(name string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name})
		return err
	})
}

var click, waitFor = browsertest.Click, browsertest.WaitFor

// visibleText is the text of all that matches a selector and can be seen.
func visibleText(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText)`,
		selector)
}

func TestInABrowser(t *testing.T) {
	tab := browsertest.Open(t)
	const paper = `getComputedStyle(document.body).backgroundColor`

	tab.Do(browsertest.Screen(browsertest.Desktop, "light"))
	tab.Visit(asHTML(t, bridge()))
	tab.Expect(paper, "rgb(246, 244, 239)")
	tab.Expect(shown, "t1-1,t1-2,t1-3,t1-4,t1-5,t1-6")
	tab.Do(chromedp.Focus(chromedp.CSS("[value=all]")), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight))
	tab.Expect(shown, "t1-1,t1-2,t1-3,t1-4") // the denials, and what they answer
	tab.Do(chromedp.KeyEvent(kb.ArrowRight))
	tab.Expect(shown, "t1-1")
	tab.Do(chromedp.Click(chromedp.CSS(".reasons a")))
	tab.Expect(shown, "t1-1,t1-4") // a link leads past the filter

	tab.Do(browsertest.Screen(browsertest.Phone, "dark"))
	tab.Visit(asHTML(t, poisoned(), chain(600), bridge()))
	tab.Expect(paper, "rgb(20, 23, 27)")
	tab.Expect(shown, "")
	tab.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	tab.Expect(`document.querySelectorAll(".entry[open]").length`, "1")
	tab.Expect(`[...document.querySelectorAll(".entry")].map(entry => entry.open = true)`, "true,true,true")
	tab.ExpectSound()
	tab.Expect(shown+`.filter(id => id.startsWith("t2-")).length`, "600")
	tab.Expect(`document.querySelectorAll("body script, img").length`, "0")
	tab.Expect(`document.querySelector("#t1-1 .words").textContent`, plain.Line(hostile))
}

func TestFollowingAReasonAndPrinting(t *testing.T) {
	tab := browsertest.Open(t)
	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	long := chain(200)
	long.Reasons = []thread.Reason{{Post: "149", Towards: thread.False, Weight: 1}}
	tab.Visit(asHTML(t, long))
	tab.Do(click("[value=query]"), click(".tree summary"), click(".reasons a"))
	tab.Expect(`((p, {top} = p.getBoundingClientRect()) => p.checkVisibility() && top >= 0 && top < innerHeight)`+
		`(document.querySelector("#t1-149"))`, "true")
	tab.Do(medium("print"))
	tab.Expect(visibleText(".filtered"),
		"Filtered to “query”: 50 of 200 replies. Left out, or cut to a line: the other 150.")

	tab.Do(medium("screen"))
	tab.Visit(asHTML(t, dam()))
	tab.Expect(`(window.print = () => {}, true)`, "true")
	tab.Do(click(".brief summary"), click("[data-do=copy]"), waitFor(".brief [role=status]:not(:empty)"))
	tab.Expect(`document.querySelector(".brief pre").textContent`, asBrief(t, dam()))
	tab.Do(click("[data-do=print]"), medium("print"))
	tab.Expect(visibleText(".talk, .verdict, .sheet h3:first-child"), "THE CLAIM")
	tab.Expect(`dispatchEvent(new Event("afterprint")) && document.querySelector(".talk").checkVisibility()`, "true")

	tab.Do(medium("screen"))
	tab.Visit(asHTML(t, debate()))
	tab.Do(click(`[value="strongly disagree"]`))
	tab.Expect(shown, "t1-2")
	tab.Expect(`document.querySelectorAll(".source").length`, "1") // though a class has that name
}

func TestSearchFindsAndOpens(t *testing.T) {
	tab := browsertest.Open(t)
	var readings []thread.Reading
	for i := range 50 {
		readings = append(readings, flat(fmt.Sprint("thread", i, "x"), thread.Comment, thread.Deny))
	}
	readings[37].Posts[2].Text = "The Café by the lock is open"
	tab.Visit(asHTML(t, readings...))
	tab.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("CAFE"), waitFor(".narrowed .found"))
	tab.Expect(shown, "t38-2")
	tab.Expect(visibleText(".gist"), "Claim of thread37x")
	tab.Do(click(".narrowed [data-do=widen]"))
	tab.Expect(shown, "t38-1,t38-2")
	tab.Do(medium("print"))
	tab.Expect(visibleText(".finder p"), "“CAFE” is in 1 of 50 threads. The others are left out.")
	tab.Do(medium("screen"), chromedp.Focus(chromedp.CSS(".finder input")))
	tab.Do(chromedp.KeyEvent(kb.End+kb.Backspace+kb.Backspace+kb.Backspace+kb.Backspace), waitFor(".entry"))
	tab.Expect(visibleText(".gist")+".length", "50")
	tab.Expect(shown, "")
}

func TestSearchReadsOnlyPostsAndPutsClaimsFirst(t *testing.T) {
	tab := browsertest.Open(t)
	var readings []thread.Reading
	for i := range mostParsed + 3 {
		readings = append(readings, flat(fmt.Sprint("thread", i, "x"), thread.Comment, thread.Deny))
		readings[i].Model = "fast"
	}
	readings[mostParsed].Posts[2].Text = "The ferry isn’t <so> “fast”"
	readings[mostParsed+1].Posts[0].Text = "Breakfast isn't served"
	tab.Visit(asHTML(t, readings...))
	tab.Do(click(".entry:last-child > summary"), waitFor(".entry:last-child .verdict")) // it was not parsed until now
	tab.Do(browsertest.Type(".finder input", `isn't "fast"`), waitFor(".found"))
	tab.Expect(visibleText(".gist"), "Breakfast isn't served,Claim of thread100x")
	tab.Expect(visibleText(".outcome .badge"), "unverified,unverified")
	tab.Expect(`document.querySelector(".tree .found .words").textContent`, readings[mostParsed].Posts[2].Text)
	tab.Expect(shown, "t101-2")
}

func TestAThreadsPageSaysEachThingOnceAndPrintsAll(t *testing.T) {
	tab := browsertest.Open(t)
	r := dam()
	r.Posts[8].Parent = r.Posts[2].ID
	tab.Visit(asHTML(t, r))
	above := func(text string) string {
		return fmt.Sprintf(`document.body.innerText.split("THE THREAD")[0].split(%q).length - 1`, text)
	}
	tab.Expect(above(r.Posts[0].Text), "1")
	for _, quote := range r.Evidence.Supports[:mostShown] {
		tab.Expect(above(quote.Text), "1")
	}
	tab.Do(click(".tree summary"), click("[value=comment]"))
	tab.Expect(shown, "t1-2,t1-8") // the filter has opened that branch again

	tab.Do(click(".brief > summary"), medium("print"))
	tab.Expect(`[...document.querySelectorAll(".more blockquote")].map(quote => quote.checkVisibility())`, "true,true")
	tab.Expect(above(r.Note), "1")
	tab.Expect(visibleText(".sheet h3")+".at(-1)", "CAVEAT")
}

func TestAnEnglishReplyAfterAnArabicMentionReadsLeftToRight(t *testing.T) {
	tab := browsertest.Open(t)
	r := flat("x", thread.Deny)
	r.Posts[1].Text = "@محمد_علي not true, 2 ferries run"
	tab.Visit(asHTML(t, r))
	tab.Expect(`[...document.querySelectorAll("#t1-1 .words, .evidence blockquote p, .sheet li q")]`+
		`.map(e => getComputedStyle(e)).map(style => style.direction + " " + style.unicodeBidi)`,
		"ltr isolate,ltr isolate,ltr isolate")
	expectInOrder(t, asBrief(t, r), "“\u2066@محمد_علي not true, 2 ferries run\u2069”")
}

func TestRightToLeftRepliesReadAsOnTheirPlatform(t *testing.T) {
	tab := browsertest.Open(t)
	r := flat("x", thread.Deny, thread.Deny)
	r.Posts[1].Text, r.Posts[2].Text = "@user1 هذا غير صحيح", "\u2066@user1\u2069 זה לא נכון"
	tab.Visit(asHTML(t, r))
	for i, post := range r.Posts[1:] {
		words := fmt.Sprintf(`document.querySelector("#t1-%d .words")`, i+1)
		tab.Expect(words+".textContent", post.Text)
		tab.Expect(`(p => p.getBoundingClientRect().right - p.querySelector("bdi").getBoundingClientRect().right < 1)`+
			"("+words+")", "true")
	}
}
