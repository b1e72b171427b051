package rundir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ChecksumsFile lists the SHA-256 of every other file of a run, as sha256sum does.
const ChecksumsFile = "checksums.sha256"

func (d Dir) checksum(name string) (string, error) {
	file, err := d.Files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// checksums has a line for each file at or below the root. It leaves out the folders for which skip is true.
func (d Dir) checksums(skip func(folder string) bool) ([]byte, error) {
	var lines []byte
	err := fs.WalkDir(d.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && skip(name):
			return fs.SkipDir
		}
		if info, err := fs.Stat(d.Files, name); err != nil || !info.Mode().IsRegular() { // through a link
			return nil //nolint:nilerr // a broken link has no content
		}
		sum, err := d.checksum(name)
		lines = fmt.Appendf(lines, "%s  %s\n", sum, name)
		return err
	})
	return lines, err
}

// Seal writes the checksums of all that a folder holds into it.
func Seal(dir string) error {
	return WriteBytes(filepath.Join(dir, ChecksumsFile), func() ([]byte, error) {
		return At(dir).checksums(func(string) bool { return false })
	})
}

// Verify names a file of a run that is missing or changed. It checks the given files and
// folders, or with none given, all. A run without checksums passes.
func (d Dir) Verify(names ...string) error {
	list, err := d.Read(ChecksumsFile)
	if errors.Is(err, fs.ErrNotExist) {
		// A model that was copied out of its run has no record either.
		if record, _ := ReadRecord(d); record.Sealed {
			return fmt.Errorf("%s is missing", d.Path(ChecksumsFile))
		}
		return nil
	} else if err != nil {
		return err
	}
	if !strings.HasSuffix(string(list), "\n") {
		return fmt.Errorf("%s is damaged: it is cut off", d.Path(ChecksumsFile))
	}
	for line := range strings.Lines(string(list)) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if !fs.ValidPath(name) {
			return fmt.Errorf("%s is damaged: %.80q is no checksum with a name", d.Path(ChecksumsFile), line)
		}
		if top, _, _ := strings.Cut(name, "/"); len(names) > 0 && !slices.Contains(names, top) {
			continue
		}
		switch got, err := d.checksum(name); {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s is missing", d.Path(name))
		case err != nil:
			return fmt.Errorf("%s: %w", d.Path(name), err)
		case got != want:
			return fmt.Errorf("%s is damaged or was edited: its checksum is not the one in %s", d.Path(name), ChecksumsFile)
		}
	}
	return nil
}

// Fingerprint sums up the content of a folder, but for what git keeps and the runs within it.
func (d Dir) Fingerprint() (string, error) {
	lines, err := d.checksums(func(folder string) bool {
		return filepath.Base(folder) == ".git" || d.Has(folder, RecordFile) || d.Has(folder, workFolder, RecordFile)
	})
	if err != nil {
		return "", fmt.Errorf("%s: %w", d.Name, err)
	}
	return fmt.Sprintf("%x", sha256.Sum256(lines)), nil
}

// Fingerprint sums up the content of a file or a folder. It is empty for a pipe, which can be read only once.
func Fingerprint(path string) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case info.IsDir():
		return At(path).Fingerprint()
	case !info.Mode().IsRegular():
		return "", nil
	}
	return At(filepath.Dir(path)).checksum(filepath.Base(path))
}
