//go:build libtorch

package transformer

import (
	"errors"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// gpt is GPT-1, which normalises after each residual sum, or GPT-2, which
// normalises before each sublayer and once at the end.
type gpt struct {
	words     nn.Embedding
	positions torch.Tensor
	blocks    []block
	finalNorm *nn.LayerNorm
	dropout   float64
	config    backbone.Config
}

func (n gpt) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.Lookup(s, in.tokens) // [tokens, width]
	x = s.Dropout(s.Add(x, s.Rows(n.positions, in.positionRows(n.config))), n.dropout)
	mask, width := in.mask(s, n.config), n.config.Width
	x = applyBlocks(s, n.blocks, x, wanted, func(s *torch.Scope, layer int, qkv torch.Tensor) torch.Tensor {
		if scale := n.config.GPT.QueryScale(layer); scale != 1 {
			parts := s.Split(qkv, 1, width, 2*width)
			qkv = s.Cat(1, s.Scale(parts[0], scale), parts[1])
		}
		return s.Attend(qkv, mask)
	})
	if n.finalNorm != nil {
		x = n.finalNorm.Apply(s, x)
	}
	return x
}

// nextTokens lists one in every few ordinary tokens, and the place of the one before it. A
// token that chains share counts once.
func (n gpt) nextTokens(in input, every int) (from, next []int) {
	for i, token := range in.tokens {
		if (len(in.tokens)-i)%every == 0 && in.previous[i] >= 0 && token < n.config.Vocabulary {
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
		logits := s.Linear(hidden, n.words.Table, torch.Tensor{}) // [tokens, vocabulary]
		return s.Scale(s.CrossEntropy(logits, next, torch.Tensor{}), 1/float64(len(next)))
	})
}

func newGPT(b nn.Builder, c backbone.Config, words nn.Embedding) encoder {
	if b.LMWeight > 0 && !c.GPT.Tied {
		b.Scope.Check(errors.New("tie_word_embeddings=false with lm_weight is not supported; " +
			"Hearsay runs a tied language model"))
	}
	n := gpt{
		words:   words,
		blocks:  newBlocks(b.Under("h"), c, newGPTBlock),
		dropout: b.Dropout,
		config:  c,
	}
	if c.Kind == backbone.GPT1 {
		n.positions = b.Inherited("positions_embed.weight", c.Positions, c.Width)
		return n
	}
	n.positions = b.Inherited("wpe.weight", c.Positions, c.Width)
	n.finalNorm = new(newLayerNorm(b.Under("ln_f"), c))
	return n
}

func newGPTBlock(b nn.Builder, c backbone.Config) block {
	return block{
		qkv:           newGPTProjection(b.Under("attn.c_attn"), c.Width, 3*c.Width),
		attended:      newGPTProjection(b.Under("attn.c_proj"), c.Width, c.Width),
		attentionNorm: newLayerNorm(b.Under("ln_1"), c),
		up:            newGPTProjection(b.Under("mlp.c_fc"), c.Width, c.Inner),
		down:          newGPTProjection(b.Under("mlp.c_proj"), c.Inner, c.Width),
		forwardNorm:   newLayerNorm(b.Under("ln_2"), c),
		normFirst:     c.Kind == backbone.GPT2,
	}
}

// newGPTProjection reads a layer that is stored as [inputs, outputs].
func newGPTProjection(b nn.Builder, inputs, outputs int) projection {
	return newProjection(b, matrixReader{
		inputs: inputs, outputs: outputs,
		weight: func(s *torch.Scope) torch.Tensor {
			return s.Transpose(s.Load(b.Pretrained, b.Prefix+"weight", inputs, outputs), 0, 1)
		},
		bias: func(s *torch.Scope) torch.Tensor { return s.Load(b.Pretrained, b.Prefix+"bias", outputs) },
	})
}
