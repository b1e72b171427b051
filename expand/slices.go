package expand

import "slices"

// Slices cuts words into runs of size, the last of which may be shorter. There
// is always a first slice, even of no words. A size below 1 cuts nothing.
func Slices(words []string, size int) [][]string {
	if len(words) == 0 || size < 1 {
		return [][]string{words}
	}
	return slices.Collect(slices.Chunk(words, size))
}
