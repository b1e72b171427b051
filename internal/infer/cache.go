package infer

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/edsrzf/mmap-go"

	"hearsay/internal/atomicfile"
	"hearsay/internal/infer/tensors"
)

const (
	// packingVersion is part of every cached file's name. Raise it when weights are packed in another way.
	packingVersion = 2
	// cacheBytes bounds the cache, beyond the file that was written last.
	cacheBytes = 512 << 20
)

// smallestCached is the size below which packing again is as quick.
var smallestCached = 4 << 20

// cacheFile is the path of packed weights, followed by their CRC-32. Where it is empty, or
// the file cannot be read or written, the weights are packed at every start.
type cacheFile string

func cacheFileFor(name string, size int) cacheFile {
	root := os.Getenv("XDG_CACHE_HOME")
	if root == "" {
		root, _ = os.UserCacheDir()
	}
	if root == "" || size < smallestCached {
		return ""
	}
	return cacheFile(filepath.Join(root, "hearsay", "packed", name))
}

// open returns nil unless the file is whole.
func (f cacheFile) open(size int) mmap.MMap {
	mapped, err := tensors.Map(string(f))
	if err != nil {
		return nil
	}
	if len(mapped) != size+crc32.Size || crc32.ChecksumIEEE(mapped[:size]) != binary.LittleEndian.Uint32(mapped[size:]) {
		_ = mapped.Unmap()
		return nil
	}
	_ = os.Chtimes(string(f), time.Time{}, time.Now()) // the least recently used go first
	return mapped
}

func (f cacheFile) write(packed []byte) {
	if f == "" || os.MkdirAll(filepath.Dir(string(f)), 0o777) != nil {
		return
	}
	trim(filepath.Dir(string(f)))
	_ = atomicfile.Write(string(f), func(w io.Writer) error {
		_, err := w.Write(packed)
		return cmp.Or(err, binary.Write(w, binary.LittleEndian, crc32.ChecksumIEEE(packed)))
	})
}

func trim(folder string) {
	entries, _ := os.ReadDir(folder)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	total := int64(0)
	for _, file := range files {
		if total += file.Size(); total > cacheBytes {
			_ = os.Remove(filepath.Join(folder, file.Name())) // Windows refuses while another process has it mapped
		}
	}
}
