package corpus

import (
	"fmt"
	"unicode/utf8"

	"hearsay/internal/textio"
	"hearsay/thread"
)

const (
	maxPosts         = 100_000    // in a thread
	maxPostLength    = 100_000    // characters
	maxRecordSize    = 64 << 20   // bytes in a JSON value, a server's answer or a text
	maxRowSize       = 4 << 20    // bytes in a row of a table
	maxRecordObjects = 1_000_000  // in a JSON value, as each takes far more memory than its two bytes
	maxRecordDepth   = 100        // of records inside records
	maxCascade       = 500_000    // nodes
	maxRows          = 20_000_000 // in a table
	maxColumns       = 1_000
	maxPackedTable   = 1 << 30 // bytes in a workbook, unpacked, or in a Parquet file: both are held in memory
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = textio.ErrLimit

var errTooManyPosts = fmt.Errorf("%w: a thread has more than %d posts", ErrLimit, maxPosts)

func checkPost(post thread.Post) error {
	if post.ID == "" {
		return errNoID
	}
	return checkLength(post)
}

func checkLength(post thread.Post) error {
	if len(post.Text) > maxPostLength && utf8.RuneCountInString(post.Text) > maxPostLength {
		return fmt.Errorf("%w: post %.60q is longer than %d characters", ErrLimit, post.ID, maxPostLength)
	}
	return nil
}

// checkRows keeps an upload's rows in proportion to its limit, as each takes far more memory than its bytes.
func (in *input) checkRows(rows int) error {
	if limit := int(min(maxRows, max(in.maxUnpacked/128, 2*maxPosts))); rows > limit {
		return fmt.Errorf("%w: a table has more than %d rows", ErrLimit, limit)
	}
	return nil
}
