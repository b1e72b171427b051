package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"time"

	"hearsay/thread"
)

var (
	formula = regexp.MustCompile(`^'*[=+\-@\t\r]`)
	// A spreadsheet shows a longer number as 1.2E+11, and saves it so.
	longNumber = regexp.MustCompile(`^[0-9]{12,}$`)
)

type csvWriter struct{ out *csv.Writer }

// NewCSV returns a Writer of a row a post, in the form that corpus reads back.
// What holds for a whole thread stands in its first row only, so that one edit
// corrects it.
func NewCSV(w io.Writer) Writer {
	header := []string{"thread_id", "id", "parent_id", "text", "time", "stance", "label", "event", "confidence"}
	for _, stance := range thread.Stances {
		header = append(header, "p_"+stance)
	}
	out := csv.NewWriter(w)
	_ = out.Write(append(header, "caveat")) // buffered: a failure shows in Write or Close
	return csvWriter{out}
}

func (c csvWriter) Write(reading thread.Reading) error {
	label, event, sure, caveat := reading.Veracity, reading.Event, decimal(reading.Confidence), reading.Caveat
	for _, post := range reading.Posts {
		when := ""
		if !post.Time.IsZero() {
			when = post.Time.UTC().Format(time.RFC3339Nano)
		}
		row := []string{
			idCell(reading.ID), idCell(post.ID), idCell(post.Parent), textCell(post.Text),
			when, textCell(post.Stance), textCell(label), textCell(event), sure,
		}
		for _, stance := range thread.Stances {
			row = append(row, decimal(post.Probabilities[stance]))
		}
		if err := c.out.Write(append(row, textCell(caveat))); err != nil {
			return err
		}
		label, event, sure, caveat = "", "", "", ""
	}
	return c.Close()
}

func (c csvWriter) Close() error {
	c.out.Flush()
	return c.out.Error()
}

// textCell also spells out controls, since a CSV is often printed to a terminal.
func textCell(text string) string {
	text = spellOut(text, isControl)
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

func idCell(id string) string {
	if longNumber.MatchString(id) {
		return "'" + id
	}
	return textCell(id)
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', 4, 64) }
