// Package testenv finds the files that tests need from outside their own package.
package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Checkout is the folder of go.mod. It is found before any test changes its working folder.
var Checkout = findCheckout()

func findCheckout() string {
	folder, _ := os.Getwd() // without one, a test fails on the file that it wants
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}

// Shared returns the path of a file in the folder of real data, which is
// HEARSAY_SHARED or else ../shared beside the checkout. It skips the test
// where the file is absent.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("HEARSAY_SHARED"), filepath.Join(Checkout, "..", "shared")), name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: the real data is not at %s", path)
	}
	return path
}

// SkipWithoutBackbone skips a test whose model did not load for want of a download. In CI that stays a failure.
func SkipWithoutBackbone(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "" && strings.Contains(err.Error(), "backbone") {
		t.Skipf("skipped: the backbone cannot be had: %v", err)
	}
}
