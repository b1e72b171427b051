// Package testenv finds the real corpora for the tests that need them.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns the path of a file in the folder of real data, which is
// HEARSAY_SHARED or else ../shared beside the checkout. It skips the test
// where the file is absent.
func Shared(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("HEARSAY_SHARED")
	if root == "" {
		_, source, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(source), "..", "..", "..", "shared")
	}
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: the real data is not at %s", path)
	}
	return path
}
