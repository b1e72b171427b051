//go:build libtorch

// Package transformer holds the pretrained backbones on libtorch, one to a file, and the heads on top of them.
package transformer

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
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

func (n *transformer) forward(s *torch.Scope, in input) nn.Output {
	pooled, languageLoss := n.pool(s, in) // [targets, width]
	out := n.head.apply(s, s.Dropout(pooled, n.settings.Dropout), in)
	out.Pooled, out.ExtraLoss = pooled, languageLoss
	return out
}

// pool gives each target the mean of its tokens, or under GPT its last.
func (n *transformer) pool(s *torch.Scope, in input) (pooled, languageLoss torch.Tensor) {
	causal, isGPT := n.backbone.(gpt)
	switch {
	case !isGPT:
		return meanOfTargets(s, n.backbone, in), languageLoss
	case !s.Training() || n.settings.LMWeight == 0:
		return causal.encode(s, in, in.pooled), languageLoss
	}
	from, next := causal.nextTokens(in, n.settings.LMEvery)
	hidden := s.Split(causal.encode(s, in, slices.Concat(in.pooled, from)), 0, len(in.pooled), len(from))
	return hidden[0], s.Scale(causal.languageLoss(s, hidden[1], next), n.settings.LMWeight)
}

// newEncoder builds a backbone's network, with as many layers as the settings keep.
func newEncoder(b nn.Builder, c backbone.Config, addedTokens int) encoder {
	b.Backward = addedTokens > 0
	switch c, words := c.Cut(b.Layers), newTokenTable(b, c, addedTokens); {
	case c.GPT != nil:
		return newGPT(b, c, words)
	case c.ModernBERT != nil:
		return newModernBERT(b, c, words)
	default:
		return newBERT(b, c, words)
	}
}

// New builds a backbone with its heads.
func New(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	return &transformer{
		backbone: newEncoder(b, r.Backbone.Config, len(r.Added)),
		head:     newPostHead(b, r.Backbone.Config.Width, classes, r.Fitted.Corpora),
		layout:   r.Layout,
		settings: b.Network,
	}
}

func (n *transformer) TrainingBatches(threads []thread.Thread) func(*rand.Rand) []nn.Batch {
	return nn.ShuffledBatches(n.layout.TrainingRows(threads), n.settings.Batch, n.batch)
}

func (n *transformer) Batches(t thread.Thread) []nn.Batch {
	return nn.Chunked(n.layout.Rows(t), max(1, predictionTokens/n.layout.RowTokens), n.batch)
}

func (n *transformer) batch(rows []chain.Row) nn.Batch {
	b := nn.Batch{Forward: func(s *torch.Scope) nn.Output { return n.forward(s, newInput(rows, n.layout.Causal)) }}
	for _, row := range rows {
		b.Targets = append(b.Targets, row.Targets...)
	}
	return b
}

// newTokenTable reads a backbone's table of token vectors.
func newTokenTable(b nn.Builder, a backbone.Config, addedTokens int) (e nn.Embedding) {
	words := b
	if b.FixedWords {
		words.Tuning = nn.Frozen
	}
	if words.Tuning == nn.Full || a.Causal { // a language model's loss needs every row
		e.Table = words.Inherited(a.WordTable, a.Vocabulary, a.Width)
	} else {
		e.InFile = b.Scope.OpenTable(&b.Weights.Keeper, b.Pretrained, a.WordTable, a.Vocabulary, a.Width)
	}
	e.Added = newAddedTokens(b, addedTokens, a.Width)
	return e
}

func newAddedTokens(b nn.Builder, count, width int) torch.Tensor {
	if count == 0 {
		return torch.Tensor{}
	}
	b.Prefix, b.Head = "", true
	return b.Normal("added_tokens", 0.02, count, width)
}
