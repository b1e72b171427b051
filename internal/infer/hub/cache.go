package hub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"hearsay/internal/atomicfile"
)

// A blob is named by its checksum: git's SHA-1, or SHA-256 for a large file.
var blobName = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

// useLinks is off on Windows, where making a symbolic link takes a privilege.
var useLinks = runtime.GOOS != "windows"

// cache is one model's part of the hub's cache.
type cache struct{ root, model string }

func cacheFor(name string) (cache, error) {
	root := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"))
	if root == "" {
		home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
		root = filepath.Join(home, "hub")
	}
	if rest, found := strings.CutPrefix(filepath.ToSlash(root), "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return cache{}, fmt.Errorf("there is no folder for downloaded models; set HF_HOME: %w", err)
		}
		root = filepath.Join(home, rest)
	}
	return cache{root: root, model: "models--" + strings.ReplaceAll(name, "/", "--")}, nil
}

func (c cache) path(parts ...string) string {
	return filepath.Join(c.root, c.model, filepath.Join(parts...))
}

func (c cache) blob(checksum string) string         { return c.path("blobs", checksum) }
func (c cache) snapshot(commit, name string) string { return c.path("snapshots", commit, name) }
func (c cache) absence(commit, name string) string  { return c.path(".no_exist", commit, name) }

func (c cache) lock(checksum string) string {
	return filepath.Join(c.root, ".locks", c.model, checksum+".lock")
}

func (c cache) ref(revision string) (commit string, found bool) {
	data, err := os.ReadFile(c.path("refs", revision))
	commit = strings.TrimSpace(string(data))
	return commit, err == nil && commitHash.MatchString(commit)
}

func (c cache) setRef(revision, commit string) error {
	return writeFile(c.path("refs", revision), commit)
}

// noteAbsence only saves a later request, so a read-only cache is no error.
func (c cache) noteAbsence(commit, name string) { _ = writeFile(c.absence(commit, name), "") }

// checksumNote holds the checksum of a snapshot's file that is no link.
func (c cache) checksumNote(commit, name string) string { return c.path(".checksums", commit, name) }

// place makes a blob appear in a snapshot, by a relative link, so that the cache can be moved.
// Where there are no links it moves the blob there, as the Python client does.
func (c cache) place(commit, name, checksum string) error {
	path := c.snapshot(commit, name)
	target, err := filepath.Rel(filepath.Dir(path), c.blob(checksum))
	if err != nil {
		return err
	}
	if err := makeFolderFor(path); err != nil {
		return err
	}
	_ = os.Remove(path) // a link may be left from a blob that was deleted
	if useLinks && os.Symlink(target, path) == nil {
		return nil
	}
	if err := writeFile(c.checksumNote(commit, name), checksum); err != nil {
		return err
	}
	return atomicfile.Rename(c.blob(checksum), path)
}

func writeFile(path, content string) error {
	if err := makeFolderFor(path); err != nil {
		return err
	}
	return atomicfile.Bytes(path, []byte(content))
}

func makeFolderFor(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }
