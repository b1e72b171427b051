//go:build !amd64 && !arm64

package kernel

import "unsafe"

func native() []*Set { return nil }

func call(uintptr, unsafe.Pointer) { panic("no assembly for this processor") }
