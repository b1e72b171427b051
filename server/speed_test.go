package server

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// BenchmarkACorrection times the two requests that a click on a stance makes, in a case of 5,000 posts.
func BenchmarkACorrection(b *testing.B) {
	server, err := New(b.Context(), literal{}, Options{Desk: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	defer server.Close()
	ask := func(method, path, body string) {
		request, got := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "text/plain")
		request.Header.Set("Prefer", "return=minimal")
		if server.ServeHTTP(got, request); got.Code != http.StatusOK {
			b.Fatal(got.Body)
		}
	}
	random, lines := rand.New(rand.NewPCG(1, 1)), []string{"The bridge is closed"}
	words := rand.NewZipf(random, 1.1, 1, 20_000)
	for len(lines) < DefaultLimits.Posts {
		line := []string{"No,", "So", "Well", "  But", "  And"}[random.IntN(5)]
		for range 20 {
			word := words.Uint64()
			line += fmt.Sprintf(" %c%c%c", 'a'+word%26, 'a'+word/26%26, 'a'+word/676%26)
		}
		if random.IntN(4) == 0 {
			line += fmt.Sprint(" https://news.example/", random.IntN(1000))
		}
		lines = append(lines, line)
	}
	ask(http.MethodPost, "/v1/predict", strings.Join(lines, "\n"))
	for version := 1; b.Loop(); version++ {
		ask(http.MethodPut, "/v1/cases/1/stance",
			fmt.Sprintf(`{"version":%d,"post":"%d","stance":"deny"}`, version, version+1))
		ask(http.MethodGet, fmt.Sprint("/cases/1?post=", version+1), "")
	}
}
