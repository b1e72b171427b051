package server

import (
	"testing"

	"github.com/chromedp/chromedp"

	"hearsay/internal/browsertest"
	"hearsay/internal/match/factcheck"
	logs "hearsay/internal/progress"
	"hearsay/thread"
)

func deskWithStories(t *testing.T, options Options) site {
	s := startWith(t, literal{}, options)
	for _, text := range []string{
		"The Northtown dam has burst\n\nOh dear", "BREAKING: dam at Northtown has burst\n\nReally?",
		"A whale is stranded on the east beach\n\nPoor thing",
	} {
		s.post(t.Context(), "text/plain", text).expect(t, 200, `"cases"`)
	}
	return s
}

func TestAChoiceOfStoriesStays(t *testing.T) {
	options := Options{Desk: t.TempDir()}
	s := deskWithStories(t, options)
	s.call(t, "GET /v1/cases/2/story", "").expect(t, 200, `"threads":2`)
	s.call(t, "PUT /v1/cases/1/story", `{}`).expect(t, 400, "with")
	s.call(t, "PUT /v1/cases/1/story", `{"with":9}`).expect(t, 404, "case 9")
	s.call(t, "PUT /v1/cases/1/story", `{"with":3}`).expect(t, 200, "whale")
	s.call(t, "DELETE /v1/cases/2/story", "").expect(t, 200, `{"cases":[{"id":2,`)

	again := startWith(t, literal{}, options)
	again.call(t, "GET /v1/cases/2/story", "").expect(t, 200, `"threads":1`)
	again.call(t, "GET /v1/cases/2/seen", "").expect(t, 200, "[]")
	again.call(t, "GET /stories/2", "").expect(t, 200, "Merge with")
	again.call(t, "GET /v1/cases/3/story", "").expect(t, 200, `"id":"1"`)
	again.post(t.Context(), "text/plain", "A whale stranded on east beach!\n\nSad").expect(t, 200, `"cases":[4]`)
	again.call(t, "GET /v1/cases/1/story", "").expect(t, 200, `"threads":3`)
}

func TestPublishedChecksAndSettledCasesStandBesideACase(t *testing.T) {
	options := Options{Desk: t.TempDir(), FactChecks: t.TempDir()}
	file := &factcheck.File{Checks: []thread.Check{{Claim: "A whale is stranded on the east beach.", Rating: "True"}}}
	if _, err := factcheck.Add(t.Context(), options.FactChecks, []*factcheck.File{file}, logs.To(nil)); err != nil {
		t.Fatal(err)
	}
	s := deskWithStories(t, options)
	s.call(t, "GET /cases/3", "").expect(t, 200, "rates it")
	s.call(t, "GET /v1/cases/2", "").expect(t, 200, `"fact_checks":[]`)
	s.call(t, "PUT /v1/cases/1/status", `{"version":1,"status":"debunked"}`).expect(t, 200, "debunked")
	s.call(t, "GET /v1/cases/2", "").expect(t, 200, `"fact_checks":[{"id":"case 1"`)
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, `"fact_checks":[]`)

	plain := startWith(t, literal{}, Options{FactChecks: options.FactChecks})
	plain.post(t.Context(), "text/plain", "Whale stranded on the east beach\n\nSad").expect(t, 200, `"rating":"True"`)
}

func TestStoriesInABrowser(t *testing.T) {
	s, tab := deskWithStories(t, Options{Desk: t.TempDir()}), browsertest.Open(t)
	tab.Do(browsertest.Screen(browsertest.Phone, "light"))
	tab.Load(200, chromedp.Navigate(s.url("/stories")))
	tab.Expect(shown("h1"), "1 story")
	tab.Load(200, click(".cases a"))
	tab.ExpectSound()
	tab.Load(200, fill("#merging input", "3"), click("#merging button"))
	tab.Await(`document.querySelectorAll(".take-out").length`, "3")
	tab.Load(200, click(`.take-out[value="1"]`))
	tab.Await("location.pathname", "/stories/2")
	tab.Await(`document.querySelectorAll(".take-out").length`, "2")
}
