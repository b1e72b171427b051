package view

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"hearsay/evidence"
	"hearsay/thread"
)

// maxHeld is how many rendered bytes a ranking keeps in memory.
const maxHeld = 4 << 20

// ranking collects the rendered entries of a list, to give them back with the
// most disputed first. Past maxHeld they wait in a temporary file, so that a
// thread costs only its place in the order.
type ranking struct {
	render  func(w io.Writer, d *digest, index int) error
	first   *digest // for the view of a lone thread
	entries []entry
	held    bytes.Buffer
	file    *os.File
	spilled int64

	posts    int
	verdicts map[string]int
	caveats  []string
}

// order says how the list is sorted. A user's own stances tell nothing of dispute.
func (r *ranking) order() string {
	if r.first != nil && r.first.ownClasses() {
		return "in the order of the input"
	}
	return "the most disputed first"
}

type entry struct {
	dispute      float64
	offset, size int64
}

func (r *ranking) add(reading thread.Reading) error {
	d := newDigest(reading)
	if r.first == nil {
		r.first, r.verdicts = d, map[string]int{}
	}
	r.posts += len(reading.Posts)
	r.verdicts[reading.Veracity]++
	if reading.Caveat != "" && !slices.Contains(r.caveats, reading.Caveat) {
		r.caveats = append(r.caveats, reading.Caveat)
	}
	before := r.held.Len()
	if err := r.render(&r.held, d, len(r.entries)+1); err != nil {
		return err
	}
	offset, size := r.spilled+int64(before), int64(r.held.Len()-before)
	r.entries = append(r.entries, entry{evidence.Dispute(d.Reading), offset, size})
	if r.held.Len() > maxHeld {
		return r.spill()
	}
	return nil
}

func (r *ranking) spill() error {
	if r.file == nil {
		file, err := os.CreateTemp("", "hearsay-report-")
		if err != nil {
			return fmt.Errorf("sorting the threads: %w", err)
		}
		r.file = file
		// Without a name, the file is gone however the process ends. Windows removes none that is open.
		_ = os.Remove(file.Name())
	}
	n, err := r.held.WriteTo(r.file)
	r.spilled += n
	return err
}

// writeSorted writes every entry; equally disputed ones keep their order.
func (r *ranking) writeSorted(w io.Writer) error {
	slices.SortStableFunc(r.entries, func(a, b entry) int { return cmp.Compare(b.dispute, a.dispute) })
	for _, e := range r.entries {
		var err error
		if e.offset < r.spilled {
			_, err = io.Copy(w, io.NewSectionReader(r.file, e.offset, e.size))
		} else {
			_, err = w.Write(r.held.Bytes()[e.offset-r.spilled:][:e.size])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *ranking) release() {
	if r.file != nil {
		r.file.Close()
		_ = os.Remove(r.file.Name())
	}
}
