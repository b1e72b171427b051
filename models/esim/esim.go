//go:build libtorch

// Package esim holds the recurrent baseline for stances.
package esim

import (
	"math/rand/v2"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
	"hearsay/thread"
)

// esim is the entailment network of Chen et al. (2017). A chain's target is its
// hypothesis, and all that comes before is its premise.
type esim struct {
	words                   nn.Embedding
	encoding, composition   nn.BiLSTM
	projection, hidden, out nn.Dense
	layout                  chain.Layout
	settings                config.Network
}

// forward takes premises and hypotheses in turn.
func (n *esim) forward(s *torch.Scope, sequences [][]int) torch.Tensor {
	drop := func(x torch.Tensor) torch.Tensor { return s.Dropout(x, n.settings.Dropout) }
	tokens, rows, lengths := flatten(sequences)
	encoded := n.encoding.States(s, drop(n.words.Lookup(s, tokens)), rows) // [tokens, 2×width]
	aligned := align(s, s.Split(encoded, 0, lengths...))
	enhanced := s.Cat(1, encoded, aligned, s.Sub(encoded, aligned), s.Mul(encoded, aligned))
	composed := n.composition.States(s, drop(s.ReLU(n.projection.ApplyFast(s, enhanced))), rows)
	var pooled []torch.Tensor
	for i, sequence := range s.Split(composed, 0, lengths...) {
		pooled = append(pooled, s.Scale(s.Sum(sequence, 0), 1/float64(lengths[i])), s.Max(sequence, 0))
	}
	pairs := s.Reshape(s.Cat(0, pooled...), len(sequences)/2, -1) // [pairs, 8×width]
	return n.out.Apply(s, drop(s.Tanh(n.hidden.Apply(s, drop(pairs)))))
}

// align rewrites each token as the mix of the other side's that it attends to.
func align(s *torch.Scope, sequences []torch.Tensor) torch.Tensor {
	var aligned []torch.Tensor
	for i := 0; i < len(sequences); i += 2 {
		premise, hypothesis := sequences[i], sequences[i+1]
		scores := s.MatMul(premise, s.Transpose(hypothesis, 0, 1))
		aligned = append(
			aligned, s.MatMul(s.Softmax(scores), hypothesis), s.MatMul(s.Softmax(s.Transpose(scores, 0, 1)), premise),
		)
	}
	return s.Cat(0, aligned...)
}

// flatten lays sequences end to end, and returns the places and the length of each.
func flatten(sequences [][]int) (tokens []int, rows [][]int, lengths []int) {
	rows = make([][]int, len(sequences))
	for i, sequence := range sequences {
		for _, token := range sequence {
			rows[i], tokens = append(rows[i], len(tokens)), append(tokens, token)
		}
		lengths = append(lengths, len(sequence))
	}
	return tokens, rows, lengths
}

// New builds ESIM.
func New(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	words := nn.NewWordTable(b, r)
	return &esim{
		words:       words,
		encoding:    nn.NewBiLSTM(b.Under("encoding"), words.Table.Size(1), b.Width),
		projection:  nn.NewDense(b.Under("projection"), 8*b.Width, b.Width),
		composition: nn.NewBiLSTM(b.Under("composition"), b.Width, b.Width),
		hidden:      nn.NewDense(b.Under("hidden"), 8*b.Width, b.Width),
		out:         nn.NewDense(b.Under("out"), b.Width, classes),
		layout:      r.Layout,
		settings:    b.Network,
	}
}

func (n *esim) TrainingBatches(threads []thread.Thread) func(*rand.Rand) []nn.Batch {
	var chains []chain.Chain
	for _, t := range threads {
		chains = append(chains, n.layout.Chains(t, true)...)
	}
	return nn.ShuffledBatches(chains, n.settings.Batch, n.batch)
}

func (n *esim) Batches(t thread.Thread) []nn.Batch {
	return nn.Chunked(n.layout.Chains(t, false), n.settings.Batch, n.batch)
}

func (n *esim) batch(chains []chain.Chain) nn.Batch {
	var targets []chain.Target
	var sequences [][]int
	for _, c := range chains {
		targets = append(targets, chain.Target{ID: c.ID, Label: c.Label})
		sequences = append(sequences, c.Tokens[:c.From], c.Tokens[c.From:])
	}
	return nn.Batch{Targets: targets, Forward: func(s *torch.Scope) nn.Output {
		return nn.Output{Logits: n.forward(s, sequences)}
	}}
}
