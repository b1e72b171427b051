package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	mouse "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hearsay/internal/browsertest"
)

type step = chromedp.Action[chromedp.Void]

var (
	click, doubleClick = browsertest.Click, browsertest.DoubleClick
	typeIn, waitFor    = browsertest.Type, browsertest.WaitFor
)

func fill(selector, text string) step { return chromedp.SetValue(chromedp.CSS(selector), text) }

// shown is JavaScript for the text of an element.
func shown(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.textContent`, selector)
}

func shows(selector, part string) string {
	return fmt.Sprintf(`%s.includes(%q)`, shown(selector), part)
}

// inView is JavaScript for whether the focus is on such an element, and that is in the window.
func inView(selector string) string {
	return fmt.Sprintf(`(box => box.top >= 0 && box.bottom <= innerHeight)`+
		`(document.querySelector(%q).getBoundingClientRect())`, selector+":focus")
}

// drop drags files or folders onto the page, as from a file manager.
func drop(paths ...string) step {
	data := &mouse.DragData{Items: []*mouse.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	var steps []step
	for _, kind := range []mouse.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		event := mouse.DispatchDragEventParams{Type: kind, X: 99, Y: 99, Data: data}
		steps = append(steps, browsertest.Command(mouse.DispatchDragEvent, event))
	}
	return chromedp.Steps(steps...)
}

func written(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// expectDownload takes a step that saves a file, and looks into that.
func expectDownload(t *testing.T, tab browsertest.Tab, save step, name, part string) {
	t.Helper()
	dir := t.TempDir()
	allow := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}
	tab.Do(browsertest.Command(browser.SetDownloadBehavior, allow), save)
	var content []byte
	if !browsertest.Eventually(func() bool {
		content, _ = os.ReadFile(filepath.Join(dir, name))
		return strings.Contains(string(content), part)
	}) {
		t.Errorf("%s has %.300q, want %q in it", name, content, part)
	}
}

func TestThePageInABrowser(t *testing.T) {
	limits := DefaultLimits
	limits.Bytes = 4000
	s := start(t, literal{}, limits)
	tab := browsertest.Open(t)
	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(200, chromedp.Navigate(s.url("/")))
	tab.ExpectSound()

	const broken = `{"id": </textarea><b>`
	for _, refused := range []struct {
		send step
		why  string
	}{
		{chromedp.Steps(fill("#text", broken), click(".main")), "damaged or cut short"},
		{drop(t.TempDir()), "is a folder"},
		{drop(written(t, "shot.png", "\x89PNG\r\n\x1a\n")), "is a picture"},
		{drop(written(t, "large.json", strings.Repeat("a", 4001))), "too large"},
	} {
		tab.Do(chromedp.Evaluate[chromedp.Void]("scrollTo(0, 0)"), refused.send)
		tab.Await(shows("[role=alert]", refused.why), "true")
		tab.Expect(inView("[role=alert]"), "true")
		tab.Expect(`document.getElementById("text").value`, broken)
	}

	tab.Do(fill("#text", "The ferry is <b>late</b>\nSays who?\n  It sank"), chromedp.Focus(chromedp.CSS("#text")))
	tab.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	tab.Await(shown("h1"), "The ferry is <b>late</b>")
	tab.ExpectSound()
	tab.Expect(shown(".tree ol .words"), "It sank")

	tab.Do(click(".tools details:first-of-type summary"), fill("[name=note]", "rang the port"), click("#add-note"))
	tab.Await(shows(".sheet", "rang the port"), "true")
	tab.Do(click(".tools details:last-of-type summary"), fill(".tools [name=claim]", "It sank"), click("#restate"))
	tab.Await(shown("h1"), "It sank")
	tab.Expect(shown(".tree ol .badge"), "support")
	expectDownload(t, tab, click("[value=md]"), "hearsay.md", "rang the port")
	expectDownload(t, tab, click("[value=xlsx]"), "hearsay.xlsx", "xl/workbook.xml")

	tab.Do(drop(written(t, "status.json", status("101", "null", "From two files")),
		written(t, "context.json", `{"ancestors":[],"descendants":[`+status("102", `"101"`, "no")+`]}`)))
	tab.Await(shown("h1"), "From two files")
	tab.Expect(shown(".tree .words"), "no")

	orphan := written(t, "orphan.csv", "thread_id,id,parent_id,text\na,a,,First\na,b,lost,no\nc,c,,Second\n")
	tab.Do(click(".again > summary"), chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{orphan}), click(".main"))
	tab.Await(`document.querySelectorAll(".entry").length`, "2")
	tab.Expect(shows(".notes", "Repaired"), "true")
	expectDownload(t, tab, click("[value=csv]"), "hearsay.csv", "Second")
}

func TestThePageWaitsInTheOpen(t *testing.T) {
	model, limits := &stepped{step: make(chan struct{})}, DefaultLimits
	limits.Queue = 1
	s := start(t, model, limits)
	tab := browsertest.Open(t)
	tab.Load(200, chromedp.Navigate(s.url("/")))

	other := s.later(t.Context(), "other\na\nb")
	model.step <- struct{}{}
	tab.Do(fill("#text", bridge), click(".main"))
	tab.Await(shows("[role=alert]", "busy"), "true")
	model.step <- struct{}{}
	<-other

	tab.Do(click(".main"))
	model.step <- struct{}{}
	tab.Await(shown(".progress [role=status]"), "Reading… 25%")
	close(model.step)
	tab.Await(shown("h1"), "The bridge is closed")
}
