package format

import (
	"fmt"
	"unicode/utf8"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// The limits of an input.
const (
	MaxPosts         = 100_000    // in a thread
	MaxPostLength    = 100_000    // characters
	MaxRecordSize    = 64 << 20   // bytes in a JSON value, a server's answer or a text
	MaxRowSize       = 4 << 20    // bytes in a row of a table
	MaxRecordObjects = 1_000_000  // in a JSON value, as each takes far more memory than its two bytes
	MaxRecordDepth   = 100        // of records inside records
	MaxCascade       = 500_000    // nodes
	MaxRows          = 20_000_000 // in a table
	MaxColumns       = 1_000
	MaxPackedTable   = 1 << 30 // bytes in a workbook, unpacked, or in a Parquet file: both are held in memory
)

// ErrLimit is wrapped by the refusal of input that is past a limit.
var ErrLimit = textio.ErrLimit

// ErrTooManyPosts is the refusal of a thread past MaxPosts.
var ErrTooManyPosts = fmt.Errorf("%w: a thread has more than %d posts", ErrLimit, MaxPosts)

// CheckPost refuses a post that has no id, or is too long.
func CheckPost(post thread.Post) error {
	if post.ID == "" {
		return errNoID
	}
	return CheckLength(post)
}

// CheckLength refuses a post past MaxPostLength.
func CheckLength(post thread.Post) error {
	if len(post.Text) > MaxPostLength && utf8.RuneCountInString(post.Text) > MaxPostLength {
		return fmt.Errorf("%w: post %.60q is longer than %d characters", ErrLimit, post.ID, MaxPostLength)
	}
	return nil
}
