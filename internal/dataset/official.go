package dataset

import (
	"context"
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"

	"hearsay/internal/download"
	"hearsay/internal/progress"
)

// The official archive of RumourEval 2019, and the checksum that its owners publish.
const (
	officialURL = "https://ndownloader.figshare.com/files/16188500"
	officialMD5 = "85b37dc70106c2b9f584e63164fcbb92"
)

// fetchOfficial returns the archive's path in the cache.
func fetchOfficial(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path, log := filepath.Join(cache, "hearsay", "corpus-"+officialMD5), progress.To(os.Stderr)
	file := download.File{URL: officialURL, Name: "RumourEval 2019", Limit: 1 << 30, Check: func(path string) error {
		return download.Check(path, md5.New(), officialMD5)
	}}
	if file.Check(path) == nil { // needs no lock, so the cache may be read-only
		return path, nil
	}
	lock, err := download.Lock(ctx, path+".lock", file.Name, log)
	if err == nil {
		defer lock.Close()
		err = download.NewClient(download.DefaultPatience).Fetch(ctx, file, path, log)
	}
	if err != nil {
		return "", fmt.Errorf("cannot download %s: %w; fetch it yourself and pass it with --data", officialURL, err)
	}
	return path, nil
}
