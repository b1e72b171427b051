package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"hearsay/thread"
)

var (
	formula = regexp.MustCompile(`^'*[=+\-@\t\r]`)
	// A spreadsheet shows a longer number as 1.2E+11, and saves it so.
	longNumber = regexp.MustCompile(`^[0-9]{12,}$`)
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
	switch {
	case c.kind == ofProbability:
		return decimal(c.number)
	case c.kind == ofID && longNumber.MatchString(c.text):
		return "'" + c.text
	}
	return textCell(c.text)
}

// textCell also spells out controls, since a CSV is often printed to a terminal.
func textCell(text string) string {
	text = spellOut(text, isControl)
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', 4, 64) }
