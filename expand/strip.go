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

// column marks the rows at which a table's value is one above or below that of the row before.
type column struct{ up, down vector }

// step is the same from one column to the next, along the edge between two
// strips. The zero step rises, as does a table's first row.
type step struct{ notUp, down vector }

// fold maps a character to a symbol. ASCII stays distinct; other characters may
// share a symbol, which can only make a distance smaller.
func fold(r rune) byte { return byte(r % symbols) }

// sweepPortable is the bit-parallel edit distance of Myers (1999), in blocks.
// From the steps along a strip's top, one for each symbol of the text, it finds
// those along its bottom, and its last column. Top and bottom may be one slice.
func sweepPortable(s *strip, text []byte, top, bottom []step, last *column) {
	top, bottom = top[:len(text)], bottom[:len(text)]
	for lane := range lanes {
		up, down := ^uint64(0), uint64(0)
		for j, symbol := range text {
			notUpIn, downIn := top[j].notUp[lane], top[j].down[lane]
			match := s[symbol%symbols][lane] | downIn | down
			same := ((match&up + up) ^ up) | match
			notUpAcross, downAcross := (same|up)&^down, same&up
			bottom[j].notUp[lane], bottom[j].down[lane] = notUpAcross>>63, downAcross>>63
			notUpAcross, downAcross = notUpAcross<<1|notUpIn, downAcross<<1|downIn
			up, down = notUpAcross&^same|downAcross, same&^notUpAcross
		}
		last.up[lane], last.down[lane] = up, down
	}
}

// rise is how much a lane's value grows down the first rows of a column.
func (c *column) rise(lane, rows int) int {
	mask := uint64(1)<<max(rows, 0) - 1
	return bits.OnesCount64(c.up[lane]&mask) - bits.OnesCount64(c.down[lane]&mask)
}
