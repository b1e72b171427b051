package partition

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

// Checksum covers the threads, their folds, and the checksum of a model that the run goes on from, if any.
// Stored runs are recognised by it, so it must not change.
func (d *Data) Checksum(origin string) (string, error) {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	for _, t := range slices.Concat(d.Train, d.Dev, d.Test, d.Extra) {
		// No model learns from these, or from the addresses.
		t.Posts, t.Missing, t.LeftOut = slices.Clone(t.Posts), 0, thread.LeftOut{}
		for i := range t.Posts {
			t.Posts[i].Meta.URL = ""
		}
		if err := encoder.Encode(t); err != nil {
			return "", fmt.Errorf("thread %s: %w", t.ID, err)
		}
	}
	fmt.Fprintln(sum, d.Folds)
	if origin != "" {
		fmt.Fprintln(sum, origin)
	}
	for _, path := range d.Request.Extra {
		if info, err := os.Stat(path); err == nil { // else a name of data or an address, whose threads are above
			fmt.Fprintln(sum, info.Size())
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
