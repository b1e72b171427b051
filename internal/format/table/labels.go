package table

import (
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/thread"
)

// chooseLabels settles a column called label in a table that is not ours. It may hold
// stances, the threads' labels, or something else, such as a sentiment.
func (s *sheet) chooseLabels(in *format.Input) {
	labels, o := s.first("label"), in.Options
	if _, given := s.given["label"]; s.own || given || labels.kind == empty {
		return
	}
	if o.Separate && !s.isLinked() && !s.maps("thread") && !s.maps("source") && !s.settled("stance") {
		delete(s.fields, "label")
		s.take("stance", labels)
		return
	}
	// A caller that takes any label has no need to be told of one.
	anyStance, anyLabel := slices.Contains(o.Stances, format.AnyClass), slices.Contains(o.Labels, format.AnyClass)
	if anyStance {
		o.Stances = nil
	}
	if anyLabel {
		o.Labels = nil
	}
	stances, ofThreads, filled, stray := 0, 0, 0, -1
	for _, row := range s.probe {
		if cell := labels.At(row); cell.Present() != "" {
			_, stanceErr := o.Stance(cell)
			_, labelErr := o.ThreadLabel(cell)
			if stanceErr != nil && stray < 0 {
				stray = row
			}
			filled, stances, ofThreads = filled+1, stances+format.One(stanceErr == nil), ofThreads+format.One(labelErr == nil)
		}
	}
	switch {
	case !s.settled("stance") && (2*stances > filled || o.Stances != nil && ofThreads == 0):
		s.take("stance", labels)
	case 2*ofThreads > filled || o.Labels != nil && anyStance:
		return
	case !s.settled("stance") && !anyStance && stray >= 0:
		_, err := o.Stance(labels.At(stray))
		in.Warn("%s: the column %.40q is not read: %v; name your own classes with --set labels=A,B,C",
			s.file.AtLine(s.Line(stray)), labels.Name, err)
	}
	delete(s.fields, "label")
}

// saved are the columns of a table that predict wrote, whose stances and labels are guesses until a
// person says otherwise.
type saved struct {
	isSaved bool
	classes map[string]*format.Column // their probabilities
	review  *format.Column
}

func (s *sheet) findSaved() {
	s.classes, s.review = map[string]*format.Column{}, s.Find("review")
	for _, c := range s.columns {
		if class, found := strings.CutPrefix(c.Name, "p_"); found && c.kind == number {
			s.classes[class] = c.Column
		}
	}
	s.isSaved = len(s.classes) > 1 || s.Has("confidence") && s.Has("caveat")
}

func (s *sheet) probabilities(row int) (p map[string]float64) {
	for class, c := range s.classes {
		// A spreadsheet may have saved a decimal comma.
		if number, err := strconv.ParseFloat(strings.Replace(c.At(row).Trimmed(), ",", ".", 1), 64); err == nil &&
			number >= 0 && number <= 1 {
			if p == nil {
				p = map[string]float64{}
			}
			p[class] = number
		}
	}
	return p
}

// history is nil where no desk saved the row.
func (s *sheet) history(row int) *thread.History {
	h := thread.History{
		FirstSeen: s.Cell(row, "firstseen").TimeOrZero(), LastSeen: s.Cell(row, "lastseen").TimeOrZero(),
		Absent: format.IsMarked(s.Cell(row, "absent")),
	}
	if earlier := s.Cell(row, "earliertext").Trimmed(); earlier != "" {
		h.Earlier = strings.Split(earlier, thread.EditBreak)
	}
	if h.LastSeen.IsZero() && !h.Absent && h.Earlier == nil {
		return nil
	}
	return &h
}

func (s *sheet) addSavedFacts(in *format.Input, own *platform.OwnThread, row int) {
	cell := func(key string) format.Optional { return format.Optional{Scalar: s.Cell(row, key)} }
	own.SavedThread = platform.SavedThread{
		Restated: cell("restated"), Note: cell("note"), Model: cell("model"), Version: cell("modelversion"),
		Story:  cell("story"),
		NoteBy: cell("noteby"), Status: cell("status"),
		Coverage: thread.Coverage{
			Total: cell("missingreplies").Amount(), Skipped: cell("skippedrows").Amount(), Orphans: cell("orphans").Amount(),
		},
	}
	guess := cell("veracity").Present()
	if !s.Has("veracity") && cell("confidence").Present() != "" { // some files have it only as the label
		guess = own.Label.Present()
	}
	if guess != "" && strings.EqualFold(guess, own.Label.Present()) && !format.IsMarked(cell("labelreview").Scalar) {
		own.Label = ""
		in.GuessedLabels++
	}
}
