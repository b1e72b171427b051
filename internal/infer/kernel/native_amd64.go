package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// These are filled in by the assembly.
var avx2Code, vnniCode code

var (
	avx2 = &Set{Name: "avx2", code: &avx2Code, limits: unsignedRows}
	vnni = &Set{Name: "vnni", code: &vnniCode, limits: unsignedRows}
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
