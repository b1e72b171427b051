package hub

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
)

// A blob is named by its checksum: git's SHA-1, or SHA-256 for a large file.
var blobName = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

var errChecksum = errors.New("its content does not match its checksum")

// cache is one model's part of the hub's cache.
type cache struct{ root, model string }

func cacheFor(name string) (cache, error) {
	root := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"))
	if root == "" {
		home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
		root = filepath.Join(home, "hub")
	}
	if rest, found := strings.CutPrefix(root, "~/"); found {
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

// link makes a blob appear in a snapshot. The link is relative, so that the
// cache can be moved.
func (c cache) link(commit, name, checksum string) error {
	path := c.snapshot(commit, name)
	target, err := filepath.Rel(filepath.Dir(path), c.blob(checksum))
	if err != nil {
		return err
	}
	if err := makeFolderFor(path); err != nil {
		return err
	}
	return renameio.Symlink(target, path)
}

func writeFile(path, content string) error {
	if err := makeFolderFor(path); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(content), 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

func makeFolderFor(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }

// Verify rechecks a path from File against the checksum that it was cached
// under. A file from a folder has none, and passes.
func Verify(path string) error {
	blob := path
	if target, err := os.Readlink(path); err == nil {
		if blob = target; !filepath.IsAbs(target) {
			blob = filepath.Join(filepath.Dir(path), target)
		}
	}
	if filepath.Base(filepath.Dir(blob)) != "blobs" || !blobName.MatchString(filepath.Base(blob)) {
		_, err := os.Stat(path)
		return err
	}
	err := recheck(blob)
	if errors.Is(err, errChecksum) {
		return fmt.Errorf("the cached file %s is damaged: %w; delete it, and it will be downloaded again", blob, err)
	}
	return err
}

func check(path, checksum string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if len(checksum) == 2*sha1.Size {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", info.Size())
	}
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != checksum {
		return errChecksum
	}
	return nil
}
