//go:build libtorch

package transformer

import (
	"math"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// modernBERT normalises before each sublayer and gates its feed-forward layers.
// Positions turn the queries and keys, and most layers see only near tokens.
type modernBERT struct {
	words           nn.Embedding
	norm, finalNorm nn.LayerNorm
	blocks          []block
	config          backbone.Config
}

func (n modernBERT) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	c := n.config
	window := torch.Window{Positions: in.positions, Reach: c.ModernBERT.Window / 2}
	global := rotary(s, in.positions, c, c.ModernBERT.Rope.Global.Theta, in.mask(s, c))
	windowMask := s.WindowMask(in.spans, c.Heads, c.Width/c.Heads, window)
	local := rotary(s, in.positions, c, c.ModernBERT.Rope.Local.Theta, windowMask)
	x := n.norm.Apply(s, n.words.Lookup(s, in.tokens)) // [tokens, width]
	x = applyBlocks(s, n.blocks, x, wanted, func(s *torch.Scope, layer int, qkv torch.Tensor) torch.Tensor {
		if c.ModernBERT.IsLocal(layer) {
			return local(s, layer, qkv)
		}
		return global(s, layer, qkv)
	})
	return n.finalNorm.Apply(s, x)
}

// rotary attends with rotary positions (Su et al. 2021, equation 34), pairing the two halves of a head.
func rotary(s *torch.Scope, positions []int, c backbone.Config, theta float64, mask torch.Mask) attentionStep {
	tokens, half := len(positions), c.Width/c.Heads/2
	cosines, sines := make([]float32, tokens*half), make([]float32, tokens*half)
	for i := range half {
		frequency := math.Pow(theta, -float64(i)/float64(half))
		for token, position := range positions {
			sin, cos := math.Sincos(float64(position) * frequency)
			cosines[token*half+i], sines[token*half+i] = float32(cos), float32(sin)
		}
	}
	cos, sin := s.Floats(cosines, tokens, 1, half), s.Floats(sines, tokens, 1, half)
	return func(s *torch.Scope, _ int, qkv torch.Tensor) torch.Tensor {
		parts := s.Split(qkv, 1, 2*c.Width, c.Width)
		x := s.Split(s.Reshape(parts[0], tokens, 2*c.Heads, 2*half), 2, half, half) // 2 × [tokens, 2×heads, half]
		turned := s.Cat(2, s.Sub(s.Mul(x[0], cos), s.Mul(x[1], sin)), s.Add(s.Mul(x[1], cos), s.Mul(x[0], sin)))
		return s.Attend(s.Cat(1, s.Reshape(turned, tokens, 2*c.Width), parts[1]), mask)
	}
}

func newModernBERT(b nn.Builder, c backbone.Config, words nn.Embedding) encoder {
	f := c.ModernBERT
	norm := func(b nn.Builder) nn.LayerNorm {
		if f.NormBias {
			return newLayerNorm(b, c)
		}
		return nn.LayerNorm{Weight: b.Inherited("weight", c.Width), Epsilon: c.Epsilon}
	}
	product := func(b nn.Builder, inputs, outputs int, biased bool) projection {
		from := stackedMatrices(b, inputs, outputs)
		if !biased {
			from.bias = nil
		}
		return newProjection(b, from)
	}
	first := b.Under("layers.0").Prefix // whose input is normalised already
	newBlock := func(b nn.Builder, c backbone.Config) block {
		l := block{
			qkv:         product(b.Under("attn.Wqkv"), c.Width, 3*c.Width, f.AttentionBias),
			attended:    product(b.Under("attn.Wo"), c.Width, c.Width, f.AttentionBias),
			up:          product(b.Under("mlp.Wi"), c.Width, 2*c.Inner, f.ForwardBias),
			down:        product(b.Under("mlp.Wo"), c.Inner, c.Width, f.ForwardBias),
			forwardNorm: norm(b.Under("mlp_norm")),
			normFirst:   true, gated: true,
		}
		if b.Prefix != first {
			l.attentionNorm = norm(b.Under("attn_norm"))
		}
		return l
	}
	return modernBERT{
		words: words, norm: norm(b.Under("embeddings.norm")), blocks: newBlocks(b.Under("layers"), c, newBlock),
		finalNorm: norm(b.Under("final_norm")), config: c,
	}
}
