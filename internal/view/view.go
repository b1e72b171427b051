// Package view writes a model's readings for the terminal, the browser, an editor and the spreadsheet.
// Whatever a post holds stays text in all of them.
package view

import "hearsay/thread"

// Writer puts out readings one by one. Close completes the output, and leaves
// the underlying writer open. A Writer is not safe for concurrent use.
type Writer interface {
	Write(thread.Reading) error
	Close() error
}
