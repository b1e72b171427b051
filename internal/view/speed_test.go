package view

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hearsay/internal/browsertest"
	"hearsay/thread"
)

// BenchmarkOpeningAReport times Chromium until it has laid out a page of 2,000 threads, each with 28 replies.
func BenchmarkOpeningAReport(b *testing.B) {
	readings := make([]thread.Reading, 2000)
	for i := range readings {
		readings[i] = flat(fmt.Sprint("thread", i), slices.Repeat(thread.Stances, 7)...)
		for j := range readings[i].Posts {
			readings[i].Posts[j].Text += strings.Repeat(fmt.Sprintf(" and %c word", 'a'+j), 10)
		}
	}
	path := filepath.Join(b.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(asHTML(b, readings...)), 0o644); err != nil {
		b.Fatal(err)
	}
	tab := browsertest.Open(b)
	tab.Do(chromedp.Navigate("about:blank"))
	for b.Loop() {
		tab.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
		tab.Expect(`document.querySelector(".entry:last-child").offsetTop > innerHeight`, "true")
	}
}
