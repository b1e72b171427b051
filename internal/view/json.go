package view

import (
	"io"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

type jsonWriter struct{ w io.Writer }

// NewJSON returns a Writer of JSON Lines, a line a thread.
func NewJSON(w io.Writer) Writer { return jsonWriter{w} }

func (j jsonWriter) Write(reading thread.Reading) error {
	line, err := json.Marshal(reading)
	if err != nil {
		return err
	}
	// encoding/json leaves C1 controls and overrides raw, for a terminal to obey.
	_, err = io.WriteString(j.w, plain.Visible(string(line))+"\n")
	return err
}

func (jsonWriter) Close() error { return nil }
