//go:build libtorch

package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/torch"
)

const modernBERTKind = "modernbert"

// modernBERT normalises before each sublayer and gates its feed-forward layers.
// Positions turn the queries and keys, and most layers see only near tokens.
type modernBERT struct {
	words           embedding
	norm, finalNorm layerNorm
	blocks          []block
	config          Config
	file            modernBERTConfig
}

func (n modernBERT) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	c := n.config
	window := torch.Window{Positions: in.positions, Reach: n.file.Window / 2}
	global := rotary(s, in.positions, c, n.file.Rope.Global.Theta, in.mask(s, c))
	local := rotary(s, in.positions, c, n.file.Rope.Local.Theta, s.WindowMask(in.spans, c.Heads, c.Width/c.Heads, window))
	x := n.norm.apply(s, n.words.lookup(s, in.tokens)) // [tokens, width]
	x = applyBlocks(s, n.blocks, x, wanted, func(s *torch.Scope, layer int, qkv torch.Tensor) torch.Tensor {
		if n.file.isLocal(layer) {
			return local(s, layer, qkv)
		}
		return global(s, layer, qkv)
	})
	return n.finalNorm.apply(s, x)
}

// rotary attends with rotary positions (Su et al. 2021, equation 34), pairing the two halves of a head.
func rotary(s *torch.Scope, positions []int, c Config, theta float64, mask torch.Mask) attentionStep {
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

func (f modernBERTConfig) newEncoder(b builder, c Config, words embedding) encoder {
	norm := func(b builder) layerNorm {
		if f.NormBias {
			return newLayerNorm(b, c)
		}
		return layerNorm{weight: b.inherited("weight", c.Width), epsilon: c.Epsilon}
	}
	product := func(b builder, inputs, outputs int, biased bool) projection {
		from := stackedMatrices(b, inputs, outputs)
		if !biased {
			from.bias = nil
		}
		return newProjection(b, from)
	}
	first := b.under("layers.0").prefix // whose input is normalised already
	newBlock := func(b builder, c Config) block {
		l := block{
			qkv:         product(b.under("attn.Wqkv"), c.Width, 3*c.Width, f.AttentionBias),
			attended:    product(b.under("attn.Wo"), c.Width, c.Width, f.AttentionBias),
			up:          product(b.under("mlp.Wi"), c.Width, 2*c.Inner, f.ForwardBias),
			down:        product(b.under("mlp.Wo"), c.Inner, c.Width, f.ForwardBias),
			forwardNorm: norm(b.under("mlp_norm")),
			normFirst:   true, gated: true,
		}
		if b.prefix != first {
			l.attentionNorm = norm(b.under("attn_norm"))
		}
		return l
	}
	return modernBERT{
		words: words, norm: norm(b.under("embeddings.norm")), blocks: newBlocks(b.under("layers"), c, newBlock),
		finalNorm: norm(b.under("final_norm")), config: c, file: f,
	}
}

// modernBERTConfig has the names of transformers 4 and of 5, which win.
type modernBERTConfig struct {
	bertSizes
	Epsilon       float64   `json:"norm_eps"`
	Activation    string    `json:"hidden_activation"`
	NormBias      bool      `json:"norm_bias"`
	AttentionBias bool      `json:"attention_bias"`
	ForwardBias   bool      `json:"mlp_bias"`
	Window        int       `json:"local_attention"`
	GlobalEvery   int       `json:"global_attn_every_n_layers"`
	LayerTypes    []string  `json:"layer_types"`
	GlobalTheta   float64   `json:"global_rope_theta"`
	LocalTheta    float64   `json:"local_rope_theta"`
	RopeScaling   *struct{} `json:"rope_scaling"`
	Causal        bool      `json:"is_causal"`
	Rope          struct {
		Global ropeConfig `json:"full_attention"`
		Local  ropeConfig `json:"sliding_attention"`
	} `json:"rope_parameters"`
}

type ropeConfig struct {
	Type  string  `json:"rope_type"`
	Theta float64 `json:"rope_theta"`
}

func (r ropeConfig) isScaled() bool { return r.Type != "" && r.Type != "default" }

func (f modernBERTConfig) isLocal(layer int) bool {
	if f.LayerTypes != nil {
		return f.LayerTypes[layer] == "sliding_attention"
	}
	return layer%f.GlobalEvery != 0
}

func readModernBERT(config []byte) (architecture, error) {
	f := modernBERTConfig{
		Epsilon: 1e-5, Activation: "gelu", Window: 128, GlobalEvery: 3, GlobalTheta: 160_000, LocalTheta: 10_000,
	}
	err := json.Unmarshal(config, &f)
	f.Rope.Global.Theta = cmp.Or(f.Rope.Global.Theta, f.GlobalTheta)
	f.Rope.Local.Theta = cmp.Or(f.Rope.Local.Theta, f.LocalTheta)
	a := architecture{
		Config: f.config(f.Epsilon), prefix: "model.", wordTable: "embeddings.tok_embeddings.weight",
		newEncoder: f.newEncoder,
	}
	odd := func(kind string) bool { return kind != "full_attention" && kind != "sliding_attention" }
	err = errors.Join(err, a.useActivation("hidden_activation", f.Activation),
		refuse(f.RopeScaling != nil || f.Rope.Global.isScaled() || f.Rope.Local.isScaled(),
			"rope_scaling or a rope_type", "unscaled rotary positions"),
		refuse(f.LayerTypes != nil && len(f.LayerTypes) != f.Layers || slices.ContainsFunc(f.LayerTypes, odd),
			fmt.Sprintf("layer_types=%q", f.LayerTypes), "full or sliding attention, named once for each layer"),
		refuse(f.GlobalEvery < 1 || f.Window < 1, "global_attn_every_n_layers or local_attention below 1", "windows"),
		refuse(f.Causal, "is_causal", "ModernBERT as an encoder"))
	return a, err
}
