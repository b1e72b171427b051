//go:build !amd64

package expand

func sweep(s *strip, text []byte, top, bottom []step, last *column) {
	sweepPortable(s, text, top, bottom, last)
}
