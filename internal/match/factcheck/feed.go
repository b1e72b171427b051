package factcheck

import (
	"context"
	"os"
	"path/filepath"

	"hearsay/internal/download"
	"hearsay/internal/progress"
)

// Feed is Data Commons' ClaimReview feed, which is under CC BY.
const Feed = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"

// Download reads the feed at an address, by way of a file in the store's folder.
func Download(ctx context.Context, address, dir string, log progress.Log) (*File, error) {
	const mostBytes = 4 << 30
	folder := filepath.Join(dir, "feed.download")
	// The feed changes daily and has no checksum, so what an earlier command left of it is no use.
	if err := os.RemoveAll(folder); err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "feed.json")
	feed := download.File{URL: address, Name: "the feed of fact-checks", Limit: mostBytes, Check: func(path string) error {
		_, err := os.Stat(path)
		return err
	}}
	if err := download.NewClient(download.DefaultPatience).Fetch(ctx, feed, path, log); err != nil {
		return nil, err
	}
	return Read(ctx, path)
}
