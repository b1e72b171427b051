package hub

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func open(t *testing.T, name string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func checkFile(t *testing.T, repo *Repo, name string, want []byte) string {
	t.Helper()
	path, err := repo.File(t.Context(), name)
	if err != nil {
		t.Errorf("%s: %v", name, err)
	} else if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s: read %d bytes, want %d: %v", name, len(got), len(want), err)
	}
	return path
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") ||
		errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func checkLacks(t *testing.T, repo *Repo, name string) {
	t.Helper()
	if _, err := repo.File(t.Context(), name); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), name) {
		t.Errorf("%s: got %v, want fs.ErrNotExist", name, err)
	}
}

func put(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := writeFile(path, string(content)); err != nil {
		t.Fatal(err)
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	put(t, filepath.Join(folder, "config.json"), config)
	repo := open(t, folder)
	if err := repo.Verify(checkFile(t, repo, "config.json", config)); err != nil || repo.Revision() != "" {
		t.Errorf("revision %q: %v", repo.Revision(), err)
	}
	checkLacks(t, repo, weightsName)
	_, err := repo.File(t.Context(), "../config.json")
	checkError(t, err, "inside a model")
}

func TestCacheHasThePythonLayoutAndNeedsNoNetwork(t *testing.T) {
	h := startHub(t)
	use := func(name string) {
		repo := open(t, name)
		checkFile(t, repo, weightsName, weights)
		checkFile(t, repo, "pooling/config.json", config)
		checkLacks(t, repo, "vocab.txt")
		if repo.Revision() != commit {
			t.Errorf("revision %q", repo.Revision())
		}
	}
	use(model)
	folder := filepath.Join(h.root, "models--owner--tiny")
	for name, want := range map[string]string{
		weightsName: "../../blobs/" + weightsSum, "pooling/config.json": "../../../blobs/" + configSum,
	} {
		if got, err := os.Readlink(filepath.Join(folder, "snapshots", commit, name)); useLinks && got != want {
			t.Errorf("%s links to %q: %v", name, got, err)
		}
	}
	if ref, err := os.ReadFile(filepath.Join(folder, "refs", "main")); string(ref) != commit {
		t.Errorf("refs/main holds %q: %v", ref, err)
	}
	h.requests = nil
	use(model)
	use(model + "@" + commit)
	if len(h.requests) != 0 {
		t.Errorf("%d requests for cached files", len(h.requests))
	}
}

func TestWhereTheCacheIs(t *testing.T) {
	t.Setenv("HOME", "/home")
	t.Setenv("USERPROFILE", "/home")
	names := []string{"XDG_CACHE_HOME", "HF_HOME", "HUGGINGFACE_HUB_CACHE", "HF_HUB_CACHE"}
	for _, name := range names {
		t.Setenv(name, "")
	}
	for i, want := range []string{
		"/home/.cache/huggingface/hub", "/home/0/huggingface/hub", "/home/1/hub", "/home/2", "/home/3",
	} {
		if i > 0 {
			t.Setenv(names[i-1], "~/"+"0123"[i-1:i])
		}
		if got, err := cacheFor(model); got.root != filepath.FromSlash(want) {
			t.Errorf("got %q, want %q: %v", got.root, want, err)
		}
	}
}

func TestShortName(t *testing.T) {
	startHub(t)
	checkFile(t, open(t, "tiny"), weightsName, weights)
}

func TestOffline(t *testing.T) {
	h := startHub(t)
	checkFile(t, open(t, model), "config.json", config)
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	h.requests = nil
	repo := open(t, model)
	checkFile(t, repo, "config.json", config)
	_, err := repo.File(t.Context(), weightsName)
	checkError(t, err, "HF_HUB_OFFLINE")
	_, err = Open(t.Context(), "owner/other", nil)
	checkError(t, err, "HF_HUB_OFFLINE")
	if len(h.requests) != 0 {
		t.Errorf("%d requests while offline", len(h.requests))
	}
}

func TestTokenGoesToTheEndpointAlone(t *testing.T) {
	h := startHub(t)
	t.Setenv("HF_TOKEN", "invented")
	checkFile(t, open(t, "tiny"), weightsName, weights)
	for _, r := range h.requests {
		if r.Header.Get("Authorization") != "Bearer invented" {
			t.Errorf("no token for %s", r.URL)
		}
	}
	if got := h.transfer[0].Header.Get("Authorization"); got != "" {
		t.Errorf("the storage server got %q", got)
	}
}

func TestMirrorThatServesOnlyMain(t *testing.T) {
	h := startHub(t)
	h.front = func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case !strings.Contains(r.URL.Path, "/main/"):
			w.WriteHeader(http.StatusForbidden)
		case strings.HasSuffix(r.URL.Path, ".txt"):
			w.WriteHeader(http.StatusNotFound)
		default:
			return false
		}
		return true
	}
	repo := open(t, model+"@"+commit)
	checkFile(t, repo, weightsName, weights)
	checkLacks(t, repo, "vocab.txt")
	if exists(repo.cache.absence(commit, "vocab.txt")) {
		t.Error("a mirror's 404 was cached")
	}
	_, err := Open(t.Context(), model+"@"+otherCommit, nil)
	checkError(t, err, "does not serve commit "+otherCommit)

	// What main lacks says nothing of an older commit.
	put(t, repo.cache.snapshot(otherCommit, "config.json"), config)
	_, err = open(t, model+"@"+otherCommit).File(t.Context(), "tokenizer.json")
	checkError(t, err, "does not serve commit "+otherCommit)
}

func TestRefusedNames(t *testing.T) {
	startHub(t)
	for name, want := range map[string]string{
		"owner/other":      "refused it (401 Unauthorized): check the name",
		model + "@nowhere": "no such revision",
		model + "@../..":   "neither a folder nor",
		"./absent":         "neither a folder nor",
		"a/b/c":            "neither a folder nor",
		"":                 "neither a folder nor",
	} {
		_, err := Open(t.Context(), name, nil)
		checkError(t, err, want)
	}
}

func TestBadAnswers(t *testing.T) {
	for _, c := range []struct {
		status  int
		headers map[string]string
		want    string
	}{
		{http.StatusForbidden, map[string]string{"X-Error-Code": "GatedRepo"}, "it is gated"},
		{http.StatusBadGateway, nil, "try again later"},
		{http.StatusOK, nil, "does not answer like a model hub"},
		{http.StatusOK, map[string]string{"X-Repo-Commit": commit, "Etag": "../../elsewhere"},
			"does not answer like a model hub"},
		{http.StatusFound, map[string]string{"Location": "/again"}, "redirects"},
	} {
		h := startHub(t)
		t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "5") // and so shorter waits between tries
		h.front = func(w http.ResponseWriter, _ *http.Request) bool {
			for name, value := range c.headers {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			return true
		}
		_, err := Open(t.Context(), model, nil)
		checkError(t, err, c.want)
		if left, _ := os.ReadDir(h.root); len(left) != 0 {
			t.Errorf("status %d left %v in the cache", c.status, left)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for _, name := range []string{"HF_ENDPOINT", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		startHub(t)
		t.Setenv(name, "nonsense")
		_, err := Open(t.Context(), model, nil)
		checkError(t, err, name)
	}
}

// stored returns the file that holds a path's content.
func stored(repo *Repo, path string) string {
	blob, _, _ := repo.origin(path)
	return blob
}

func TestVerifyFindsDamageAndDeletingMendsIt(t *testing.T) {
	defer func(usual bool) { useLinks = usual }(useLinks)
	for _, useLinks = range []bool{useLinks, false} {
		h := startHub(t)
		repo := open(t, model)
		for name, content := range map[string][]byte{
			"config.json": config, "pooling/config.json": config, weightsName: weights,
		} {
			path := checkFile(t, repo, name, content)
			if err := repo.Verify(path); err != nil || (stored(repo, path) != path) != useLinks {
				t.Errorf("with links %v, %s is in %s: %v", useLinks, name, stored(repo, path), err)
			}
			put(t, stored(repo, path), content[:5])
			checkError(t, repo.Verify(path), stored(repo, path)+" is damaged")
			if err := os.Remove(stored(repo, path)); err != nil {
				t.Fatal(err)
			}
			checkFile(t, repo, name, content)
			checkFile(t, repo, name, content)
		}
		checkRanges(t, h, "", "")
	}
}

func TestTheNoteOfAVerifiedBlobHidesNoDamage(t *testing.T) {
	startHub(t)
	repo := open(t, model)
	path, note := checkFile(t, repo, weightsName, weights), repo.cache.path(".checked", weightsSum)
	for _, spoil := range []func(){
		func() {},
		func() { put(t, note, []byte("12 [")) },
		func() { _ = os.RemoveAll(filepath.Dir(note)); put(t, filepath.Dir(note), nil) }, // no note can be written
	} {
		spoil()
		for _, at := range []int{0, len(weights) / 2, len(weights) - 1} {
			put(t, stored(repo, path), weights)
			if err := repo.Verify(path); err != nil {
				t.Error(err)
			}
			flipped := append([]byte(nil), weights...)
			flipped[at] ^= 1
			put(t, stored(repo, path), flipped)
			checkError(t, repo.Verify(path), "is damaged")
		}
	}
}

func FuzzNamesStayInsideTheCache(f *testing.F) {
	f.Add("owner/tiny@refs/pr/1")
	f.Add("a/..@../b")
	f.Fuzz(func(t *testing.T, name string) {
		if parts := modelName.FindStringSubmatch(name); parts != nil {
			for _, part := range parts[1:] {
				if part != "" && (!filepath.IsLocal(part) || filepath.ToSlash(filepath.Clean(part)) != part) {
					t.Fatalf("%q passes", name)
				}
			}
		}
	})
}

func TestTheFirstAlternativeIsFetchedAndThenNeedsNoNetwork(t *testing.T) {
	startHub(t)
	if _, err := open(t, model).First(t.Context(), "a.bin", "b.bin"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with neither file, got %v", err)
	}
	for offline, names := range [][]string{{"a.bin", weightsName, "config.json"}, {"never-asked-for.bin", weightsName}} {
		t.Setenv("HF_HUB_OFFLINE", strconv.Itoa(offline))
		if name, err := open(t, model).First(t.Context(), names...); name != weightsName || err != nil {
			t.Errorf("of %v, got %q, %v", names, name, err)
		}
	}
}
