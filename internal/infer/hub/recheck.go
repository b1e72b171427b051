package hub

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// recheck is check for a blob of the cache. Half a gigabyte of SHA-256 would be a third of a cold start,
// so a blob that has passed once gets a note of its CRCs, which find damage as well. Where the note is
// absent, damaged or cannot be written, the checksum decides.
func recheck(blob string) error {
	checksum := filepath.Base(blob)
	note := filepath.Join(filepath.Dir(filepath.Dir(blob)), ".checked", checksum)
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
