package server

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

// twoTrees is an invented table, in which either of two columns could name each post's parent.
const twoTrees = `key,"left, or",right,words
a1,,,The old bridge has been closed since this morning
b2,a1,a1,Where did you hear that from then?
c3,b2,a1,The council <b>posted</b> it an hour ago
d4,a1,c3,I drove over it ten minutes ago myself
e5,d4,b2,Then they must have opened it again
`

func TestColumnsAreChosenOnThePage(t *testing.T) {
	s, tab := startDesk(t), browsertest.Open(t)
	const depths = `[...document.querySelectorAll(".outline li")].map(line => line.className.at(-1) + line.innerText[0])`
	const menus = `[...document.querySelectorAll("#chooser select")].map(menu => menu.value)`
	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.Do(drop(written(t, "posts.csv", twoTrees)))
	tab.Await(depths, "0T,1W,2T,1I,2T")
	tab.Expect(menus, "id=key,parent=left, or,,text=words")
	tab.Expect(shows("#send .failure", "could hold the post that each reply answers")+
		`+ " " + /--\w|pipeline/.test(document.body.innerText)`, "true false")
	tab.Expect(`document.documentElement.scrollWidth <= innerWidth && !document.querySelector("#chooser td b")`, "true")

	third := chromedp.Focus(chromedp.CSS("#chooser td:nth-child(3) select"))
	tab.Do(third, chromedp.KeyEvent("the id"))
	tab.Await(depths, "0T,1W,2T,1T,2I")
	tab.Expect(menus, "id=key,,parent=right,text=words")
	tab.Do(click("#read-columns"))
	tab.Await(shown("#t1-2 .words"), "Then they must have opened it again")

	// A table that raises no question can be changed too, and its menus go with it.
	tab.Do(click(".again > summary"), fill("#text", "id,parent,text,author\n1,,First,ana\n2,1,Second,bo\n"),
		click(".options summary"), click("#choose-columns"))
	tab.Await(depths, "0a,1b")
	tab.Do(chromedp.Focus(chromedp.CSS("#chooser td:nth-child(4) select")), chromedp.KeyEvent(kb.Home))
	tab.Await(depths, "0F,1S")
	tab.Do(typeIn("#text", "3"))
	tab.Await(menus, "")
}

func TestAPageSaysInWordsWhichColumnsWereRead(t *testing.T) {
	s := startDesk(t)
	s.post(t.Context(), "text/plain", "Ref,Responding To,Comment\na1,,The bridge is closed\nb2,a1,Says who?\n")
	s.call(t, "GET /cases/1", "").expect(t, 200,
		"read with “Comment” as the post&#39;s text, “Ref” as the post&#39;s id, "+
			"“Responding To” as the id that it answers</li>")
	const offer = `a.csv: all rows are one thread; if the column "v" tells threads apart, give `
	if got := inWords(offer + `--columns "text=My words,thread=v"`); got != offer+"other columns, under “More options”" {
		t.Error(got)
	}
}
