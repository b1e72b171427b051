package server

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"hearsay/thread"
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
	check("lines", typed)("text/plain; charset=utf-8", "\ufeff  claim\r\n\r\n no \r\n")
	check("a text file in UTF-16", typed)(upload("", [2]string{"A.TXT", "\xff\xfec\x00l\x00a\x00i\x00m\x00\n\x00n\x00o\x00"}))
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
	check(400, "thread_id")("text/plain", "id,parent_id,words\n1,,claim")
	check(400, "known format")("application/json", "claim\nno")
	check(400, "known format")("text/plain", "```json\n"+jsonThread("a", "no")+"```")
	check(400, "notes.doc")(upload("", [2]string{"notes.doc", "claim\nno"}))
	check(400, "one file")(upload("", [2]string{"a.txt", "a"}, [2]string{"b.txt", "b"}))
	check(400, "form is broken")(formType+"; boundary=x", "--x\r\n\r\ncut short")
	check(413, "larger than 2000 bytes")("text/plain", strings.Repeat("a", 2001))
	check(413, "unpacks to more")("", gzipped(jsonThread("a", strings.Repeat("no", 10_000))))
	check(413, "has 3 threads")("", jsonThread("a", "no")+jsonThread("b", "no")+jsonThread("c", "no"))
	check(413, "has 4 posts")("", jsonThread("a", "no")+jsonThread("b", "no"))
	check(413, "has 4 posts")("text/plain", "a\nb\nc\nd")
	check(500, "out of order")("text/plain", "fail")
	check(0, "EOF")("text/plain", "panic")
	check(200, `\u009b\u202e`)("text/plain", "a\nb\nc\u009b\u202e")

	ofNoStatedLength := io.MultiReader(strings.NewReader(strings.Repeat("a", 2001)))
	s.send(t.Context(), http.MethodPost, "/v1/predict", ofNoStatedLength, nil).expect(t, 413, "larger than")
	start(t, &echo{}, DefaultLimits).post(t.Context(), "text/plain", strings.Repeat("a", 100_001)).expect(t, 413, `is longer than`)
}

func TestLinksAreNotFollowed(t *testing.T) {
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer other.Close()
	s, link := start(t, &echo{}, DefaultLimits), other.URL+"/@user1/123"
	s.post(t.Context(), "text/plain", link).expect(t, 400, "follows no links")
	s.post(t.Context(), "text/plain", link+"\nno").expect(t, 200, link)
	s.post(t.Context(), jsonType, jsonThread("a", link)).expect(t, 200, link)
	if visits.Load() > 0 {
		t.Error("the server fetched an address")
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := start(t, &echo{}, DefaultLimits)
	for _, c := range []struct {
		name, value string
		status      int
	}{
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403}, {"Sec-Fetch-Site", "same-origin", 200},
		{"Origin", "http://other.example", 403}, {"Origin", s.url(""), 200},
		{"Host", "other.example:80", 403}, {"Host", "localhost.example", 403}, {"Host", "LocalHost:80", 200}, {"Host", "[::1]:80", 200},
	} {
		got := s.send(t.Context(), http.MethodPost, "/v1/predict", strings.NewReader(jsonThread("a", "no")), map[string]string{c.name: c.value})
		if got.status != c.status {
			t.Errorf("%s: %s gives %d, want %d", c.name, c.value, got.status, c.status)
		}
	}
}

func TestOpenAPIDescribesTheAnswer(t *testing.T) {
	s := start(t, &echo{}, DefaultLimits)
	var document struct {
		Paths map[string]struct {
			Post struct {
				RequestBody struct {
					Content map[string]struct{ Example json.RawMessage }
				}
			}
		}
		Components struct {
			Schemas map[string]struct{ Properties map[string]json.RawMessage }
		}
	}
	if err := json.Unmarshal([]byte(s.send(t.Context(), http.MethodGet, "/openapi.json", nil, nil).body), &document); err != nil {
		t.Fatal(err)
	}
	example := document.Paths["/v1/predict"].Post.RequestBody.Content[jsonType].Example
	s.post(t.Context(), jsonType, string(example)).expect(t, 200, `"id":"bridge"`)

	for name, kind := range map[string]reflect.Type{
		"Result": reflect.TypeFor[result](), "Reading": reflect.TypeFor[thread.Reading](),
		"PostReading": reflect.TypeFor[thread.PostReading](), "Reason": reflect.TypeFor[thread.Reason](),
	} {
		var fields []string
		for field := range kind.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields = append(fields, key)
		}
		slices.Sort(fields)
		if described := slices.Sorted(maps.Keys(document.Components.Schemas[name].Properties)); !slices.Equal(described, fields) {
			t.Errorf("assets/openapi.json gives %s the fields %v, but it has %v", name, described, fields)
		}
	}
}
