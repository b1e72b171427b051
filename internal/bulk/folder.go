package bulk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"hearsay/internal/rundir"
)

// Arrow and Spark pass over names that open with _ or a dot, and so read the folder as one table.
const (
	manifestFile = "_job.json"
	successFile  = "_SUCCESS" // every part of every shard is there
	lockFile     = ".lock"
)

// folder is where the shards of one job put their parts.
type folder struct {
	dir    string
	format Format
	manifest
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) has(name string) bool { return rundir.At(f.dir).Has(name) }

// prefix opens the names of a shard's parts.
func (f folder) prefix(shard int) string {
	if f.Shards == 1 {
		return "part-"
	}
	return fmt.Sprintf("part-%0*d-", len(fmt.Sprint(f.Shards-1)), shard)
}

func (f folder) partName(shard, number int) string {
	return fmt.Sprintf("%s%05d.%s", f.prefix(shard), number, f.Format)
}

func (f folder) parts(shard int, sizes []int) []part {
	parts := f.cut(sizes)
	for i := range parts {
		parts[i].path = f.path(f.partName(shard, i))
		parts[i].done = f.format.holds(parts[i])
	}
	return parts
}

// checkApart refuses a folder within an input, which its parts would change before a second try.
func (f folder) checkApart(inputs []string) error {
	dir, err := filepath.Abs(f.dir)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		above, absent := os.Stat(dir)
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && absent == nil && info.IsDir() && os.SameFile(info, above) {
				return fmt.Errorf("%s lies within the input %s; choose another --out", f.dir, input)
			}
		}
	}
	return err
}

func (f folder) isNew() bool { return !f.has(manifestFile) && f.marked() == nil }

// marked returns the manifest that is in the name of a file, if there is one.
func (f folder) marked() *manifest {
	entries, _ := os.ReadDir(f.dir) // check reports a failure
	for _, entry := range entries {
		if m, isMark := parseMark(entry.Name()); isMark {
			return &m
		}
	}
	return nil
}

// check refuses a folder that holds anything but this job.
func (f folder) check() error {
	if info, err := os.Stat(f.dir); err == nil && !info.IsDir() { // which ReadDir on Windows calls absent
		return fmt.Errorf("--out takes a folder, and %s is a file", f.dir)
	}
	entries, err := os.ReadDir(f.dir) // first, since another shard may be starting, and its parts follow its manifest
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--out takes a folder: %w", err)
	}
	if f.isNew() {
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "lost+found"
		}) {
			return fmt.Errorf("%s holds other files, and no %s; choose another --out", f.dir, manifestFile)
		}
		return nil
	}
	stored, wanted := f.marked(), f.short()
	if f.has(manifestFile) {
		stored, wanted = &manifest{}, f.manifest
		if err := rundir.ReadJSON(rundir.At(f.dir), manifestFile, stored); err != nil {
			return err
		}
	}
	if difference := stored.difference(wanted); difference != "" {
		return fmt.Errorf("%s holds the parts of %s; choose another --out, or delete it", f.dir, difference)
	}
	return nil
}

// claim makes the folder this job's, and one shard of it this process's.
func (f folder) claim(shard int) (unlock func(), err error) {
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return nil, err
	}
	if err := f.enter(); err != nil {
		return nil, err
	}
	lock := f.lock(fmt.Sprint(lockFile, "-", shard))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", f.dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s, shard %d/%d: %w", f.dir, shard, f.Shards, rundir.ErrBusy)
	}
	f.sweep(f.prefix(shard))
	return func() { _ = lock.Close() }, nil // the lock also ends with the process
}

// enter lets the first of several processes write the manifest, and holds the others to it.
func (f folder) enter() error {
	lock := f.lock(lockFile)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", f.dir, err)
	}
	defer lock.Close()
	if err := f.check(); err != nil || !f.isNew() {
		return err
	} else if f.Format == Parquet.ending {
		return os.WriteFile(f.path(f.mark()), nil, 0o666)
	}
	f.sweep(manifestFile)
	return rundir.WriteJSON(f.path(manifestFile), f.manifest)
}

// lock opens its file for writing, without which NFS gives no exclusive lock.
func (f folder) lock(name string) *flock.Flock {
	return flock.New(f.path(name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// sweep removes what a killed process had written of the files whose names open so.
func (f folder) sweep(prefix string) {
	entries, _ := os.ReadDir(f.dir) // a leftover only takes room
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+prefix) {
			_ = os.Remove(f.path(entry.Name()))
		}
	}
}

// unfinish takes the mark off a folder that has lost a part.
func (f folder) unfinish() error {
	if err := os.Remove(f.path(successFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// finish marks the folder if it lacks no part.
func (f folder) finish(ours int, sizes map[int][]int) (missing int, err error) {
	for shard, count := range f.Parts {
		for number := range count {
			if !f.has(f.partName(shard, number)) {
				missing++
			}
		}
	}
	for shard := 0; shard < len(f.Parts) && missing == 0; shard++ { // reading the others' parts takes longer
		if shard != ours {
			missing += len(slices.DeleteFunc(f.parts(shard, sizes[shard]), func(p part) bool { return p.done }))
		}
	}
	if missing > 0 {
		return missing, f.unfinish()
	}
	return 0, os.WriteFile(f.path(successFile), nil, 0o666)
}
