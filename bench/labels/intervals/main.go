// Command intervals simulates labelling a random sample of a corpus that people labelled whole. It reports how often
// the intervals of `pipeline shares` hold the corpus's share, and how many labels the model saves.
//
//	go run ./bench/labels/intervals READ.csv...
//
// Each file is what `pipeline predict CORPUS --csv` printed, which has both the labels and the probabilities.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"hearsay/corpus"
	"hearsay/internal/shares"
	"hearsay/internal/view/table"
	"hearsay/thread"
)

const trials = 1000

var sizes = []int{50, 200, 1000}

type population struct {
	threads [][]shares.Reply
	all     []shares.Reply
	truth   []float64
}

func main() {
	for _, path := range os.Args[1:] {
		p, err := read(path)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("\n%s: %d replies in %d threads\n", path, len(p.all), len(p.threads))
		fmt.Print(p.report())
	}
}

func read(path string) (p population, err error) {
	_, err = corpus.Stream(context.Background(), []string{path}, func(t thread.Thread) error {
		var replies []shares.Reply
		for _, post := range t.Posts[1:] {
			reply := shares.Reply{Thread: len(p.threads), Label: slices.Index(thread.Stances, post.Stance)}
			for _, class := range thread.Stances {
				reply.P = append(reply.P, post.Probabilities[class])
			}
			if reply.Label != shares.Unlabelled && !post.Blank() {
				replies = append(replies, reply)
			}
		}
		if replies != nil {
			p.threads, p.all = append(p.threads, replies), append(p.all, replies...)
		}
		return nil
	})
	if err == nil && p.all == nil {
		return p, fmt.Errorf("%s has no labelled reply", path)
	}
	p.truth = counted(p.all)
	return p, err
}

// counted gives each class's share of labelled replies.
func counted(replies []shares.Reply) []float64 {
	counts := make([]float64, len(thread.Stances))
	for _, reply := range replies {
		counts[reply.Label]++
	}
	for class := range counts {
		counts[class] /= float64(len(replies))
	}
	return counts
}

// tally sums over the trials, for one class.
type tally struct{ held, heldCorpus, width, squaredError float64 }

// simulate gives every method the same samples. With newThreads, each trial first draws the threads anew, with
// replacement, as another collection would. An interval that says it speaks of its own threads alone is then held
// against their share.
func (p population) simulate(size int, method shares.Method, newThreads bool) []tally {
	random, tallies := rand.New(rand.NewPCG(1, uint64(size))), make([]tally, len(p.truth))
	var replies []shares.Reply
	for range trials {
		replies = replies[:0]
		for number, one := range p.threads {
			if newThreads {
				one = p.threads[random.IntN(len(p.threads))]
			}
			for _, reply := range one {
				reply.Thread = number
				replies = append(replies, reply)
			}
		}
		drawn := counted(replies)
		for _, place := range random.Perm(len(replies))[min(size, len(replies)):] {
			replies[place].Label = shares.Unlabelled
		}
		e := shares.Estimate(replies, method)
		for class, s := range e.Shares {
			truth, t := p.truth[class], &tallies[class]
			if s.Low <= truth && truth <= s.High {
				t.heldCorpus++
			}
			if e.Unit == shares.Replies {
				truth = drawn[class]
			}
			if s.Low <= truth && truth <= s.High {
				t.held++
			}
			t.width, t.squaredError = t.width+s.High-s.Low, t.squaredError+(s.Estimate-truth)*(s.Estimate-truth)
		}
	}
	return tallies
}

func (p population) report() table.Grid {
	grid := table.Grid{Header: []string{
		"labels", "class", "people", "model", "counted", "held", "held, new threads", "of the corpus",
		"width", "width, labels alone", "saved",
	}}
	own := shares.Estimate(p.all, shares.ByModel).Shares
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	for _, size := range sizes {
		both, alone := p.simulate(size, shares.ByBoth, false), p.simulate(size, shares.ByLabels, false)
		anew := p.simulate(size, shares.ByBoth, true)
		for class, name := range thread.Stances {
			if p.truth[class] > 0 {
				grid.Rows = append(grid.Rows, []string{
					strconv.Itoa(size), name,
					percent(p.truth[class]), percent(own[class].Estimate), percent(own[class].Counted),
					percent(both[class].held / trials), percent(anew[class].held / trials), percent(anew[class].heldCorpus / trials),
					percent(both[class].width / trials), percent(alone[class].width / trials),
					// The squared error falls in proportion to the labels.
					percent(1 - both[class].squaredError/alone[class].squaredError),
				})
			}
		}
	}
	return grid
}
