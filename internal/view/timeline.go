package view

import (
	"slices"
	"time"

	"hearsay/internal/view/plain"
)

// mostPeriods fit a phone's width.
const mostPeriods = 6

// periodEnds grow geometrically, as replies thin out: equal periods would put
// nearly all of a thread in the first.
var periodEnds = []time.Duration{
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour,
	6 * time.Hour, 12 * time.Hour, day, 3 * day, 7 * day, 30 * day, 365 * day,
}

// timeline counts replies by stance and by the period in which they came.
type timeline struct {
	Periods []string
	Lanes   []lane
	Undated int
}

type lane struct {
	Stance string
	Cells  []share // Share is of the fullest cell
}

// Timeline returns nil where no reply has a time.
func (d *digest) Timeline() *timeline {
	dated := slices.DeleteFunc(slices.Clone(d.Replies), func(n *node) bool { return n.Time.IsZero() })
	if len(dated) == 0 {
		return nil
	}
	first, last := len(periodEnds), 0
	for _, n := range dated {
		period, _ := slices.BinarySearch(periodEnds, n.Time.Sub(d.start))
		first, last = min(first, period), max(last, period)
	}
	t := &timeline{Undated: len(d.Replies) - len(dated)}
	var ends []time.Duration
	periods := min(last-first+1, mostPeriods)
	for i := range periods {
		step := first + i*(last-first)/max(periods-1, 1)
		if step == len(periodEnds) {
			t.Periods = append(t.Periods, "later")
			break
		}
		ends = append(ends, periodEnds[step])
		t.Periods = append(t.Periods, plain.Span(periodEnds[step]))
	}

	most := 1
	for _, stance := range d.classes {
		cells := make([]share, periods)
		for _, n := range dated {
			if n.Stance == stance {
				period, _ := slices.BinarySearch(ends, n.Time.Sub(d.start))
				cells[period].Count++
				most = max(most, cells[period].Count)
			}
		}
		t.Lanes = append(t.Lanes, lane{stance, cells})
	}
	for _, l := range t.Lanes {
		for i := range l.Cells {
			l.Cells[i].Share = float64(l.Cells[i].Count) / float64(most)
		}
	}
	return t
}

const day = 24 * time.Hour
