// Package table reads CSV, Excel, Parquet and any JSON records, and finds their threads by their values.
package table

import (
	"hearsay/internal/format"
)

// Formats returns the readers for one input: those of tables, then those that take a file apart into
// tables and records.
func Formats(columns map[string]string) []format.Format {
	names := newVocabulary(columns)
	return []format.Format{
		&stanceTable{columns: columns}, envelopes{}, flatRecords{}, &tables{columns: columns},
		excelFile{names}, parquetFile{}, jsonFile{names}, csvFile{names},
	}
}
