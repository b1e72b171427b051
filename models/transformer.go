//go:build libtorch

package models

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// predictionTokens bounds a batch when predicting, and so the memory that it takes.
const predictionTokens = 2048

// encoder is a pretrained transformer; it gives a vector for each wanted token, or for all if that is nil.
type encoder interface {
	encode(s *torch.Scope, in input, wanted []int) torch.Tensor
}

// transformer classifies posts or threads on top of a backbone.
type transformer struct {
	backbone encoder
	head     postHead
	layout   chain.Layout
	settings config.Network
}

func (n *transformer) forward(s *torch.Scope, in input) output {
	pooled, languageLoss := n.pool(s, in) // [targets, width]
	out := n.head.apply(s, s.Dropout(pooled, n.settings.Dropout), in)
	out.extraLoss = languageLoss
	return out
}

// pool gives each target the mean of its tokens, or under GPT its last.
func (n *transformer) pool(s *torch.Scope, in input) (pooled, languageLoss torch.Tensor) {
	causal, isGPT := n.backbone.(gpt)
	switch {
	case !isGPT:
		return s.MeanRows(s.Rows(n.backbone.encode(s, in, nil), in.pooled), in.pools, len(in.targets)), languageLoss
	case !s.Training() || n.settings.LMWeight == 0:
		return causal.encode(s, in, in.pooled), languageLoss
	}
	from, next := causal.nextTokens(in)
	hidden := s.Split(causal.encode(s, in, slices.Concat(in.pooled, from)), 0, len(in.pooled), len(from))
	return hidden[0], s.Scale(causal.languageLoss(s, hidden[1], next), n.settings.LMWeight)
}

// newEncoder builds a backbone's network, with as many layers as the settings keep.
func newEncoder(b builder, backbone *Backbone, addedTokens int) encoder {
	a := backbone.architecture
	b.backward = addedTokens > 0
	return a.newEncoder(b, a.cut(b.Layers), newTokenTable(b, a, addedTokens))
}

func newTransformer(b builder, r *Reader, classes int) network {
	backbone := newEncoder(b, r.backbone, len(r.added))
	return &transformer{
		backbone: backbone,
		head:     newPostHead(b, r.backbone.Config.Width, classes, r.Fitted.Corpora),
		layout:   r.Layout,
		settings: b.Network,
	}
}

func (n *transformer) trainingBatches(threads []thread.Thread) func(*rand.Rand) []batch {
	return shuffledBatches(n.layout.TrainingRows(threads), n.settings.Batch, n.batch)
}

func (n *transformer) batches(t thread.Thread) []batch {
	return chunked(n.layout.Rows(t), max(1, predictionTokens/n.layout.RowTokens), n.batch)
}

func (n *transformer) batch(rows []chain.Row) batch {
	b := batch{forward: func(s *torch.Scope) output { return n.forward(s, newInput(rows, n.layout.Causal)) }}
	b.rows = rows
	for _, row := range rows {
		b.targets = append(b.targets, row.Targets...)
	}
	return b
}
