package view

import (
	"encoding/csv"
	"io"
	"strconv"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

type csvWriter struct {
	out   *csv.Writer
	table postTable
}

// NewCSV returns a Writer of a row a post, in the form that corpus reads back.
func NewCSV(w io.Writer) Writer { return &csvWriter{out: csv.NewWriter(w)} }

func (c *csvWriter) Write(reading thread.Reading) error {
	return c.write(c.table.rows(newDigest(reading)))
}

func (c *csvWriter) Close() error { return c.write(c.table.end()) }

func (c *csvWriter) write(rows [][]cell) error {
	records := make([][]string, len(rows))
	for i, row := range rows {
		for _, value := range row {
			records[i] = append(records[i], value.csv())
		}
	}
	return c.out.WriteAll(records)
}

func (c cell) csv() string {
	switch c.kind {
	case ofProbability:
		return plain.Decimal(c.number)
	case ofCount:
		return strconv.Itoa(int(c.number))
	case ofID:
		return plain.IDCell(c.text)
	}
	return plain.Cell(c.text)
}
