//go:build !unix

package tensors

// Evict leaves it to the system to take back the memory of what was read.
func (f *File) Evict() {}
