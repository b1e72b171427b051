package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/torch"
	"hearsay/preprocess"
	"hearsay/recipe"
	"hearsay/thread"
)

// job is what peer.py reads.
type job struct {
	Backbone, Revision                   string
	Threads, Layers, Rank, Epochs, Batch int
	Rows                                 []row
	Train, Dev                           []pair
}

type row struct {
	Segments []chain.Segment
	Classes  map[int]int
}

type pair struct {
	Context, Target string
	Class           int
}

func newJob(r recipe.Recipe, pinned string, rows []chain.Row, train, dev []thread.Thread) job {
	j := job{
		Threads: torch.Threads(), Layers: r.Layers, Rank: r.Rank, Epochs: r.Epochs, Batch: r.Batch, Train: pairs(train),
		Dev: pairs(dev),
	}
	j.Backbone, j.Revision, _ = strings.Cut(pinned, "@")
	for _, ours := range rows {
		classes := map[int]int{}
		for _, target := range ours.Targets {
			classes[target.Segment] = slices.Index(thread.Stances, target.Label)
		}
		j.Rows = append(j.Rows, row{ours.Segments, classes})
	}
	return j
}

func pairs(threads []thread.Thread) (all []pair) {
	for _, t := range threads {
		for i, parent := range t.Parents() {
			above := ""
			if parent >= 0 {
				above = t.Source().Text
			}
			if parent > 0 {
				above += " " + t.Posts[parent].Text
			}
			if class := slices.Index(thread.Stances, t.Posts[i].Stance); class >= 0 {
				all = append(all, pair{preprocess.Light(above), preprocess.Light(t.Posts[i].Text), class})
			}
		}
	}
	return all
}

// sample is timed work, out of a whole job.
type sample struct{ Work, Whole, Seconds float64 }

func (s *sample) add(more sample) {
	*s = sample{s.Work + more.Work, more.Whole, s.Seconds + more.Seconds}
}

// scaled returns the seconds of the whole job.
func (s sample) scaled() float64 { return s.Seconds * s.Whole / s.Work }

// peer is a Python process that idles until it is asked for work.
type peer struct {
	name    string
	asks    io.Writer
	answers *json.Decoder
}

func startPeer(ctx context.Context, python, name, jobPath string) (*peer, error) {
	command := exec.CommandContext(ctx, python, "bench/peer.py", name, jobPath)
	command.Stderr = os.Stderr
	asks, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{name, asks, json.NewDecoder(answers)}, command.Start()
}

// do adds to total what a task takes when done so many times.
func (p *peer) do(task string, times int, total *sample) error {
	for range times {
		var one sample
		if _, err := fmt.Fprintln(p.asks, task); err != nil {
			return fmt.Errorf("peer %s: %w", p.name, err)
		}
		if err := p.answers.Decode(&one); err != nil {
			return fmt.Errorf("peer %s: %w", p.name, err)
		}
		total.add(one)
	}
	return nil
}
