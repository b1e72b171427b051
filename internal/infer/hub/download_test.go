package hub

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"hearsay/internal/download"
	"hearsay/internal/progress"
)

// sendStart promises all the weights, and sends the first 4,000 bytes.
func sendStart(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
	_, _ = w.Write(weights[:4000])
	w.(http.Flusher).Flush()
}

func checkRanges(t *testing.T, h *fakeHub, want ...string) {
	t.Helper()
	if got := h.ranges(); !slices.Equal(got, want) {
		t.Errorf("asked for %q, want %q", got, want)
	}
}

func checkNothingCached(t *testing.T, repo *Repo) {
	t.Helper()
	if exists(repo.cache.blob(weightsSum)) || exists(repo.cache.snapshot(commit, weightsName)) {
		t.Error("a failed download is in the cache")
	}
}

func TestBrokenTransfersResume(t *testing.T) {
	for name, stalls := range map[string]bool{"cut off": false, "stalled": true} {
		t.Run(name, func(t *testing.T) {
			h := startHub(t)
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
			h.storage = func(w http.ResponseWriter, r *http.Request) bool {
				if r.Header.Get("Range") != "" {
					return false
				}
				if sendStart(w); stalls {
					<-r.Context().Done()
				}
				return true
			}
			checkFile(t, open(t, model), weightsName, weights)
			checkRanges(t, h, "", "bytes=4000-")
		})
	}
}

func TestAFailedDownloadGoesOnNextTime(t *testing.T) {
	h := startHub(t)
	h.storage = func(w http.ResponseWriter, _ *http.Request) bool { sendStart(w); return true }
	repo := open(t, model)
	_, err := repo.File(t.Context(), weightsName)
	checkError(t, err, "goes on from byte 4000")
	checkNothingCached(t, repo)
	h.storage, h.transfer = nil, nil
	checkFile(t, repo, weightsName, weights)
	checkRanges(t, h, "bytes=4000-")
}

func TestLeftovers(t *testing.T) {
	for name, c := range map[string]struct {
		partial []byte
		ranges  []string
	}{
		"whole":    {weights, nil},
		"damaged":  {[]byte("wrong"), []string{"bytes=5-", ""}},
		"too long": {slices.Concat(weights, weights), []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			h := startHub(t)
			repo := open(t, model)
			put(t, repo.cache.blob(weightsSum)+".incomplete", c.partial)
			checkFile(t, repo, weightsName, weights)
			checkRanges(t, h, c.ranges...)
		})
	}
}

func TestWrongContentIsDiscarded(t *testing.T) {
	h := startHub(t)
	h.storage = func(w http.ResponseWriter, r *http.Request) bool {
		serve(w, r, bytes.Repeat([]byte("x"), len(weights)))
		return true
	}
	repo := open(t, model)
	_, err := repo.File(t.Context(), weightsName)
	checkError(t, err, "does not match its checksum")
	if left, _ := os.ReadDir(repo.cache.blob("")); len(left) != 0 {
		t.Errorf("%v is left", left)
	}
}

// Each Repo opens the lock file for itself, as separate processes do.
func TestSimultaneousUsersDownloadOnce(t *testing.T) {
	h := startHub(t)
	var group sync.WaitGroup
	for _, repo := range []*Repo{open(t, model), open(t, model), open(t, model)} {
		group.Go(func() { checkFile(t, repo, weightsName, weights) })
	}
	group.Wait()
	checkRanges(t, h, "")
}

func TestWaitingForTheLockIsShownAndCanBeCancelled(t *testing.T) {
	startHub(t)
	var shown strings.Builder
	repo := open(t, model)
	repo.log = progress.To(&shown)
	held, err := download.Lock(t.Context(), repo.cache.lock(weightsSum), weightsName, repo.log)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	file := remoteFile{checksum: weightsSum}
	if err := repo.download(ctx, file, weightsName); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	held.Close()
	checkFile(t, repo, weightsName, weights)
	want := "waiting for another download of owner/tiny/model.safetensors\ndownloading owner/tiny/model.safetensors"
	if !strings.HasPrefix(shown.String(), want) {
		t.Errorf("progress: %q", shown.String())
	}
}
