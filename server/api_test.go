package server

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

// upload returns the type and body of a form with text and files, given as name and content.
func upload(text string, files ...[2]string) (string, string) {
	var body strings.Builder
	w := multipart.NewWriter(&body)
	for _, file := range files {
		part, _ := w.CreateFormFile("file", file[0])
		_, _ = io.WriteString(part, file[1])
	}
	_ = w.WriteField("text", text)
	w.Close()
	return w.FormDataContentType(), body.String()
}

// status is an invented post of Mastodon; its parent is JSON.
func status(id, parent, text string) string {
	return fmt.Sprintf(`{"id":%q,"in_reply_to_id":%s,"content":"<p>%s</p>","account":{"acct":"user1"}}`, id, parent, text)
}

func TestEveryWayToSendAThread(t *testing.T) {
	s := start(t, &echo{}, DefaultLimits)
	const exported, typed = "a<:claim | ar<a:no", "1<:claim | 2<1:no"
	const table = "thread_id,id,parent_id,text\na,a,,claim\na,ar,a,no\n"
	check := func(name, want string) func(contentType, body string) {
		return func(contentType, body string) {
			if got := s.post(t.Context(), contentType, body).outline(); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
	check("JSON", exported)("application/json", jsonThread("a", "no"))
	check("curl's default type", exported)("application/x-www-form-urlencoded", jsonThread("a", "no"))
	check("gzip", exported)("", gzipped(jsonThread("a", "no")))
	check("CSV", exported)("text/csv", table)
	check("pasted CSV", exported)(upload(table))
	check("a file before text", exported)(upload("other", [2]string{"a.json", jsonThread("a", "no")}))
	check("a status and its context", "101<:claim | 102<101:no")(upload("",
		[2]string{"context.json", `{"ancestors":[],"descendants":[` + status("102", `"101"`, "no") + `]}`},
		[2]string{"status.json", status("101", "null", "claim")}))
	check("lines", typed)("text/plain; charset=utf-8", "\ufeff  claim\r\n\r\n no \r\n")
	const wide = "\xff\xfec\x00l\x00a\x00i\x00m\x00\n\x00n\x00o\x00"
	check("a text file in UTF-16", typed)(upload("", [2]string{"A.TXT", wide}))
	check("a bracket", "1<:[Breaking] claim | 2<1:no")(upload("[Breaking] claim\nno"))
	check("nested lines", "1<:s | 2<1:a | 3<2:b | 4<3:c | 5<2:d | 6<1:e")(upload("s\na\n\tb\n      c\n  d\ne"))
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	limits := DefaultLimits
	limits.Bytes, limits.UnpackedBytes, limits.Threads, limits.Posts = 2000, 10_000, 2, 3
	s := start(t, &echo{}, limits)
	check := func(status int, cause string) func(contentType, body string) {
		return func(contentType, body string) { s.post(t.Context(), contentType, body).expect(t, status, cause) }
	}
	check(400, "is empty")("text/plain", " \n")
	check(400, "is empty")("text/plain", "\ufeff")
	check(400, "JSON")("text/plain", `{"id": "a", "posts": [`)
	check(400, `"ask":"columns"`)("text/plain", "id,parent_id,words\n1,,claim")
	check(400, "known format")("application/json", "claim\nno")
	check(400, "known format")("text/plain", "```json\n"+jsonThread("a", "no")+"```")
	check(400, "notes.doc")(upload("", [2]string{"notes.doc", "claim\nno"}))
	check(400, "is a picture")(upload("", [2]string{"shot", "\x89PNG\r\n\x1a\n\x00\xff"}))
	check(400, "is a PDF")(upload("", [2]string{"a.json", jsonThread("a", "no")}, [2]string{"b.pdf", "%PDF-1.7\n"}))
	check(400, "is a saved web page")(upload("", [2]string{"x.html", "<!doctype html><p>claim"}))
	check(400, "If it is a folder")(upload("", [2]string{"exports", ""}))
	check(400, "damaged or cut short")(upload("", [2]string{"a.json", jsonThread("a", "no")[:40]}))
	check(413, "larger than 2000 bytes")(upload(strings.Repeat("a", 2001)))
	check(400, "form is broken")(formType+"; boundary=x", "--x\r\n\r\ncut short")
	check(413, "larger than 2000 bytes")("text/plain", strings.Repeat("a", 2001))
	check(413, "unpacks to more")("", gzipped(jsonThread("a", strings.Repeat("no", 10_000))))
	check(413, "has 3 threads")("", jsonThread("a", "no")+jsonThread("b", "no")+jsonThread("c", "no"))
	check(413, "has 4 posts")("", jsonThread("a", "no")+jsonThread("b", "no"))
	check(413, "has 4 posts")("text/plain", "a\nb\nc\nd")
	check(500, "out of order")("text/plain", "fail")
	check(500, `internal error: broken"`)("text/plain", "panic")
	check(200, `\u009b\u202e`)("text/plain", "a\nb\nc\u009b\u202e")

	ofNoStatedLength := io.MultiReader(strings.NewReader(strings.Repeat("a", 2001)))
	s.send(t.Context(), http.MethodPost, "/v1/predict", ofNoStatedLength, nil).expect(t, 413, "larger than")
	start(t, &echo{}, DefaultLimits).post(t.Context(), "text/plain", strings.Repeat("a", 100_001)).
		expect(t, 413, `is longer than`)
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := start(t, &echo{}, DefaultLimits)
	for _, c := range []struct {
		name, value string
		status      int
	}{
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403}, {"Sec-Fetch-Site", "same-origin", 200},
		{"Origin", "http://other.example", 403}, {"Origin", s.url(""), 200},
		{"Host", "other.example:80", 403}, {"Host", "localhost.example", 403},
		{"Host", "LocalHost:80", 200}, {"Host", "[::1]:80", 200},
	} {
		got := s.send(t.Context(), http.MethodPost, "/v1/predict", strings.NewReader(jsonThread("a", "no")),
			map[string]string{c.name: c.value})
		if got.status != c.status {
			t.Errorf("%s: %s gives %d, want %d", c.name, c.value, got.status, c.status)
		}
	}
}

func TestEveryRouteIsGuarded(t *testing.T) {
	s := startDesk(t)
	s.post(t.Context(), "text/plain", bridge)
	for route := range allRoutes() {
		method, path, _ := strings.Cut(strings.NewReplacer("{id}", "1", "{$}", "").Replace(route), " ")
		headers := []map[string]string{{"Host": "other.example"}}
		if method != http.MethodGet {
			headers = append(headers, map[string]string{"Sec-Fetch-Site": "cross-site"}, map[string]string{"Origin": "null"})
		}
		for _, header := range headers {
			body := strings.NewReader(`{"version":1,"post":"2","stance":"deny","status":"verified","note":"a","claim":"a"}`)
			s.send(t.Context(), method, path+"?version=1", body, header).expect(t, 403, "error")
		}
	}
	s.call(t, "GET /v1/cases/1", "").expect(t, 200, `"version":1,`)
}

func TestAResultIsSavedAndReadAgainWithNoDesk(t *testing.T) {
	s := start(t, literal{}, DefaultLimits)
	answer := s.post(t.Context(), "text/plain", "Look at this picture\nYes, the café is shut")
	for format, part := range map[string]string{
		"html": "<!doctype html>", "csv": "\ufeffthread_id,", "xlsx": "xl/workbook.xml",
		"json": `"note":"rang"`, "md": "\nrang\n",
	} {
		saved := s.call(t, "POST /v1/save?note=rang&format="+format, answer.body)
		saved.expect(t, 200, part)
		if got := saved.header.Get("Content-Disposition"); got != "attachment; filename=hearsay."+format {
			t.Errorf("%s is sent as %q", format, got)
		}
	}
	s.call(t, "POST /v1/save?format=exe", answer.body).expect(t, 400, "xlsx")
	s.call(t, "POST /v1/save?format=csv", `{"threads":[{"id":"a"}]}`).expect(t, 400, "each with posts")
	s.call(t, "GET /v1/cases", "").expect(t, 404, "")

	again := s.send(t.Context(), http.MethodPost, "/v1/predict?claim=the+café+is+shut",
		strings.NewReader("Look at this picture\nYes, the café is shut"), map[string]string{"Content-Type": "text/plain"})
	again.expect(t, 200, `"text":"Yes, the café is shut","stance":"support"`)
	again.expect(t, 200, `"text":"Look at this picture"`)
	brief := s.call(t, "POST /v1/save?format=md", again.body)
	brief.expect(t, 200, "## The claim\n\nthe café is shut")
}

// FuzzResult sends back results that no model gave, which must be shown or refused.
func FuzzResult(f *testing.F) {
	f.Add(`{"threads":[{"posts":[{}]}]}`)
	f.Add(`{"threads":[{"posts":[{"id":"a","parent":"a","stance":"x"},{"id":"a"}],` +
		`"reasons":[{"post":"b"}]}],"cases":[1,2]}`)
	f.Add(`{"threads":[{"posts":[{"id":"a"}],"classes":[],"evidence":{"denials":[{"post":"b"}],"copies":[{}],` +
		`"bursts":[{}],"links":[{"url":"javascript:a","posts":["c"]}]}}]}`)
	handler := newService(literal{}, Options{Limits: DefaultLimits}).handler()
	f.Fuzz(func(t *testing.T, body string) {
		for _, path := range []string{"/result", "/v1/save?format=csv", "/v1/save?format=md"} {
			got := httptest.NewRecorder()
			handler.ServeHTTP(got, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
			if got.Code >= http.StatusInternalServerError || strings.Contains(got.Body.String(), `href="javascript`) {
				t.Fatalf("%s: %d %.300s", path, got.Code, got.Body)
			}
		}
	})
}
