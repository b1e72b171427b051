package corpus

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"hearsay/internal/format/link"
)

// The official archive of RumourEval 2019, and the checksum that its owners publish.
const (
	RumourEvalURL = "https://ndownloader.figshare.com/files/16188500"
	RumourEvalMD5 = "85b37dc70106c2b9f584e63164fcbb92"
)

const (
	maxDownload     = 1 << 30
	downloadTimeout = 15 * time.Minute
)

// Download returns the path of the file at url in cacheDir, and fetches it
// unless a copy with that MD5 sum is there. A failure leaves nothing behind.
func Download(ctx context.Context, url, md5sum, cacheDir string) (path string, err error) {
	md5sum = strings.ToLower(md5sum)
	path = filepath.Join(cacheDir, "corpus-"+md5sum)
	if isCached(path, md5sum) {
		return path, nil
	}
	if err := fetchTo(ctx, url, md5sum, path); err != nil {
		return "", fmt.Errorf("cannot download %s: %w; fetch it yourself and pass it with --data", url, err)
	}
	return path, nil
}

func isCached(path, md5sum string) bool {
	cached, err := os.Open(path)
	if err != nil {
		return false
	}
	defer cached.Close()
	return checkSum(cached, md5sum) == nil
}

func fetchTo(ctx context.Context, url, md5sum, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	response, err := link.Get(ctx, nil, url, downloadTimeout)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := checkSum(io.TeeReader(io.LimitReader(response.Body, maxDownload), pending), md5sum); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func checkSum(content io.Reader, want string) error {
	hash := md5.New()
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("its MD5 checksum is %s, not %s", got, want)
	}
	return nil
}
