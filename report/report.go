// Package report writes what people read: a model's readings for the terminal,
// the browser and the spreadsheet, and a run's figures as tables, plots and a page.
// Whatever a post holds stays text in all of them.
package report

import "hearsay/thread"

// Writer puts out readings one by one. Close completes the output, and leaves
// the underlying writer open. A Writer is not safe for concurrent use.
type Writer interface {
	Write(thread.Reading) error
	Close() error
}
