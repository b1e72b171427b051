//go:build libtorch

package transformer

import (
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// bert is the encoder of BERT, RoBERTa, XLM-RoBERTa and DistilBERT, which differ in where positions start,
// in their weights' names, and in that the last has no token types.
type bert struct {
	words            nn.Embedding
	positions, types torch.Tensor
	norm             nn.LayerNorm
	blocks           []block
	config           backbone.Config
}

func (n bert) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.Lookup(s, in.tokens) // [tokens, width]
	x = s.Add(x, s.Rows(n.positions, in.positionRows(n.config)))
	if n.types.Defined() {
		x = s.Add(x, s.Narrow(n.types, 0, 0, 1))
	}
	return applyBlocks(s, n.blocks, n.norm.Apply(s, x), wanted, plainAttention(in.mask(s, n.config)))
}

func newBERT(b nn.Builder, c backbone.Config, words nn.Embedding) encoder {
	n := bert{words: words, positions: b.Inherited(backbone.PositionTable, c.Positions, c.Width), config: c}
	if c.Kind != backbone.DistilBERT {
		n.types = b.Inherited(backbone.TypeTable, c.TokenTypes, c.Width)
	}
	n.norm = newLayerNorm(b.Under(backbone.EmbeddingNorm), c)
	n.blocks = newBlocks(b.Under(c.BERT.Layers), c, newBERTBlock)
	return n
}

func newBERTBlock(b nn.Builder, c backbone.Config) block {
	return block{
		qkv:           newBERTProjection(b, c.BERT.QKV, c.Width, c.Width),
		attended:      newBERTProjection(b, c.BERT.Attended, c.Width, c.Width),
		attentionNorm: newLayerNorm(b.Under(c.BERT.AttentionNorm), c),
		up:            newBERTProjection(b, c.BERT.Up, c.Width, c.Inner),
		down:          newBERTProjection(b, c.BERT.Down, c.Inner, c.Width),
		forwardNorm:   newLayerNorm(b.Under(c.BERT.ForwardNorm), c),
	}
}

func newBERTProjection(b nn.Builder, names backbone.Projection, inputs, outputs int) projection {
	b = b.Under(names.Name)
	return newProjection(b, stackedMatrices(b, inputs, outputs, names.Parts...))
}

// stackedMatrices reads the named layers as one product, or with no names the layer at b itself.
func stackedMatrices(b nn.Builder, inputs, outputs int, names ...string) matrixReader {
	stacked := func(field string, shape ...int) func(*torch.Scope) torch.Tensor {
		return func(s *torch.Scope) torch.Tensor {
			if len(names) == 0 {
				return s.Load(b.Pretrained, b.Prefix+field, shape...)
			}
			parts := make([]torch.Tensor, len(names))
			for i, name := range names {
				parts[i] = s.Load(b.Pretrained, b.Prefix+name+"."+field, shape...)
			}
			if len(parts) == 1 {
				return parts[0]
			}
			return s.Cat(0, parts...)
		}
	}
	return matrixReader{inputs, outputs * max(1, len(names)), stacked("weight", outputs, inputs), stacked("bias", outputs)}
}
