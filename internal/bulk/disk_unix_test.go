//go:build unix

package bulk

import (
	"errors"
	"maps"
	"strings"
	"syscall"
	"testing"

	"hearsay/thread"
)

// A limit on the size of files fails a write as a full disk does, and needs no privilege.
func TestAFullDiskLosesNoPart(t *testing.T) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	threads := invented(40)
	for _, format := range []Format{JSONLines, CSV, Parquet} {
		model := &fake{}
		j := newJob(t.TempDir(), threads, model)
		j.Format = format
		want := run(t, j)
		model.before = func(t thread.Thread) error {
			if t.ID != "t20" {
				return nil
			}
			return syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: usual.Max})
		}
		j.Dir = t.TempDir()
		err := errors.Join(j.Run(t.Context()), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		kept := files(j.Dir)
		if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), "parts are kept") ||
			kept["part-00001."+format.ending] == "" {
			t.Errorf("%s: error %v", format.ending, err)
		}
		for name, content := range kept {
			if whole, found := want[name]; !found || content != whole {
				t.Errorf("%s is not whole", name)
			}
		}
		if model.before = nil; !maps.Equal(run(t, j), want) {
			t.Errorf("%s: the parts differ", format.ending)
		}
	}
}
