package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	model       = "owner/tiny"
	commit      = "1111111111111111111111111111111111111111"
	otherCommit = "2222222222222222222222222222222222222222"
	weightsName = "model.safetensors"
)

var (
	config  = []byte(`{"model_type": "tiny"}`)
	weights = bytes.Repeat([]byte("0123456789"), 1000)

	configSum  = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(config), config)))
	weightsSum = fmt.Sprintf("%x", sha256.Sum256(weights))
)

// fakeHub serves one model as the hub does: small files itself, and the
// weights by a redirect to a second server.
type fakeHub struct {
	root string // the cache
	// front and storage may answer a request in place of the usual server.
	front, storage func(http.ResponseWriter, *http.Request) bool

	mutex              sync.Mutex
	requests, transfer []*http.Request
}

func serve(w http.ResponseWriter, r *http.Request, content []byte) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func startHub(t *testing.T) *fakeHub {
	t.Helper()
	h := &fakeHub{root: t.TempDir()}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.note(&h.transfer, r)
		if h.storage == nil || !h.storage(w, r) {
			w.Header().Set("Etag", `"not-a-checksum"`)
			serve(w, r, weights)
		}
	}))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.note(&h.requests, r)
		if h.front == nil || !h.front(w, r) {
			answer(w, r, storage.URL)
		}
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(front.Close)
	for name, value := range map[string]string{
		"HF_ENDPOINT": front.URL, "HF_HUB_CACHE": h.root, "HF_TOKEN": "", "HF_HUB_OFFLINE": "", "HF_HUB_DOWNLOAD_TIMEOUT": "",
	} {
		t.Setenv(name, value)
	}
	return h
}

func (h *fakeHub) note(log *[]*http.Request, r *http.Request) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	*log = append(*log, r)
}

// ranges returns the Range header of each request for the weights.
func (h *fakeHub) ranges() []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	var ranges []string
	for _, r := range h.transfer {
		ranges = append(ranges, r.Header.Get("Range"))
	}
	return ranges
}

func answer(w http.ResponseWriter, r *http.Request, storage string) {
	refuse := func(status int, code string) {
		w.Header().Set("X-Error-Code", code)
		w.WriteHeader(status)
	}
	name, rest, _ := strings.Cut(r.URL.Path[1:], "/resolve/")
	revision, file, _ := strings.Cut(rest, "/")
	switch {
	case name == "tiny":
		http.Redirect(w, r, "/owner"+r.URL.Path, http.StatusTemporaryRedirect)
		return
	case name != model:
		refuse(http.StatusUnauthorized, "RepoNotFound")
		return
	case revision != "main" && revision != commit:
		refuse(http.StatusNotFound, "RevisionNotFound")
		return
	}
	w.Header().Set("X-Repo-Commit", commit)
	switch file {
	case "config.json", "pooling/config.json":
		w.Header().Set("Etag", `W/"`+configSum+`"`)
		serve(w, r, config)
	case weightsName:
		w.Header().Set("X-Linked-Etag", `"`+weightsSum+`"`)
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(weights)))
		http.Redirect(w, r, storage, http.StatusFound)
	default:
		refuse(http.StatusNotFound, entryNotFound)
	}
}
