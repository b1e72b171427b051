//go:build libtorch

package models

import (
	"cmp"
	"errors"
	"math"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/torch"
)

const (
	gpt1Kind = "openai-gpt"
	gpt2Kind = "gpt2"
)

// gpt is GPT-1, which normalises after each residual sum, or GPT-2, which
// normalises before each sublayer and once at the end.
type gpt struct {
	words     embedding
	positions torch.Tensor
	blocks    []block
	finalNorm *layerNorm
	dropout   float64
	config    Config
	file      gptConfig
}

func (n gpt) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.lookup(s, in.tokens) // [tokens, width]
	x = s.Dropout(s.Add(x, s.Rows(n.positions, in.positionRows(n.config))), n.dropout)
	mask, width := in.mask(s, n.config), n.config.Width
	x = applyBlocks(s, n.blocks, x, wanted, func(s *torch.Scope, layer int, qkv torch.Tensor) torch.Tensor {
		if scale := n.file.queryScale(layer); scale != 1 {
			parts := s.Split(qkv, 1, width, 2*width)
			qkv = s.Cat(1, s.Scale(parts[0], scale), parts[1])
		}
		return s.Attend(qkv, mask)
	})
	if n.finalNorm != nil {
		x = n.finalNorm.apply(s, x)
	}
	return x
}

// nextTokens lists each ordinary token, and the place of the one before it. A
// token that chains share counts once.
func (n gpt) nextTokens(in input) (from, next []int) {
	for i, token := range in.tokens {
		if in.previous[i] >= 0 && token < n.config.Vocabulary {
			from, next = append(from, in.previous[i]), append(next, token)
		}
	}
	return from, next
}

// languageLoss is the mean loss of predicting next from the rows of hidden.
func (n gpt) languageLoss(s *torch.Scope, hidden torch.Tensor, next []int) torch.Tensor {
	if len(next) == 0 {
		return s.Zeros(1)
	}
	return s.Within(func(s *torch.Scope) torch.Tensor {
		logits := s.Linear(hidden, n.words.table, torch.Tensor{}) // [tokens, vocabulary]
		return s.Scale(s.CrossEntropy(logits, next, torch.Tensor{}), 1/float64(len(next)))
	})
}

func (f gptConfig) newEncoder(b builder, c Config, words embedding) encoder {
	b.scope.Check(refuse(b.LMWeight > 0 && !f.Tied, "tie_word_embeddings=false with lm_weight", "a tied language model"))
	n := gpt{
		words:   words,
		blocks:  newBlocks(b.under("h"), c, newGPTBlock),
		dropout: b.Dropout,
		config:  c,
		file:    f,
	}
	if c.Kind == gpt1Kind {
		n.positions = b.inherited("positions_embed.weight", c.Positions, c.Width)
		return n
	}
	n.positions = b.inherited("wpe.weight", c.Positions, c.Width)
	n.finalNorm = new(newLayerNorm(b.under("ln_f"), c))
	return n
}

func newGPTBlock(b builder, c Config) block {
	return block{
		qkv:           newGPTProjection(b.under("attn.c_attn"), c.Width, 3*c.Width),
		attended:      newGPTProjection(b.under("attn.c_proj"), c.Width, c.Width),
		attentionNorm: newLayerNorm(b.under("ln_1"), c),
		up:            newGPTProjection(b.under("mlp.c_fc"), c.Width, c.Inner),
		down:          newGPTProjection(b.under("mlp.c_proj"), c.Inner, c.Width),
		forwardNorm:   newLayerNorm(b.under("ln_2"), c),
		normFirst:     c.Kind == gpt2Kind,
	}
}

// newGPTProjection reads a layer that is stored as [inputs, outputs].
func newGPTProjection(b builder, inputs, outputs int) projection {
	return newProjection(b, matrixReader{
		inputs: inputs, outputs: outputs,
		weight: func(s *torch.Scope) torch.Tensor {
			return s.Transpose(b.pretrained.load(s, b.prefix+"weight", inputs, outputs), 0, 1)
		},
		bias: func(s *torch.Scope) torch.Tensor { return b.pretrained.load(s, b.prefix+"bias", outputs) },
	})
}

type gptConfig struct {
	Vocabulary     int     `json:"vocab_size"`
	Positions      int     `json:"n_positions"`
	Layers         int     `json:"n_layer"`
	Width          int     `json:"n_embd"`
	Inner          int     `json:"n_inner"`
	Heads          int     `json:"n_head"`
	Epsilon        float64 `json:"layer_norm_epsilon"`
	Tied           bool    `json:"tie_word_embeddings"`
	GPT1Activation string  `json:"afn"`
	// GPT-2 alone has these.
	Activation   string `json:"activation_function"`
	ScaleByWidth bool   `json:"scale_attn_weights"`
	ScaleByLayer bool   `json:"scale_attn_by_inverse_layer_idx"`
}

// queryScale is what a layer's scores are multiplied by, beside the usual 1/√(head width).
func (f gptConfig) queryScale(layer int) float64 {
	scale := 1.0
	if !f.ScaleByWidth {
		scale = math.Sqrt(float64(f.Width / f.Heads))
	}
	if f.ScaleByLayer {
		scale /= float64(layer + 1)
	}
	return scale
}

func parseGPT(config []byte) (gptConfig, error) {
	f := gptConfig{Epsilon: 1e-5, Tied: true, GPT1Activation: "gelu", Activation: "gelu_new", ScaleByWidth: true}
	err := json.Unmarshal(config, &f)
	return f, err
}

func (f gptConfig) architecture(wordTable string) architecture {
	return architecture{prefix: "transformer.", wordTable: wordTable, newEncoder: f.newEncoder, Config: Config{
		Vocabulary: f.Vocabulary, Positions: f.Positions, Layers: f.Layers, Width: f.Width,
		Inner: cmp.Or(f.Inner, 4*f.Width), Heads: f.Heads, Epsilon: f.Epsilon, Causal: true,
	}}
}

func readGPT1(config []byte) (architecture, error) {
	f, err := parseGPT(config)
	f.ScaleByWidth, f.ScaleByLayer = true, false
	a := f.architecture("tokens_embed.weight")
	err = errors.Join(err, a.useActivation("afn", f.GPT1Activation))
	a.TanhGELU = true // which is what GPT-1 means by gelu
	return a, err
}

func readGPT2(config []byte) (architecture, error) {
	f, err := parseGPT(config)
	a := f.architecture("wte.weight")
	err = errors.Join(err, a.useActivation("activation_function", f.Activation))
	return a, err
}
