// Package progress tells people how far work is: with a bar on a terminal, and with lines in a log.
package progress

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"hearsay/internal/view/plain"
)

// logInterval is how often a log gets a line of progress.
const logInterval = 30 * time.Second

// Log is where progress and warnings go.
type Log struct {
	Out      io.Writer
	Terminal bool // Out can redraw a bar
}

// Notef writes one line.
func (l Log) Notef(format string, values ...any) {
	fmt.Fprintln(l.Out, plain.Line(fmt.Sprintf(format, values...)))
}

// Meter shows how far one piece of work is. A nil Meter shows nothing.
type Meter struct {
	log             Log
	name            string
	bar             *progressbar.ProgressBar
	started, logged time.Time
	first           int // what was done when this process took over
}

// Meter returns a meter for the work of this name.
func (l Log) Meter(name string) *Meter { return &Meter{log: l, name: name} }

// Show says that done of total steps are done. The detail stands before the time that is left.
func (m *Meter) Show(done, total int, detail string) {
	if m == nil {
		return
	}
	if m.started.IsZero() {
		m.started, m.logged, m.first = time.Now(), time.Now(), done
		if m.log.Terminal {
			m.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(m.log.Out), progressbar.OptionShowCount(),
				progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
				progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		return
	}
	left := time.Since(m.started) * time.Duration(total-done) / time.Duration(max(done-m.first, 1))
	status := fmt.Sprintf("%s: %s%s left", m.name, detail, left.Round(time.Second))
	if m.bar != nil {
		m.bar.Describe(plain.Line(status))
		_ = m.bar.Set(done) // a bar that cannot be drawn must not end a run
	} else if time.Since(m.logged) >= logInterval {
		m.logged = time.Now()
		m.log.Notef("%s (%d of %d)", status, done, total)
	}
}

// Clear takes the bar off the terminal, until the next Show.
func (m *Meter) Clear() {
	if m != nil && m.bar != nil {
		_ = m.bar.Clear() // as in Show
	}
}
