package hub

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	redrawEvery = 100 * time.Millisecond
	logEvery    = 15 * time.Second
)

// meter shows a download as a bar on a terminal, and as plain lines in a log.
type meter struct {
	out    io.Writer
	label  string
	total  int64
	bar    *progressbar.ProgressBar // nil in a log
	logged time.Time
}

func newMeter(out io.Writer, name string, total int64) *meter {
	m := &meter{out: out, label: "downloading " + name, total: total}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		m.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(m.label),
			progressbar.OptionShowBytes(true), progressbar.OptionThrottle(redrawEvery), progressbar.OptionSetWidth(20))
	}
	return m
}

func (m *meter) set(done int64) {
	switch {
	case m.bar != nil:
		_ = m.bar.Set64(done) // a bar that cannot be drawn must not stop the download
	case time.Since(m.logged) >= logEvery:
		m.logged = time.Now()
		fmt.Fprintf(m.out, "%s: %d of %d kB\n", m.label, kilobytes(done), kilobytes(max(m.total, done)))
	}
}

func (m *meter) close() {
	if m.bar != nil {
		fmt.Fprintln(m.out)
	}
}

func kilobytes(bytes int64) int64 { return (bytes + 999) / 1000 }
