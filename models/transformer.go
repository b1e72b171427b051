package models

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// predictionTokens bounds a batch when predicting, and so the memory that it takes.
const predictionTokens = 2048

// encoder is a pretrained transformer; it gives a vector for each token.
type encoder interface {
	encode(s *torch.Scope, in input) torch.Tensor
}

// transformer classifies posts or threads on top of a backbone.
type transformer struct {
	backbone   encoder
	head       dense
	sourceBias torch.Tensor
	layout     chain.Layout
	settings   Settings
}

func (n *transformer) forward(s *torch.Scope, in input) output {
	hidden := n.backbone.encode(s, in)                                         // [tokens, width]
	pooled := s.MeanRows(s.Rows(hidden, in.pooled), in.pools, len(in.targets)) // [targets, width]
	logits := n.head.apply(s, s.Dropout(pooled, n.settings.Dropout))
	out := output{logits: s.Add(logits, s.Mul(s.Floats(in.isSource, len(in.targets), 1), n.sourceBias))}
	if model, isGPT := n.backbone.(gpt); isGPT && s.Training() && n.settings.LMWeight > 0 {
		out.extraLoss = s.Scale(model.languageLoss(s, in, hidden), n.settings.LMWeight)
	}
	return out
}

func newEncoder(b builder, c Config, addedTokens int) encoder {
	b.backward = addedTokens > 0
	if c.Causal {
		return newGPT(b, c, addedTokens)
	}
	return newBERT(b, c, addedTokens)
}

func newTransformer(b builder, r *Reader, classes int) network {
	config := r.backbone.Config.cut(b.Layers)
	backbone := newEncoder(b, config, len(r.added))
	b.head = true
	return &transformer{
		backbone:   backbone,
		head:       newDense(b.under("head"), config.Width, classes),
		sourceBias: b.zeros("head.source_bias", classes),
		layout:     r.Layout,
		settings:   b.Settings,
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
	for _, row := range rows {
		b.targets = append(b.targets, row.Targets...)
	}
	return b
}

// input is rows laid end to end, with no padding.
type input struct {
	tokens, positions []int
	previous          []int // the token read before each one, or -1
	spans             [][]torch.Span
	targets           []chain.Target
	isSource          []float32
	pooled, pools     []int // token pooled[i] counts towards target pools[i]
}

// newInput pools a target's tokens, or for a causal model the last, which has seen them all.
func newInput(rows []chain.Row, causal bool) input {
	var in input
	for _, row := range rows {
		starts, spans := make([]int, len(row.Segments)), make([]torch.Span, len(row.Segments))
		for i, segment := range row.Segments {
			starts[i], spans[i] = len(in.tokens), torch.Span{Length: len(segment.Tokens), Sees: segment.Sees}
			previous := -1
			if len(segment.Sees) > 0 {
				above := segment.Sees[len(segment.Sees)-1]
				previous = starts[above] + spans[above].Length - 1
			}
			for offset := range segment.Tokens {
				in.positions, in.previous = append(in.positions, segment.Position+offset), append(in.previous, previous)
				previous = starts[i] + offset
			}
			in.tokens = append(in.tokens, segment.Tokens...)
		}
		in.spans = append(in.spans, spans)
		for _, target := range row.Targets {
			if causal {
				target.From = target.To - 1
			}
			in.addTarget(target, starts[target.Segment])
		}
	}
	return in
}

func (in *input) addTarget(target chain.Target, segmentStart int) {
	for token := target.From; token < target.To; token++ {
		in.pooled, in.pools = append(in.pooled, segmentStart+token), append(in.pools, len(in.targets))
	}
	in.targets, in.isSource = append(in.targets, target), append(in.isSource, 0)
	if target.Source {
		in.isSource[len(in.isSource)-1] = 1
	}
}

// positionRows returns each token's row of the position table; those past its end share the last.
func (in input) positionRows(c Config) []int {
	rows := slices.Clone(in.positions)
	for i, position := range rows {
		rows[i] = min(c.FirstPosition+position, c.Positions-1)
	}
	return rows
}

func (in input) mask(s *torch.Scope, c Config) torch.Mask {
	return s.Mask(in.spans, c.Heads, c.Width/c.Heads, c.Causal)
}
