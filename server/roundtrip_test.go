package server

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hearsay/internal/browsertest"
)

func TestASavedFileComesBackWhole(t *testing.T) {
	first, tab := startDesk(t), browsertest.Open(t)
	first.post(t.Context(), "text/plain", bridge)
	first.post(t.Context(), "text/plain", strings.NewReplacer("\nMy bus crossed", "", "2011", "2012").Replace(bridge))
	for part, change := range map[string]string{
		"claim": `"claim":"it is open"`, "note": `"note":"=rang, twice\nno answer"`, "status": `"status":"checking"`,
	} {
		first.call(t, "PUT /v1/cases/1/"+part, `{"version":9,`+change+"}").expect(t, 200, "")
	}
	first.call(t, "PUT /v1/cases/1/stance", `{"version":9,"post":"2","stance":"deny","by":"Ana"}`).expect(t, 200, "")
	const outcome = `[document.querySelector("h1").textContent, document.querySelector("#note, [name=note]").value,
		...[...document.querySelectorAll(".post")].filter(p => /corrected|confirmed/.test(p.textContent)).map(p => p.id),
		...["#t1-0 .words", "#t1-1 .badge", "#t1-2 .badge"].map(part => document.querySelector(part).textContent)].join("|")`
	for _, format := range []string{"csv", "xlsx", "json"} {
		path := written(t, "case."+format, first.call(t, "GET /v1/cases/1/save?format="+format, "").body)
		for _, s := range []site{start(t, literal{}, DefaultLimits), startDesk(t), first} {
			tab.Load(200, chromedp.Navigate(s.url("/")))
			tab.Do(drop(path))
			tab.Await(outcome, "it is open|=rang, twice\nno answer|t1-1|The bridge is closed|deny|support")
			tab.Expect(shows("#t1-1", "corrected by Ana")+"&&"+shows(".facts", "checking"), "true")
			tab.Expect(`[...document.querySelectorAll(".earlier, .post:has(.absent) .words")].map(p => p.textContent)`,
				"That photo is from 2011,My bus crossed")
		}
	}
	first.call(t, "GET /v1/cases", "").expect(t, 200, `"total":1,`)
}
