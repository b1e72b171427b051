//go:build libtorch

package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/preprocess"
	"hearsay/thread"
)

// job is what peer.py reads.
type job struct {
	Backbone, Revision                   string
	Threads, Layers, Rank, Epochs, Batch int
	Rows                                 []row
	Pairs                                []pair
}

type row struct {
	Segments []chain.Segment
	Classes  map[int]int
}

type pair struct {
	Context, Target string
	Class           int
}

func newJob(r config.Recipe, b *backbone.Backbone, rows []chain.Row, threads []thread.Thread) job {
	j := job{
		Threads: torch.Threads(), Layers: b.Config.Cut(r.Layers).Layers, Rank: r.Rank, Epochs: r.Epochs, Batch: r.Batch,
		Rows: peerRows(rows), Pairs: pairs(threads),
	}
	j.Backbone, j.Revision, _ = strings.Cut(b.Name, "@")
	return j
}

func tokensOf(rows []chain.Row) (tokens int) {
	for _, row := range rows {
		tokens += row.Length()
	}
	return tokens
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

// peer is a Python process that idles until it is asked for work.
type peer struct {
	name, task string
	turn       float64 // seconds of work in a round, unless it ends the whole job sooner
	asks       io.Writer
	answers    *json.Decoder
}

type peers map[string]*peer

// avx2Peer is ONNX Runtime as it runs on a processor without AVX-512.
const avx2Peer = "same_onnx_avx2"

// startPeers returns them warmed up. They end with ctx.
func (b *bench) startPeers(ctx context.Context, j job, task string, turns map[string]float64) (peers, error) {
	path := filepath.Join(b.scratch, task+".json")
	content, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return nil, err
	}
	all := peers{}
	for name, turn := range turns {
		log.Print("starting ", name)
		p := &peer{name: name, task: task, turn: turn}
		switch err := p.start(exec.CommandContext(ctx, b.python, "bench/peer.py", name, path)); {
		case err == nil:
			all[name] = p
		case name == avx2Peer: // not every processor can hide its instructions
			log.Print("going on without ", err)
		default:
			return nil, err
		}
	}
	settle()
	return all, nil
}

func (p *peer) start(command *exec.Cmd) (err error) {
	command.Stderr = os.Stderr
	// A peer gets the allocator that package allocator gives Hearsay.
	command.Env = append(os.Environ(), "MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=2147483647")
	command.Env = append(command.Env, "ORT_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_TELEMETRY=1")
	if p.name == avx2Peer {
		command.Env = append(command.Env, "LD_PRELOAD=bin/avx2.so")
	}
	if p.asks, err = command.StdinPipe(); err != nil {
		return err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("peer %s: %w", p.name, err)
	}
	p.answers = json.NewDecoder(answers)
	_, err = p.do(p.task)
	return err
}

// settle lets the threads of the program that worked last stop spinning.
func settle() { time.Sleep(250 * time.Millisecond) }

// do asks for one piece of a task.
func (p *peer) do(task string) (piece sample, err error) {
	if _, err = fmt.Fprintln(p.asks, task); err == nil {
		err = p.answers.Decode(&piece)
	}
	if err != nil {
		return piece, fmt.Errorf("peer %s: %w", p.name, err)
	}
	return piece, nil
}

// round gives each peer its turn.
func (all peers) round(into samples) error {
	defer settle()
	for name, p := range all {
		settle()
		var done sample
		for done.Work == 0 || done.Seconds < p.turn && done.Work < done.Whole {
			piece, err := p.do(p.task)
			if err != nil {
				return err
			}
			done = done.plus(piece)
		}
		into.add(name, done)
	}
	return nil
}
