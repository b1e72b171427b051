package kernel

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// neonCode is filled in by the assembly.
var neonCode code

var neon = &Set{Name: "neon", code: &neonCode, limits: signed}

func native() []*Set {
	if cpu.ARM64.HasASIMDDP || runtime.GOOS == "darwin" { // every Mac with an ARM processor has them
		return []*Set{neon}
	}
	return nil
}

//go:noescape
func call(kernel uintptr, args unsafe.Pointer)
