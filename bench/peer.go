//go:build libtorch

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/train/torch"
	"hearsay/preprocess"
	"hearsay/thread"
)

// job is what peer.py reads.
type job struct {
	Backbone, Revision                   string
	Threads, Layers, Rank, Epochs, Batch int
	Rows, DevRows                        []row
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

func newJob(r config.Recipe, pinned string, layout chain.Layout, train, dev []thread.Thread) job {
	j := job{
		Threads: torch.Threads(), Layers: r.Layers, Rank: r.Rank, Epochs: r.Epochs, Batch: r.Batch, Train: pairs(train),
		Dev: pairs(dev),
	}
	j.Backbone, j.Revision, _ = strings.Cut(pinned, "@")
	j.Rows = peerRows(layout.TrainingRows(train))
	for _, t := range dev {
		j.DevRows = append(j.DevRows, peerRows(layout.Rows(t))...)
	}
	return j
}

func peerRows(rows []chain.Row) (all []row) {
	for _, ours := range rows {
		classes := map[int]int{}
		for _, target := range ours.Targets {
			classes[target.Segment] = slices.Index(thread.Stances, target.Label)
		}
		all = append(all, row{ours.Segments, classes})
	}
	return all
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

// peer is a Python process that idles until it is asked for work.
type peer struct {
	name    string
	asks    io.Writer
	answers *json.Decoder
}

// avx2Peer is ONNX Runtime as it runs on a processor without AVX-512.
const avx2Peer = "onnx_avx2"

func startPeer(ctx context.Context, python, name, jobPath string) (*peer, error) {
	command := exec.CommandContext(ctx, python, "bench/peer.py", name, jobPath)
	command.Stderr = os.Stderr
	// A peer gets the allocator that package allocator gives Hearsay.
	command.Env = append(os.Environ(), "MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=2147483647")
	if name == avx2Peer {
		command.Env = append(command.Env, "LD_PRELOAD=bin/avx2.so")
	}
	asks, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p := &peer{name: name, asks: asks, answers: json.NewDecoder(answers)}
	if err = command.Start(); err == nil {
		err = p.answers.Decode(new([]string)) // its tasks, once it is ready
	}
	if err != nil {
		return nil, fmt.Errorf("peer %s: %w", name, err)
	}
	return p, nil
}

// settle lets the threads of the program that worked last stop spinning.
func settle() { time.Sleep(250 * time.Millisecond) }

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

// entry is one of a peer's tasks, under its name among the figures.
type entry struct {
	name, peer, task string
	times            int // in a round
}

var (
	trainers   = []entry{{"same", "same", "train", 5}, {"usual", "usual", "train", 1}}
	predictors = []entry{
		{"same_onnx", "onnx", "predict", 12}, {"same_onnx_avx2", avx2Peer, "predict", 8}, {"same", "same", "predict", 6},
		{"usual_onnx", "onnx", "predict_pairs", 3}, {"usual", "usual", "predict", 2},
	}
)

// samples holds timed work by who did it.
type samples map[string]*sample

func (s samples) of(name string) *sample {
	if s[name] == nil {
		s[name] = &sample{}
	}
	return s[name]
}

// scaled returns the seconds of each whole job.
func (s samples) scaled() map[string]float64 {
	seconds := map[string]float64{}
	for name, one := range s {
		seconds[name] = one.Seconds * one.Whole / one.Work
	}
	return seconds
}

// peersRound gives each entry its turn. With nowhere to put the timings, it warms them up.
func (b *bench) peersRound(entries []entry, into samples) error {
	for _, e := range entries {
		p, times, total := b.peers[e.peer], 1, &sample{}
		if p == nil {
			continue
		}
		if into != nil {
			times, total = e.times, into.of(e.name)
		}
		settle()
		if err := p.do(e.task, times, total); err != nil {
			return err
		}
	}
	settle()
	return nil
}
