//go:build unix

package tensors

import "golang.org/x/sys/unix"

// Evict gives back the memory of what was read, or the file would stay resident beside its copy.
func (f *File) Evict() {
	for _, mapped := range f.mappings {
		_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // it is only advice
	}
}
