package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"hearsay/internal/infer/kernel/coefficient"
)

// These are filled in by the assembly.
var (
	avx2Code, vnniCode code
	fromCCode          uintptr
)

var (
	avx2 = &Set{Name: "avx2", code: &avx2Code, unsigned: true}
	vnni = &Set{Name: "vnni", code: &vnniCode, unsigned: true}
)

func native() []*Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI:
		return []*Set{vnni, avx2}
	}
	return []*Set{avx2}
}

//go:noescape
func call(kernel uintptr, args unsafe.Pointer)

// ForC is all that C needs to run a set's kernels on its own threads. They use no part of Go's runtime.
type ForC struct {
	call   uintptr // void call(void *args, void *kernel)
	code   code
	limits [2]limits // by Side
	signs  [Depth]float32
}

// ForC describes a set other than Plain.
func (s *Set) ForC() ForC {
	return ForC{fromCCode, *s.code, [2]limits{s.limits(Rows), s.limits(Columns)}, coefficient.Signs}
}
