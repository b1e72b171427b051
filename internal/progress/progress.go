// Package progress tells people how far work is: with a bar on a terminal, and with lines in a log.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"hearsay/internal/view/plain"
)

// logInterval is how often a log gets a line of progress.
const logInterval = 30 * time.Second

// firstLine is how soon it gets the first.
const firstLine = 5 * time.Second

// Log is where progress and warnings go.
type Log struct {
	Out      io.Writer
	Terminal bool // Out can redraw a bar
}

// To returns the log that writes to w, which may be nil for none.
func To(w io.Writer) Log {
	if w == nil {
		return Log{Out: io.Discard}
	}
	file, isFile := w.(*os.File)
	// The Python package asks for bars through a pipe, where it can show them.
	return Log{Out: w, Terminal: isFile && (term.IsTerminal(int(file.Fd())) || os.Getenv("HEARSAY_BARS") != "")}
}

// Notef writes one line.
func (l Log) Notef(format string, values ...any) {
	fmt.Fprintln(l.Out, plain.Line(fmt.Sprintf(format, values...)))
}

// Meter shows how far one piece of work is. A nil Meter shows nothing.
type Meter struct {
	log             Log
	name            string
	bytes           bool
	bar             *progressbar.ProgressBar
	started, logged time.Time
	first           int // what was done when this process took over
}

// Meter returns a meter for the work of this name.
func (l Log) Meter(name string) *Meter { return &Meter{log: l, name: name} }

// Download returns a meter whose steps are bytes.
func (l Log) Download(name string) *Meter {
	return &Meter{log: l, name: "downloading " + name, bytes: true}
}

// Show says that done of total steps are done. The detail stands before the time that is left.
// A total below 1 is unknown.
func (m *Meter) Show(done, total int, detail string) {
	if m == nil {
		return
	}
	if m.started.IsZero() {
		m.start(done, total)
		return
	}
	status := m.name
	if total > 0 {
		left := time.Duration(time.Since(m.started).Seconds()*float64(total-done)/float64(max(done-m.first, 1))) * time.Second
		status = fmt.Sprintf("%s: %s%s left", m.name, detail, left)
	}
	if m.bar != nil {
		m.bar.Describe(plain.Line(status))
		_ = m.bar.Set(done) // a bar that cannot be drawn must not end the work
	} else if time.Since(m.logged) >= logInterval {
		m.logged = time.Now()
		if total > 0 {
			m.log.Notef("%s (%s of %s)", status, m.spell(done), m.spell(max(done, total)))
		} else {
			m.log.Notef("%s (%s so far)", status, m.spell(done))
		}
	}
}

func (m *Meter) start(done, total int) {
	m.started, m.logged, m.first = time.Now(), time.Now().Add(firstLine-logInterval), done
	if m.bytes && total > 0 { // whoever waits should know why
		m.log.Notef("%s (%s)", m.name, m.spell(total))
	} else if m.bytes {
		m.log.Notef("%s", m.name)
	}
	if m.log.Terminal {
		m.bar = progressbar.NewOptions(cmp.Or(total, -1), progressbar.OptionSetWriter(m.log.Out),
			progressbar.OptionShowCount(), progressbar.OptionShowBytes(m.bytes), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
	}
}

func (m *Meter) spell(steps int) string {
	if m.bytes {
		return humanize.Bytes(uint64(steps))
	}
	return strconv.Itoa(steps)
}

// Clear takes the bar off the terminal, until the next Show.
func (m *Meter) Clear() {
	if m != nil && m.bar != nil {
		_ = m.bar.Clear() // as in Show
	}
}
