package server

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

// drop is JavaScript that drops a file on the page; content is an expression.
func drop(name, content string) string {
	return fmt.Sprintf(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %q));
		return document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})()`, content, name)
}

func TestThePageInABrowser(t *testing.T) {
	limits := DefaultLimits
	limits.Bytes = 4000
	s := start(t, &echo{}, limits)
	tab := browsertest.Open(t)
	text, submit := chromedp.CSS("#text"), chromedp.Click(chromedp.CSS("button"))
	const failure = `document.getElementById("failure").textContent`

	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.ExpectSound()

	const broken = `{"id": </textarea><b>`
	tab.Load(400, chromedp.SetValue(text, broken), submit)
	tab.Expect(failure+`.includes("JSON")`, "true")
	tab.Expect(`document.getElementById("text").value`, broken)

	tab.Do(chromedp.SetValue(text, "The ferry is <b>late</b>\nSays who?\n  The captain"), chromedp.Focus(text))
	tab.Load(200, chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	tab.ExpectSound()
	tab.Expect(`document.querySelector("h1").textContent`, "The ferry is <b>late</b>")
	tab.Expect(`document.querySelector(".tree ol .words").textContent`, "The captain")
	tab.Expect(`document.querySelector(".caveat").textContent`, "Not a fact check.")

	tab.Expect(drop("large.json", `"a".repeat(4001)`), "false")
	tab.Expect(failure+`.includes("too large")`, "true")
	two := fmt.Sprintf("%q", jsonThread("a", "no")+jsonThread("b", "no"))
	tab.Load(200, chromedp.Evaluate[chromedp.Void](drop("two.jsonl", two)))
	tab.Expect(`document.querySelectorAll(".entry").length`, "2")

	path := filepath.Join(t.TempDir(), "orphan.csv")
	if err := os.WriteFile(path, []byte("thread_id,id,parent_id,text\na,a,,From a file\na,b,lost,no\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	tab.Load(200, chromedp.Click(chromedp.CSS(".again summary")), chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}), submit)
	tab.Expect(`document.querySelector("h1").textContent`, "From a file")
	tab.Expect(`document.querySelector(".notes li").textContent.startsWith("Repaired")`, "true")
}
