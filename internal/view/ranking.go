package view

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"hearsay/evidence"
	"hearsay/internal/disksort"
	"hearsay/thread"
)

// ranking collects the rendered entries of a list, to give them back with the
// most disputed first. Those of a long list wait on disk.
type ranking struct {
	render  func(w io.Writer, d *digest, index int) error
	first   *digest // for the view of a lone thread
	entries *disksort.Sorter
	cancel  context.CancelFunc

	threads  int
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
	return r.keep(evidence.Dispute(d.Reading), func(w io.Writer) error { return r.render(w, d, r.threads) })
}

// keep holds what render writes, to stand before all that is less disputed.
func (r *ranking) keep(dispute float64, render func(io.Writer) error) error {
	if r.threads++; r.entries == nil {
		ctx, cancel := context.WithCancel(context.Background())
		r.entries, r.cancel = disksort.New(ctx), cancel
	}
	var entry bytes.Buffer
	if err := render(&entry); err != nil {
		return err
	}
	// Floats that are not negative sort as their bits do.
	calm := math.MaxInt64 - math.Float64bits(max(dispute, 0))
	return r.entries.Add(disksort.Key{int(calm)}, entry.Bytes())
}

// writeSorted writes every entry; equally disputed ones keep their order.
func (r *ranking) writeSorted(w io.Writer) error {
	for range r.threads {
		entry, err := r.entries.Next()
		if err == nil {
			_, err = w.Write(entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *ranking) release() {
	if r.cancel != nil {
		r.cancel()
	}
}
