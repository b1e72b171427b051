package server

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"hearsay/internal/shares"
)

// sampleView shows one reply of the sample. It has no guess, which would pull the label towards the model's.
type sampleView struct {
	Row             *shares.Row // nil once all are labelled
	Number          int         // of Row, from 1
	Previous        int
	Labelled, Count int
	Classes         []string
}

// The sample is read anew for each request, so that an edit in a spreadsheet is not overwritten.
func (s *service) openSample() (*shares.SheetFile, error) {
	if s.Sample == "" || s.desk == nil {
		return nil, refuse(http.StatusNotFound, "to label a sample, start the server with both --desk and --sample")
	}
	return shares.OpenSheet(s.Sample)
}

func (s *service) showSample(w http.ResponseWriter, r *http.Request) {
	var it sampleView
	sheet, err := s.openSample()
	if err == nil {
		it.Classes, err = s.classes(r.Context())
	}
	if err != nil {
		s.writeFailure(w, r, err)
		return
	}
	it.Count, it.Previous = len(sheet.Rows), len(sheet.Rows)
	for i, row := range slices.Backward(sheet.Rows) {
		if row.Stance == "" {
			it.Number = i + 1
		} else {
			it.Labelled++
		}
	}
	if asked, _ := strconv.Atoi(r.URL.Query().Get("row")); asked >= 1 && asked <= it.Count {
		it.Number = asked
	}
	if it.Number > 0 {
		it.Row, it.Previous = &sheet.Rows[it.Number-1], it.Number-1
	}
	p := s.newPage(r, "Label the sample", nil)
	p.write(w, render(p, "sample", it))
}

type sampleLabel struct {
	Thread string `json:"thread_id"`
	Post   string `json:"id"`
	Stance string `json:"stance"`
}

func (s *service) labelSample(r *http.Request) (sampleLabel, error) {
	label, err := readSmall[sampleLabel](r)
	if err != nil {
		return label, err
	}
	classes, err := s.classes(r.Context())
	if err != nil {
		return label, err
	} else if label.Stance != "" && !slices.Contains(classes, label.Stance) {
		return label, refuse(http.StatusBadRequest, "the stance %.40q is none of %q", label.Stance, classes)
	}
	s.labelling.Lock()
	defer s.labelling.Unlock()
	sheet, err := s.openSample()
	if err != nil {
		return label, err
	}
	if err = sheet.Label(label.Thread, label.Post, label.Stance); errors.Is(err, shares.ErrNoRow) {
		return label, refuse(http.StatusNotFound, "%v", err)
	}
	return label, err
}
