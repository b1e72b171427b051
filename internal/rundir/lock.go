package rundir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"hearsay/internal/atomicfile"
)

const (
	workFolder   = "unfinished"
	resultFolder = "result"
)

// ErrBusy is wrapped when another process is working in a run's folder.
var ErrBusy = errors.New("another process is working in it")

// Lock is a run's folder that this process holds. Everything is made in its
// subfolder "unfinished", and moves up only when all of it is there.
type Lock struct {
	// Finished is set once the folder holds the whole run.
	Finished bool
	// Unsealed is set where it holds a run without checksums, whose inputs and files cannot all be checked.
	Unsealed bool

	dir     string
	flock   *flock.Flock
	created bool
}

// Acquire locks dir for the run that record describes. It refuses a folder that holds anything
// else, and a finished run with a file missing or changed. It writes nothing to a finished run.
func Acquire(dir string, record Record) (*Lock, error) {
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	l := &Lock{dir: dir, created: missing != nil, flock: newFlock(dir)}
	if !At(dir).Has(RecordFile) { // any number of processes may read a finished run
		if locked, err := l.flock.TryLock(); err != nil {
			return nil, fmt.Errorf("locking %s: %w", dir, err)
		} else if !locked {
			return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
		}
	}
	if err := l.check(record); err != nil {
		return nil, errors.Join(err, l.flock.Unlock())
	}
	if l.Finished {
		return l, nil
	}
	record.Sealed = true
	err := os.MkdirAll(l.Work(), 0o777)
	if err == nil {
		err = WriteJSON(l.Work(RecordFile), record)
	}
	if err != nil {
		return nil, errors.Join(err, l.Release())
	}
	return l, nil
}

// newFlock locks the folder itself. Windows locks only files, and cannot delete one that is open,
// so there the lock is a file in the temporary folder.
func newFlock(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	whole, _ := filepath.Abs(dir) // empty only without a working folder
	sum := sha256.Sum256([]byte(strings.ToLower(whole)))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("hearsay-%x.lock", sum[:8])))
}

func (l *Lock) check(wanted Record) error {
	run, state := At(l.dir), "a finished"
	if l.Finished = run.Has(RecordFile); !l.Finished {
		run, state = run.Sub(workFolder), "an unfinished"
	}
	if !run.Has(RecordFile) {
		return l.checkEmpty()
	}
	stored, err := ReadRecord(run)
	if err != nil {
		return err
	}
	if differences := stored.differences(wanted); len(differences) > 0 {
		return fmt.Errorf("%s holds %s run of something else (%s); choose another --out, or delete it",
			l.dir, state, strings.Join(differences, "; "))
	}
	if l.Unsealed = !stored.Sealed; !l.Finished {
		return nil
	}
	if err := run.Verify(); err != nil {
		return Incomplete(l.dir, err)
	}
	return nil
}

// Incomplete says what to do about a finished run with a fault in its files.
func Incomplete(dir string, fault error) error {
	return fmt.Errorf("%w; put it back, or delete %s to do the run again", fault, dir)
}

// checkEmpty allows for what a process leaves that is killed while it writes the record.
func (l *Lock) checkEmpty() error {
	if At(l.dir).Has(ChecksumsFile) && At(l.dir).Has(ReportFile) {
		return Incomplete(l.dir, fmt.Errorf("%s is missing", At(l.dir).Path(RecordFile)))
	}
	entries, err := os.ReadDir(l.dir)
	work, _ := os.ReadDir(l.Work()) // an absent folder holds nothing
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != workFolder || !e.IsDir() }) ||
		slices.ContainsFunc(work, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), "."+RecordFile) }) {
		return fmt.Errorf("%s holds files that are not a run; choose another --out", l.dir)
	}
	return err
}

// Work returns a path in the folder of unfinished work.
func (l *Lock) Work(names ...string) string {
	return filepath.Join(append([]string{l.dir, workFolder}, names...)...)
}

// Publish has write fill an empty folder, seals it, and moves its entries into place.
func (l *Lock) Publish(write func(dir string) error) error {
	result := l.Work(resultFolder)
	if err := errors.Join(os.RemoveAll(result), os.Mkdir(result, 0o777)); err != nil {
		return err
	}
	err := write(result)
	if err == nil {
		err = At(l.Work()).Copy(RecordFile, result)
	}
	if err == nil {
		err = Seal(result)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(result))
	}
	entries, err := os.ReadDir(result)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == RecordFile {
			continue
		}
		to := filepath.Join(l.dir, entry.Name())
		if err := errors.Join(os.RemoveAll(to), atomicfile.Rename(filepath.Join(result, entry.Name()), to)); err != nil {
			return err
		}
	}
	err = atomicfile.Rename(filepath.Join(result, RecordFile), filepath.Join(l.dir, RecordFile))
	l.Finished = err == nil
	return err
}

// Resumable reports whether the work folder holds anything that took time to make.
func (l *Lock) Resumable() bool {
	found := false
	_ = filepath.WalkDir(l.Work(), func(_ string, entry fs.DirEntry, err error) error { // an absent folder holds nothing
		found = found || (err == nil && !entry.IsDir() && entry.Name() != RecordFile && entry.Name() != TrainedFile)
		return nil
	})
	return found
}

// Release unlocks the folder, and clears away work that is done or that never began.
func (l *Lock) Release() error {
	var err error
	switch {
	case l.Finished:
		_ = os.RemoveAll(l.Work()) // the run is whole without it, and its folder may be read-only
	case !l.Resumable():
		if err = os.RemoveAll(l.Work()); err == nil && l.created {
			err = os.Remove(l.dir)
		}
	}
	return errors.Join(err, l.flock.Unlock())
}
