package bulk

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"

	"hearsay/internal/view"
)

// Format is how parts are written.
type Format struct {
	ending    string
	newWriter func(io.Writer) view.Writer
	// isWhole reports whether content has all of a part, which a crash or a failed copy may have cut.
	isWhole func(content []byte, p part) bool
}

// The formats.
var (
	JSONLines = Format{"jsonl", view.NewJSON, hasAllLines}
	CSV       = Format{"csv", view.NewCSV, hasAllRows}
	Parquet   = Format{"parquet", newParquet, hasAllParquetRows}
)

func (f Format) holds(p part) bool {
	content, err := os.ReadFile(p.path)
	return err == nil && f.isWhole(content, p)
}

func hasAllLines(content []byte, p part) bool {
	for line := range bytes.Lines(content) {
		if !jsontext.Value(line).IsValid() || !bytes.HasSuffix(line, []byte("\n")) {
			return false
		}
		p.threads--
	}
	return p.threads == 0
}

func hasAllRows(content []byte, p part) bool {
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	return err == nil && len(rows) == 1+p.posts && bytes.HasSuffix(content, []byte("\n"))
}

func hasAllParquetRows(content []byte, p part) bool {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	return err == nil && file.NumRows() == int64(p.posts)
}
