package expand

import "golang.org/x/sys/cpu"

func sweep(s *strip, text []byte, top, bottom []step, last *column) {
	if cpu.X86.HasAVX2 {
		sweepAVX2(s, text, top[:len(text)], bottom[:len(text)], last)
	} else {
		sweepPortable(s, text, top, bottom, last)
	}
}

//go:noescape
func sweepAVX2(s *strip, text []byte, top, bottom []step, last *column)
