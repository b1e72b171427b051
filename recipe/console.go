package recipe

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"hearsay/models"
	"hearsay/report"
)

// logInterval is how often a log gets a line of progress.
const logInterval = 30 * time.Second

// Console is where a run talks to people.
type Console struct {
	Results, Progress io.Writer
	Terminal          bool // Progress can redraw a bar
}

// Notef writes one line of progress or warning.
func (c Console) Notef(format string, values ...any) {
	fmt.Fprintln(c.Progress, report.Plain(fmt.Sprintf(format, values...)))
}

// meter shows how far one stage is: as a bar on a terminal, as lines in a log.
type meter struct {
	Console
	name            string
	bar             *progressbar.ProgressBar
	started, logged time.Time
	first           int // what was done when this process took over
	epochs          int
}

func (m *meter) show(done, total int, detail string) {
	if m.started.IsZero() {
		m.started, m.logged, m.first = time.Now(), time.Now(), done
		if m.Terminal {
			m.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(m.Progress), progressbar.OptionShowCount(),
				progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
				progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		return
	}
	left := time.Since(m.started) * time.Duration(total-done) / time.Duration(max(done-m.first, 1))
	status := fmt.Sprintf("%s: %s%s left", m.name, detail, left.Round(time.Second))
	if m.bar != nil {
		m.bar.Describe(report.Plain(status))
		_ = m.bar.Set(done) // a bar that cannot be drawn must not end a run
	} else if time.Since(m.logged) >= logInterval {
		m.logged = time.Now()
		m.Notef("%s (%d of %d)", status, done, total)
	}
}

// observer follows training; figure names what it evaluates after each epoch.
func (m *meter) observer(figure string) func(models.Step) {
	return func(step models.Step) {
		if m.started.IsZero() && step.Done > 1 {
			m.Notef("%s: going on from step %d of %d", m.name, step.Done, step.Total)
		}
		for ; m.epochs < len(step.Epochs); m.epochs++ {
			epoch, score := step.Epochs[m.epochs], ""
			if epoch.Score != nil {
				score = fmt.Sprintf(", %s %.4f", figure, *epoch.Score)
			}
			m.clear()
			m.Notef("%s: epoch %d, loss %.4f%s, %.0f s", m.name, m.epochs+1, epoch.Loss, score, epoch.Seconds)
		}
		m.show(step.Done, step.Total, fmt.Sprintf("loss %.3f, ", step.Loss))
	}
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear() // as in show
	}
}
