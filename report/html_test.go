package report

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"pgregory.net/rapid"

	"hearsay/internal/browsertest"
	"hearsay/thread"
)

func asHTML(t *testing.T, readings ...thread.Reading) string {
	t.Helper()
	var out strings.Builder
	render(t, NewHTML(&out), readings...)
	return out.String()
}

func TestHTMLShowsTheEvidence(t *testing.T) {
	expectInOrder(t, asHTML(t, bridge()), "<title>The old bridge", `"word">false`, "confidence 0.71", "Others agree", `href="#t1-4"`,
		"not a fact check", "33%", "12 h", "Strongest denials", "Not true", "Those barriers", "Strongest questions", `id="t1-4"`, "</html>")
	expectInOrder(t, asHTML(t), "0 threads", "</html>")
	expectInOrder(t, asHTML(t, thread.Reading{}), "not in the input", "</html>")
}

func TestTimeline(t *testing.T) {
	r := bridge()
	r.Posts[6].Time = time.Time{}
	got := newDigest(r).Timeline()
	var denials []int
	for _, cell := range got.Lanes[1].Cells {
		denials = append(denials, cell.Count)
	}
	if want := "[2 min 5 min 10 min 30 min 1 h 2 h] [0 0 0 2 0 0] 1"; fmt.Sprint(got.Periods, denials, got.Undated) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestTimelineCountsEveryReplyOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := flat("x")
		delays := rapid.SliceOfN(rapid.IntRange(-10, 2_000_000), 1, 20).Draw(t, "minutes")
		for i, minutes := range delays {
			r.Posts = append(r.Posts, post(fmt.Sprint(i), "x", thread.Stances[i%4], 0.5, minutes, "reply"))
		}
		got, total := newDigest(r).Timeline(), 0
		for _, lane := range got.Lanes {
			if len(lane.Cells) != len(got.Periods) || len(lane.Cells) > mostPeriods {
				t.Fatalf("%d cells under %v", len(lane.Cells), got.Periods)
			}
			for _, cell := range lane.Cells {
				total += cell.Count
			}
		}
		if total != len(delays) {
			t.Fatalf("counted %d of %d", total, len(delays))
		}
	})
}

func TestInABrowser(t *testing.T) {
	tab := browsertest.Open(t)
	folder := t.TempDir()
	visit := func(name, page string) {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
		tab.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
		tab.ExpectSound()
	}
	const shown = `[...document.querySelectorAll(".tree .post")].filter(p => p.checkVisibility()).map(p => p.id)`
	const paper = `getComputedStyle(document.body).backgroundColor`

	tab.Do(browsertest.Screen(browsertest.Desktop, "light"))
	visit("one.html", asHTML(t, bridge()))
	tab.Expect(paper, "rgb(246, 244, 239)")
	tab.Expect(shown, "t1-1,t1-2,t1-3,t1-4,t1-5,t1-6")
	tab.Do(chromedp.Focus(chromedp.CSS("[value=all]")), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight))
	tab.Expect(shown, "t1-1,t1-2,t1-3,t1-4") // the denials, and what they answer
	tab.Do(chromedp.KeyEvent(kb.ArrowRight))
	tab.Expect(shown, "t1-1")
	tab.Do(chromedp.Click(chromedp.CSS(".reasons a")))
	tab.Expect(shown, "t1-1,t1-4") // a link leads past the filter

	tab.Do(browsertest.Screen(browsertest.Phone, "dark"))
	visit("many.html", asHTML(t, poisoned(), chain(600), bridge()))
	tab.Expect(paper, "rgb(20, 23, 27)")
	tab.Expect(shown, "")
	tab.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	tab.Expect(shown+".length", "600")
	tab.Expect(`[...document.querySelectorAll(".entry")].map(entry => entry.open = true)`, "true,true,true")
	tab.ExpectSound()
	tab.Expect(`document.querySelectorAll("script, img").length`, "0")
	tab.Expect(`document.querySelector("#t1-1 .words").textContent`, Plain(hostile))

	visit("run.html", written(t, func(w io.Writer) error { return RunPage(w, trainingRun()) }))
	tab.Expect(`[...document.images].map(image => image.naturalWidth > 0)`, "true,true,true,true")
}
