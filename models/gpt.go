package models

import "hearsay/internal/torch"

// gpt is GPT-1, which normalises after each residual sum, or GPT-2, which
// normalises before each sublayer and once at the end.
type gpt struct {
	words     embedding
	positions torch.Tensor
	blocks    []block
	finalNorm *layerNorm
	dropout   float64
	config    Config
}

func (n gpt) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.lookup(s, in.tokens) // [tokens, width]
	x = s.Dropout(s.Add(x, s.Rows(n.positions, in.positionRows(n.config))), n.dropout)
	x = applyBlocks(s, n.blocks, x, in.mask(s, n.config), wanted)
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

func newGPT(b builder, c Config, addedTokens int) gpt {
	n := gpt{
		words:   newTokenTable(b, c, addedTokens),
		blocks:  newBlocks(b.under("h"), c, newGPTBlock),
		dropout: b.Dropout,
		config:  c,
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
