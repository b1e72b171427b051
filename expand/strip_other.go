//go:build !amd64

package expand

func sweep(s *strip, text []byte, edge []steps, last *steps) {
	sweepPortable(s, text, edge, last)
}
