package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// FormatVersion numbers the layout of a run's folder and of its model.
const FormatVersion = 1

const (
	recordFile   = "run.json" // the last file to appear: a folder that has it is finished
	metricsFile  = "metrics.json"
	workFolder   = "unfinished"
	resultFolder = "result"
)

// ErrBusy is wrapped when another process is working in a run's folder.
var ErrBusy = errors.New("another process is working in it")

// Record says what a run is, so that it can be repeated.
type Record struct {
	Format int      `json:"format"`
	Recipe Recipe   `json:"recipe"`
	Data   string   `json:"data"`
	Extra  []string `json:"extra,omitempty"`
	Folds  string   `json:"folds,omitempty"`
	From   string   `json:"from,omitempty"`
	// Checksum covers the threads as they were read, their folds, and the size of each extra file.
	Checksum string   `json:"checksum"`
	Versions Versions `json:"versions"`
	// Members are the runs that an ensemble averages; it has no recipe or data of its own.
	Members []string `json:"members,omitempty"`
}

func (r Record) differences(other Record) []string {
	differences := r.Recipe.differences(other.Recipe)
	if r.Checksum != other.Checksum && len(differences) == 0 {
		differences = append(differences, "other data or folds")
	}
	const most = 3
	return differences[:min(most, len(differences))]
}

// runFolder is a run's folder under lock. Everything is made in its subfolder
// "unfinished", and moves up only when all of it is there.
type runFolder struct {
	dir      string
	lock     *flock.Flock
	created  bool
	finished bool
}

// claim locks dir for the run that record describes. It refuses a folder that holds anything else.
func claim(dir string, record Record) (*runFolder, error) {
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &runFolder{dir: dir, created: missing != nil, lock: flock.New(dir, flock.SetFlag(os.O_RDONLY))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
	}
	if err := f.check(record); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	if f.finished {
		return f, nil
	}
	err := os.MkdirAll(f.work(), 0o777)
	if err == nil {
		err = writeJSON(f.work(recordFile), record)
	}
	if err != nil {
		return nil, errors.Join(err, f.release())
	}
	return f, nil
}

func (f *runFolder) check(record Record) error {
	place, state := Folder(f.dir), "a finished"
	if f.finished = place.has(recordFile); !f.finished {
		place, state = place.sub(workFolder), "an unfinished"
	}
	if !place.has(recordFile) {
		entries, err := os.ReadDir(f.dir)
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != workFolder }) {
			return fmt.Errorf("%s holds files that are not a run; choose another --out", f.dir)
		}
		return err
	}
	earlier := Record{Recipe: base(record.Recipe.Task)}
	if err := readJSON(place, recordFile, &earlier); err != nil {
		return err
	}
	if differences := earlier.differences(record); len(differences) > 0 {
		return fmt.Errorf("%s holds %s run of something else (%s); choose another --out, or delete it", f.dir, state, strings.Join(differences, "; "))
	}
	return nil
}

func (f *runFolder) work(names ...string) string {
	return filepath.Join(append([]string{f.dir, workFolder}, names...)...)
}

// publish has write fill an empty folder, and moves its entries into place.
func (f *runFolder) publish(write func(dir string) error) error {
	result := f.work(resultFolder)
	if err := errors.Join(os.RemoveAll(result), os.Mkdir(result, 0o777)); err != nil {
		return err
	}
	if err := write(result); err != nil {
		return errors.Join(err, os.RemoveAll(result))
	}
	entries, err := os.ReadDir(result)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		to := filepath.Join(f.dir, entry.Name())
		if err := errors.Join(os.RemoveAll(to), os.Rename(filepath.Join(result, entry.Name()), to)); err != nil {
			return err
		}
	}
	err = os.Rename(f.work(recordFile), filepath.Join(f.dir, recordFile))
	f.finished = err == nil
	return err
}

// resumable reports whether the work folder holds anything that took time to make.
func (f *runFolder) resumable() bool {
	found := false
	_ = filepath.WalkDir(f.work(), func(_ string, entry fs.DirEntry, err error) error { // an absent folder holds nothing
		found = found || (err == nil && !entry.IsDir() && entry.Name() != recordFile)
		return nil
	})
	return found
}

// release unlocks the folder, and clears away work that is done or that never began.
func (f *runFolder) release() error {
	var err error
	if f.finished || !f.resumable() {
		if err = os.RemoveAll(f.work()); err == nil && !f.finished && f.created {
			err = os.Remove(f.dir)
		}
	}
	return errors.Join(err, f.lock.Unlock())
}
