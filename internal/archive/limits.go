package archive

import (
	"errors"
	"fmt"
	"io"

	"hearsay/internal/textio"
)

// MaxSize is the most bytes that one file may hold or unpack to.
const MaxSize = 64 << 30

const (
	// A file may unpack to maxRatio times its size, or to freeSize if that is
	// more. Real data stays below 30 times, so a bomb is refused early.
	maxRatio = 200
	freeSize = 512 << 20

	maxNesting     = 8         // layers: a .tar.gz is two
	maxBufferedZip = 256 << 20 // a zip that is no file of its own is held in memory
	maxWindow      = 2 << 30   // what the Reddit dumps need of zstd
	commonWindow   = 128 << 20 // the most that zstd and xz use unless told otherwise
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = textio.ErrLimit

// Allowance is how many bytes a file of this size may unpack to.
func Allowance(size int64) int64 { return max(freeSize, maxRatio*size) }

// meter counts the bytes of one layer and keeps the first failure, so that a
// visitor can neither hide it nor mistake it for a fault in the content.
type meter struct {
	*unpacker
	source io.Reader
	file   string
	depth  int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.failure == nil {
		m.failure = m.ctx.Err()
	}
	if m.failure != nil {
		return 0, m.failure
	}
	n, err := m.source.Read(p)
	m.layerBytes[m.depth] += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, m.damaged(m.file, err)
	}
	if m.checkSize(m.depth) != nil {
		return 0, m.failure
	}
	return n, err
}

func (u *unpacker) checkSize(depth int) error {
	allowed := min(u.maxUnpacked, Allowance(max(u.size, u.layerBytes[0])))
	if u.spent+u.layerBytes[depth] > allowed {
		u.failure = fmt.Errorf("%s: %w: it unpacks to more than %s", u.name, ErrLimit, inUnits(allowed))
	}
	return u.failure
}

func inUnits(bytes int64) string {
	switch {
	case bytes >= 1<<30 && bytes%(1<<30) == 0:
		return fmt.Sprintf("%d GiB", bytes>>30)
	case bytes >= 1<<20:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
