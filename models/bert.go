package models

import "hearsay/internal/torch"

// bert is the encoder of BERT and RoBERTa, which differ only in where positions start.
type bert struct {
	words            embedding
	positions, types torch.Tensor
	norm             layerNorm
	blocks           []block
	config           Config
}

func (n bert) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.lookup(s, in.tokens) // [tokens, width]
	x = s.Add(x, s.Rows(n.positions, in.positionRows(n.config)))
	x = s.Add(x, s.Narrow(n.types, 0, 0, 1))
	return applyBlocks(s, n.blocks, n.norm.apply(s, x), in.mask(s, n.config), wanted)
}

func newBERT(b builder, c Config, addedTokens int) bert {
	embeddings := b.under("embeddings")
	return bert{
		words:     newTokenTable(b, c, addedTokens),
		positions: embeddings.inherited("position_embeddings.weight", c.Positions, c.Width),
		types:     embeddings.inherited("token_type_embeddings.weight", c.TokenTypes, c.Width),
		norm:      newLayerNorm(embeddings.under("LayerNorm"), c),
		blocks:    newBlocks(b.under("encoder.layer"), c, newBERTBlock),
		config:    c,
	}
}

func newBERTBlock(b builder, c Config) block {
	attention := b.under("attention")
	return block{
		qkv:           newBERTProjection(attention.under("self"), c.Width, c.Width, "query", "key", "value"),
		attended:      newBERTProjection(attention.under("output"), c.Width, c.Width, "dense"),
		attentionNorm: newLayerNorm(attention.under("output.LayerNorm"), c),
		up:            newBERTProjection(b.under("intermediate"), c.Width, c.Inner, "dense"),
		down:          newBERTProjection(b.under("output"), c.Inner, c.Width, "dense"),
		forwardNorm:   newLayerNorm(b.under("output.LayerNorm"), c),
	}
}

// newBERTProjection stacks the named layers into one product.
func newBERTProjection(b builder, inputs, outputs int, names ...string) projection {
	stacked := func(field string, shape ...int) func(*torch.Scope) torch.Tensor {
		return func(s *torch.Scope) torch.Tensor {
			parts := make([]torch.Tensor, len(names))
			for i, name := range names {
				parts[i] = b.pretrained.load(s, b.prefix+name+"."+field, shape...)
			}
			if len(parts) == 1 {
				return parts[0]
			}
			return s.Cat(0, parts...)
		}
	}
	return newProjection(b, matrixReader{inputs, outputs * len(names), stacked("weight", outputs, inputs), stacked("bias", outputs)})
}
