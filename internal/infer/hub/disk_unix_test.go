//go:build unix

package hub

import (
	"errors"
	"syscall"
	"testing"
)

// A limit on file size fails a write halfway, as a full disk does.
func TestFullDisk(t *testing.T) {
	h := startHub(t)
	repo := open(t, model)
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limited := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 9000, Max: usual.Max})
	_, err := repo.File(t.Context(), weightsName)
	if err := errors.Join(limited, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	checkError(t, err, ".incomplete: file too large")
	checkNothingCached(t, repo)
	checkFile(t, repo, weightsName, weights)
	checkRanges(t, h, "", "bytes=9000-")
}
