package bulk

import (
	"io"

	"hearsay/report"
)

// Format is how parts are written.
type Format struct {
	ending    string
	newWriter func(io.Writer) report.Writer
}

// The formats.
var (
	JSONLines = Format{"jsonl", report.NewJSON}
	CSV       = Format{"csv", report.NewCSV}
	Parquet   = Format{"parquet", newParquet}
)
