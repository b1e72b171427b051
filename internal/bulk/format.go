package bulk

import (
	"io"

	"hearsay/internal/view"
)

// Format is how parts are written.
type Format struct {
	ending    string
	newWriter func(io.Writer) view.Writer
}

// The formats.
var (
	JSONLines = Format{"jsonl", view.NewJSON}
	CSV       = Format{"csv", view.NewCSV}
	Parquet   = Format{"parquet", newParquet}
)
