package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestACaseThroughTheAPI(t *testing.T) {
	s := startDesk(t)
	s.call(t, "GET /v1/cases", "").expect(t, 200, `{"cases":[],"total":0}`)
	s.post(t.Context(), "text/plain", bridge).expect(t, 200, `"cases":[1]`)
	for _, c := range []struct {
		route, body string
		status      int
		part        string
	}{
		{"PUT /v1/cases/1/stance", `{"version":1,"post":"2","stance":"deny"}`, 200, `"review":"corrected"`},
		{"PUT /v1/cases/1/stance", `{"version":1,"post":"2","stance":"query"}`, 409, "another tab"},
		{"PUT /v1/cases/1/stance", `{"version":2,"post":"2","stanse":"query"}`, 400, `needs \"stance\"`},
		{"PUT /v1/cases/1/stance", `{"version":2,"post":"2","stance":"yes"}`, 400, "support, deny"},
		{"PUT /v1/cases/1/note", `{"note":"rang"}`, 400, "version"},
		{"PUT /v1/cases/1/note", `{"version":1,"note":"rang the council"}`, 200, `"version":3`},
		{"PUT /v1/cases/1/status", `{"version":3,"status":"debunked"}`, 200, `"status":"debunked"`},
		{"PUT /v1/cases/1/claim", `{"version":4,"claim":"it is  open"}`, 200, `says it is open","stance":"support"`},
		{"GET /v1/cases?q=rang&status=debunked", "", 200, `"claim":"it is open"`},
		{"GET /v1/cases/1/save?format=md", "", 200, "rang the council"},
		{"GET /v1/labels", "", 200,
			`"text":"I drove over it","stance":"deny"},{"id":"3","parent":"1","text":"The council says it is open"}`},
		{"GET /v1/queue", "", 200, `"text":"My bus crossed"`},
		{"GET /v1/cases/1/seen", "", 200, "[]"},
		{"GET /v1/cases/x", "", 404, "no such case"},
		{"GET /cases/2", "", 404, "not on the desk"},
		{"DELETE /v1/cases/1?version=4", "", 409, "changed"},
	} {
		s.call(t, c.route, c.body).expect(t, c.status, c.part)
	}
	again := s.post(t.Context(), "text/plain", strings.Replace(bridge, "\n", "\nA new reply\n", 1))
	for _, part := range []string{`"cases":[1]`, `"restated":"it is open"`, `drove over it","stance":"deny"`} {
		again.expect(t, 200, part)
	}
	back := s.call(t, "PUT /v1/cases/1/claim", `{"version":6,"claim":""}`)
	back.expect(t, 200, `"claim":"The bridge is closed"`)
	s.call(t, "DELETE /v1/cases/1?version=7", "").expect(t, 200, `"deleted":1`)
	s.call(t, "GET /v1/cases/1", "").expect(t, 404, "no such case")
}

func TestAChangeCanBeAnsweredWithoutThePosts(t *testing.T) {
	s := startDesk(t)
	s.post(t.Context(), "text/plain", bridge)
	s.send(t.Context(), http.MethodPut, "/v1/cases/1/stance",
		strings.NewReader(`{"version":1,"post":"2","stance":"deny"}`),
		map[string]string{"Prefer": "return=minimal"}).expect(t, 200, `"posts":[],`)
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, `"review":"corrected"`)
}

func TestTheFormWorksWithNoScript(t *testing.T) {
	s := startDesk(t)
	send := func(contentType, body string) reply {
		return s.send(t.Context(), http.MethodPost, "/", strings.NewReader(body),
			map[string]string{"Content-Type": contentType})
	}
	send(upload(bridge)).expect(t, 200, `data-case="1"`)
	send(upload(jsonThread("a", "no")+jsonThread("b", "no"))).expect(t, 200, `href="cases/3"`)
	refused := send(upload(`{"id": </textarea>`))
	refused.expect(t, 400, "&lt;/textarea&gt;</textarea>")
	refused.expect(t, 400, `role="alert" tabindex="-1" autofocus>`)
}

func TestCoverageAndLinksToPosts(t *testing.T) {
	const (
		path    = "/r/orvale/comments/a1/ferry/"
		listing = `[{"kind":"Listing","data":{"children":[{"kind":"t3","data":{"id":"a1","title":"The ferry sank",
			"num_comments":1655,"permalink":"` + path + `"}}]}},
			{"kind":"Listing","data":{"children":[{"kind":"t1","data":{"id":"c1","parent_id":"t3_a1","link_id":"t3_a1",
			"body":"The ferry sank, I saw it","permalink":"` + path + `c1/"}},
			{"kind":"more","data":{"count":5,"parent_id":"t3_a1","children":["c2"]}}]}}]`
		address = "https://www.reddit.com" + path + "c1/"
		covered = "1 of 1,655 replies were in the input"
	)
	s := startDesk(t)
	inJSON := []string{`"coverage":{"read":1,"total":1655}`, `"url":"` + address + `"`}
	onPage := []string{covered, `href="` + address + `"`}
	for _, c := range []struct {
		route, body string
		parts       []string
	}{
		{"POST /v1/predict", listing, inJSON},
		{"GET /cases/1", "", onPage},
		{"PUT /v1/cases/1/claim", `{"version":1,"claim":"ferry sank"}`, inJSON},
		{"GET /v1/cases/1/save?format=html", "", onPage},
		{"GET /v1/cases/1/save?format=md", "", []string{covered, address}},
	} {
		got := s.call(t, c.route, c.body)
		for _, part := range c.parts {
			got.expect(t, 200, part)
		}
	}
}

func TestADebunkIsJudgedByItsRumour(t *testing.T) {
	const debunk = "No, the dam has not burst\nNo, I am on it\nNo, says the water board\n" +
		"No, that video is old\nNo, all dry"
	const denies = "first post denies this rumour"
	s := startDesk(t)
	s.post(t.Context(), "text/plain", debunk).expect(t, 200, `"veracity":"false"`)
	for _, path := range []string{"/", "/cases/1", "/teach", "/v1/cases/1/save?format=md", "/v1/cases/1/save?format=csv"} {
		s.call(t, "GET "+path, "").expect(t, 200, denies)
	}
	restated := s.call(t, "PUT /v1/cases/1/claim", `{"version":1,"claim":"The dam has burst"}`)
	for _, part := range []string{
		`"veracity":"false"`, `"restated":"The dam has burst"`, `has not burst","stance":"deny"`,
	} {
		restated.expect(t, 200, part)
	}
	s.call(t, "PUT /v1/cases/1/stance", `{"version":2,"post":"1","stance":"support"}`).expect(t, 200, "corrected")
	if strings.Contains(s.call(t, "GET /cases/1", "").body, denies) {
		t.Error("the first post is still called a debunk")
	}
}

func TestASecondPageErasesNothing(t *testing.T) {
	page := func(replies ...string) string {
		posts := []string{`{"id":"s","text":"The bridge is closed"}`}
		for _, text := range replies {
			posts = append(posts, fmt.Sprintf(`{"id":%[1]q,"parent":"s","author":%[1]q,"text":%[1]q}`, text))
		}
		return `{"id":"bridge","posts":[` + strings.Join(posts, ",") + "]}"
	}
	s := startDesk(t)
	s.post(t.Context(), jsonType,
		page("No, I drove over it", "No, says the council", "No, an old photo", "No, my bus crossed"))
	second := s.post(t.Context(), jsonType, page("Oh dear"))
	for _, part := range []string{
		`"cases":[1]`, `"veracity":"false"`, `"absent":true`,
		"1 new reply; 4 earlier replies are not in this copy, and are kept; the verdict is still false.",
	} {
		second.expect(t, 200, part)
	}
	s.call(t, "GET /v1/cases?news=1", "").expect(t, 200, `"with_news":1`)
	s.call(t, "PUT /v1/cases/1/read", `{"version":2}`).expect(t, 200, "1 new reply")
	s.call(t, "GET /v1/cases?news=1", "").expect(t, 200, `"total":0`)
	s.call(t, "GET /v1/backup", "").expect(t, 200, "SQLite format 3")
}

func TestAModelOfOwnClasses(t *testing.T) {
	s := startWith(t, ownClasses{"agree", "disagree", "other"}, Options{Desk: t.TempDir()})
	s.post(t.Context(), "text/plain", bridge).expect(t, 200, `"stance":"disagree"`)
	s.call(t, "PUT /v1/cases/1/stance", `{"version":1,"post":"2","stance":"deny"}`).expect(t, 400, "agree, disagree")
	s.call(t, "PUT /v1/cases/1/stance", `{"version":1,"post":"2","stance":"agree"}`).expect(t, 200, "corrected")
	s.call(t, "PUT /v1/cases/1/stance", `{"version":2,"post":"3","stance":"disagree"}`).expect(t, 200, "confirmed")
	for path, part := range map[string]string{
		"/":                           "no verdict",
		"/cases/1":                    `<button value="agree" aria-pressed="true"`,
		"/v1/labels":                  `"text":"I drove over it","stance":"agree"`,
		"/v1/cases/1/save?format=csv": "disagree",
	} {
		s.call(t, "GET "+path, "").expect(t, 200, part)
	}
}

func TestTheDeskShowsRightToLeftAfterAMention(t *testing.T) {
	s := startDesk(t)
	s.post(t.Context(), jsonType, `{"id":"a","posts":[{"id":"a","text":"@town الجسر مغلق"},`+
		`{"id":"b","parent":"a","text":"@ann <i>לא נכון, הגשר פתוח"}]}`)
	const claim = `dir="rtl"><bdi>@town</bdi> الجسر`
	s.call(t, "GET /", "").expect(t, 200, claim)
	queue := s.call(t, "GET /teach", "")
	queue.expect(t, 200, claim)
	queue.expect(t, 200, `dir="rtl"><bdi>@ann</bdi> &lt;i&gt;לא`)
}
