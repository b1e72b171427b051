//go:build libtorch

package transformer

import (
	"math"
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/thread"
)

// corpusRow is a row, and its corpus as input.corpora counts them.
type corpusRow struct {
	chain.Row
	corpus int
}

// deck deals rows in random order, and none again before all were dealt.
type deck struct {
	all, left []corpusRow
	perEpoch  int
}

func (n *transformer) newDeck(c learner.Corpus, number int) *deck {
	d := &deck{}
	for _, row := range n.layout.TrainingRows(c.Threads) {
		d.all = append(d.all, corpusRow{row, number})
	}
	d.perEpoch = int(math.Ceil(c.Weight * float64(len(d.all))))
	return d
}

func (d *deck) deal(random *rand.Rand) []corpusRow {
	for len(d.left) < d.perEpoch {
		d.left = append(d.left, nn.Shuffled(d.all, random)...)
	}
	dealt := d.left[:d.perEpoch]
	d.left = d.left[d.perEpoch:]
	return dealt
}

// MixedBatches gives each corpus its biases if biased is set. A teacher draws the same lines in all.
func (n *transformer) MixedBatches(
	own []thread.Thread, extra []learner.Corpus, biased bool,
) func(*rand.Rand) []nn.Batch {
	decks := []*deck{n.newDeck(learner.Corpus{Threads: own, Weight: 1}, 0)}
	for _, corpus := range extra {
		number := 0
		if biased {
			number = slices.Index(n.head.corpora, corpus.Name) + 1
		}
		decks = append(decks, n.newDeck(corpus, number))
	}
	return func(random *rand.Rand) []nn.Batch {
		var rows []corpusRow
		for _, d := range decks {
			rows = append(rows, d.deal(random)...)
		}
		return nn.Chunked(nn.Shuffled(rows, random), n.settings.Batch, n.mixedBatch)
	}
}

func (n *transformer) mixedBatch(mixed []corpusRow) nn.Batch {
	var rows []chain.Row
	var corpora []int
	for _, row := range mixed {
		rows, corpora = append(rows, row.Row), append(corpora, slices.Repeat([]int{row.corpus}, len(row.Targets))...)
	}
	b := n.batch(rows)
	b.Forward = func(s *torch.Scope) nn.Output {
		in := newInput(rows, n.layout.Causal)
		in.corpora = corpora
		return n.forward(s, in)
	}
	return b
}
