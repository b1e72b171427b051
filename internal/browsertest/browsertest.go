// Package browsertest drives headless Chromium for the tests of pages.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// The widths, in CSS pixels, at which pages are checked.
const (
	Phone   = 360
	Desktop = 1200
)

const patience = 3 * time.Minute

// Start returns the context of a tab in the chromium on PATH.
func Start(ctx context.Context) (context.Context, context.CancelFunc, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, stopClock := context.WithTimeout(ctx, patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	return ctx, func() { closeTab(); stopBrowser(); stopClock() }, nil
}

// Screen sets the width of the window and its colour scheme, light or dark.
func Screen(width int64, scheme string) chromedp.Action[chromedp.Void] {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	return chromedp.Steps(chromedp.EmulateViewport(width, 800),
		Command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}))
}

// Command makes a step of a command of the DevTools protocol.
func Command[P, R any](command cdp.Command[P, R], parameters P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, parameters)
		return err
	})
}

// Tab is a browser tab whose failures fail a test.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Open starts a browser for the test, which is skipped where there is none.
func Open(t testing.TB) Tab {
	t.Helper()
	ctx, stop, err := Start(context.Background())
	if err != nil {
		t.Skipf("needs chromium: %v", err)
	}
	t.Cleanup(stop)
	return Tab{t, ctx}
}

// Do runs steps in order.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// Visit opens a page from a file, and checks that it is sound.
func (tab Tab) Visit(page string) {
	tab.t.Helper()
	path := filepath.Join(tab.t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		tab.t.Fatal(err)
	}
	tab.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
	tab.ExpectSound()
}

// Load runs steps that lead to a new page, waits for it, and checks its status.
func (tab Tab) Load(status int, steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	response, err := chromedp.RunResponse(tab.ctx, steps...)
	if err != nil {
		tab.t.Fatal(err)
	}
	if int(response.Status) != status {
		tab.t.Errorf("the page came with status %d, want %d", int(response.Status), status)
	}
}

// Expect checks what a JavaScript expression gives, as a string.
func (tab Tab) Expect(expression, want string) {
	tab.t.Helper()
	got, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	if got != want {
		tab.t.Errorf("%s = %q, want %q", expression, got, want)
	}
}

// Await is Expect for what takes a moment, or comes with the next page.
func (tab Tab) Await(expression, want string) {
	tab.t.Helper()
	loaded := `document.readyState === "complete" && String(` + expression + `) === ` + strconv.Quote(want)
	if !Eventually(func() bool {
		met, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](loaded))
		return met
	}) {
		tab.Expect(expression, want)
		tab.logPage()
		tab.t.FailNow()
	}
}

func (tab Tab) logPage() {
	tab.t.Helper()
	text, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[string](`location + " " + document.body.innerText`))
	tab.t.Logf("the page is %.3000q", text)
}

// Eventually reports whether a condition comes to hold within half a minute.
func Eventually(holds func() bool) bool {
	for started := time.Now(); time.Since(started) < 30*time.Second; time.Sleep(20 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// ExpectSound checks that the page's policy admits its style, that it fits the
// window, that its links within the page lead somewhere, and that it loaded nothing.
func (tab Tab) ExpectSound() {
	tab.t.Helper()
	tab.Expect(`document.styleSheets.length`, "1")
	tab.Expect(`document.documentElement.scrollWidth <= innerWidth ? "" : [...document.querySelectorAll("main *")]`+
		`.filter(e => e.getBoundingClientRect().right > innerWidth)`+
		`.map(e => e.tagName + "." + e.className) + " too wide"`, "")
	tab.Expect(`[...document.querySelectorAll("a[href^='#']")].filter(a => !document.querySelector(a.hash)).length`, "0")
	tab.Expect(`performance.getEntriesByType("resource").map(r => r.name)`, "")
}
