package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/download"
)

// Verify rechecks a path from File against the checksum that it was cached under.
// A file without one, as in a folder, passes.
func (r *Repo) Verify(path string) error {
	blob, checksum, folder := r.origin(path)
	if !blobName.MatchString(checksum) {
		_, err := os.Stat(path)
		return err
	}
	err := recheck(blob, checksum, filepath.Join(folder, ".checked", checksum))
	if errors.Is(err, download.ErrChecksum) {
		return fmt.Errorf("the cached file %s is damaged: %w; delete it, and it will be downloaded again", blob, err)
	}
	return err
}

// origin returns the file that holds a path's content, its checksum, and the model's folder in the cache.
func (r *Repo) origin(path string) (blob, checksum, folder string) {
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		if blobs := filepath.Dir(target); filepath.Base(blobs) == "blobs" {
			return target, filepath.Base(target), filepath.Dir(blobs)
		}
	}
	name, err := filepath.Rel(r.cache.snapshot(r.commit, ""), path)
	if err != nil || r.folder != "" {
		return path, "", ""
	}
	noted, _ := os.ReadFile(r.cache.checksumNote(r.commit, name)) // the Python client leaves none
	return path, string(noted), r.cache.path()
}

func check(path, checksum string) error {
	if len(checksum) != 2*sha1.Size {
		return download.Check(path, sha256.New(), checksum)
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", info.Size())
	return download.Check(path, sum, checksum)
}

// recheck is check for a file of the cache. SHA-256 is slow, so a file that has passed once gets a note of
// its CRCs, which find damage as well. Where the note is absent, damaged or cannot be written, the checksum decides.
func recheck(blob, checksum, note string) error {
	sums, err := quickSums(blob)
	if err != nil {
		return err
	}
	if noted, err := os.ReadFile(note); err == nil && string(noted) == sums {
		return nil
	}
	if err := check(blob, checksum); err != nil {
		return err
	}
	_ = writeFile(note, sums)
	return nil
}

// quickSums describes a file by its size, and by a CRC of each quarter.
func quickSums(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	var sums [4]uint32
	var quarters errgroup.Group
	length := info.Size()/int64(len(sums)) + 1
	for i := range sums {
		quarters.Go(func() error {
			sum := crc32.NewIEEE()
			_, err := io.CopyBuffer(sum, io.NewSectionReader(file, int64(i)*length, length), make([]byte, min(length, 1<<17)))
			sums[i] = sum.Sum32()
			return err
		})
	}
	err = quarters.Wait()
	return fmt.Sprintln(info.Size(), sums), err
}
