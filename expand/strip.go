package expand

import "math/bits"

const (
	lanes     = 8   // posts that are compared with a text at once
	stripRows = 64  // characters of each post in one strip
	symbols   = 128 // see fold
)

// vector holds one bit for each row of each lane.
type vector [lanes]uint64

// strip is 64 rows of the distance tables of eight posts: for each symbol, the
// rows at which it occurs.
type strip [symbols]vector

// steps marks where a table's value rises or falls by one from its neighbour.
type steps struct{ up, down vector }

// topEdge is a step along a table's first row, which counts up from zero.
var topEdge = steps{up: vector{1, 1, 1, 1, 1, 1, 1, 1}}

// fold maps a character to a symbol. ASCII stays distinct; other characters may
// share a symbol, which can only make a distance smaller.
func fold(r rune) byte { return byte(r % symbols) }

// sweepPortable is the bit-parallel edit distance of Myers (1999), in blocks.
// It takes the steps along the strip's top edge, one for each symbol of the
// text, and leaves those along its bottom edge in their place. The steps down
// its last column go to last.
func sweepPortable(s *strip, text []byte, edge []steps, last *steps) {
	edge = edge[:len(text)]
	for lane := range lanes {
		up, down := ^uint64(0), uint64(0)
		for j, symbol := range text {
			upIn, downIn := edge[j].up[lane], edge[j].down[lane]
			match := s[symbol%symbols][lane] | down | downIn
			same := ((match&up + up) ^ up) | match
			upAcross, downAcross := down|^(same|up), same&up
			edge[j].up[lane], edge[j].down[lane] = upAcross>>63, downAcross>>63
			upAcross, downAcross = upAcross<<1|upIn, downAcross<<1|downIn
			up, down = downAcross|^(same|upAcross), same&upAcross
		}
		last.up[lane], last.down[lane] = up, down
	}
}

// rise is how much a lane's value grows down the first rows of a column.
func (s *steps) rise(lane, rows int) int {
	mask := uint64(1)<<max(rows, 0) - 1
	return bits.OnesCount64(s.up[lane]&mask) - bits.OnesCount64(s.down[lane]&mask)
}
