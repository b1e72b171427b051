// Package research reads RumourEval, PHEME, Twitter15 and Twitter16, and their labels.
package research

import (
	"hearsay/internal/format"
)

// Formats returns the readers of the corpora and of their side files, for one input.
func Formats() []format.Format {
	return []format.Format{newFolders(), newReleases(), newKeys(), phemeScheme{}, veracityTable{}}
}
