//go:build libtorch

package models

import (
	"math/rand/v2"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// esim is the entailment network of Chen et al. (2017). A chain's target is its
// hypothesis, and all that comes before is its premise.
type esim struct {
	words                   embedding
	encoding, composition   biLSTM
	projection, hidden, out dense
	layout                  chain.Layout
	settings                config.Network
}

// forward takes premises and hypotheses in turn.
func (n *esim) forward(s *torch.Scope, sequences [][]int) torch.Tensor {
	drop := func(x torch.Tensor) torch.Tensor { return s.Dropout(x, n.settings.Dropout) }
	tokens, rows, lengths := flatten(sequences)
	encoded := n.encoding.states(s, drop(n.words.lookup(s, tokens)), rows) // [tokens, 2×width]
	aligned := align(s, s.Split(encoded, 0, lengths...))
	enhanced := s.Cat(1, encoded, aligned, s.Sub(encoded, aligned), s.Mul(encoded, aligned))
	composed := n.composition.states(s, drop(s.ReLU(n.projection.applyFast(s, enhanced))), rows)
	var pooled []torch.Tensor
	for i, sequence := range s.Split(composed, 0, lengths...) {
		pooled = append(pooled, s.Scale(s.Sum(sequence, 0), 1/float64(lengths[i])), s.Max(sequence, 0))
	}
	pairs := s.Reshape(s.Cat(0, pooled...), len(sequences)/2, -1) // [pairs, 8×width]
	return n.out.apply(s, drop(s.Tanh(n.hidden.apply(s, drop(pairs)))))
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

func newESIM(b builder, r *Reader, classes int) network {
	words := newWordTable(b, r)
	return &esim{
		words:       words,
		encoding:    newBiLSTM(b.under("encoding"), words.table.Size(1), b.Width),
		projection:  newDense(b.under("projection"), 8*b.Width, b.Width),
		composition: newBiLSTM(b.under("composition"), b.Width, b.Width),
		hidden:      newDense(b.under("hidden"), 8*b.Width, b.Width),
		out:         newDense(b.under("out"), b.Width, classes),
		layout:      r.Layout,
		settings:    b.Network,
	}
}

func (n *esim) trainingBatches(threads []thread.Thread) func(*rand.Rand) []batch {
	var chains []chain.Chain
	for _, t := range threads {
		chains = append(chains, n.layout.Chains(t, true)...)
	}
	return shuffledBatches(chains, n.settings.Batch, n.batch)
}

func (n *esim) batches(t thread.Thread) []batch {
	return chunked(n.layout.Chains(t, false), n.settings.Batch, n.batch)
}

func (n *esim) batch(chains []chain.Chain) batch {
	var targets []chain.Target
	var sequences [][]int
	for _, c := range chains {
		targets = append(targets, chain.Target{ID: c.ID, Label: c.Label})
		sequences = append(sequences, c.Tokens[:c.From], c.Tokens[c.From:])
	}
	return batch{targets: targets, forward: func(s *torch.Scope) output {
		return output{logits: n.forward(s, sequences)}
	}}
}
