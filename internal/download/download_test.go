package download

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hearsay/internal/progress"
)

// Package hub tests files whose size is known beforehand.
func TestAFileOfUnknownSize(t *testing.T) {
	const content = "an invented archive"
	for name, c := range map[string]struct {
		partial, cached, route, failure string
		limit                           int64
		ranges                          []string
	}{
		"is fetched":             {ranges: []string{""}},
		"is not fetched twice":   {cached: content},
		"is mended":              {cached: "damaged", ranges: []string{""}},
		"resumes":                {route: "cut", ranges: []string{"", "bytes=5-"}},
		"resumes next time":      {partial: content[:7], ranges: []string{"bytes=7-"}},
		"was whole already":      {partial: content, ranges: []string{"bytes=19-"}},
		"starts over":            {partial: "wrong and much too long a part", ranges: []string{"bytes=30-", ""}},
		"is refused":             {route: "gone", failure: "404", ranges: []string{""}},
		"stays within its limit": {limit: 9, failure: "checksum", ranges: []string{""}},
	} {
		var ranges []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch ranges = append(ranges, r.Header.Get("Range")); {
			case r.URL.Path == "/gone":
				http.NotFound(w, r)
			case r.URL.Path == "/cut" && len(ranges) == 1:
				w.Header().Set("Content-Length", fmt.Sprint(len(content)))
				fmt.Fprint(w, content[:5])
			default:
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
			}
		}))
		path := filepath.Join(t.TempDir(), "archive")
		for at, there := range map[string]string{path: c.cached, path + ".incomplete": c.partial} {
			if there != "" && os.WriteFile(at, []byte(there), 0o666) != nil {
				t.Fatal("cannot write ", at)
			}
		}
		err := NewClient(DefaultPatience).Fetch(t.Context(), File{
			URL: server.URL + "/" + c.route, Limit: c.limit,
			Check: func(path string) error {
				return Check(path, sha256.New(), fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
			},
		}, path, progress.To(nil))
		server.Close()
		got, _ := os.ReadFile(path)
		if (string(got) == content) != (c.failure == "") || (err == nil) != (c.failure == "") ||
			!strings.Contains(fmt.Sprint(err), c.failure) || !slices.Equal(ranges, c.ranges) {
			t.Errorf("%s: got %q after asking for %q: %v", name, got, ranges, err)
		}
	}
}
