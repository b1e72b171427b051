package expand

import "golang.org/x/sys/cpu"

func sweep(s *strip, text []byte, edge []steps, last *steps) {
	if cpu.X86.HasAVX2 {
		sweepAVX2(s, text, edge[:len(text)], last)
	} else {
		sweepPortable(s, text, edge, last)
	}
}

//go:noescape
func sweepAVX2(s *strip, text []byte, edge []steps, last *steps)
