package models

import (
	"fmt"

	"hearsay/internal/torch"
)

// dense is a linear layer that is trained from scratch.
type dense struct{ weight, bias torch.Tensor }

func newDense(b builder, inputs, outputs int) dense {
	return dense{b.uniform("weight", inputs, outputs, inputs), b.uniform("bias", inputs, outputs)}
}

// apply computes in fp32, for products that are small or that end in a decision.
func (d dense) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return s.Affine(x, d.weight, d.bias)
}

// applyFast computes in the backend's precision.
func (d dense) applyFast(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return s.Linear(x, d.weight, d.bias)
}

type layerNorm struct {
	weight, bias torch.Tensor
	epsilon      float64
}

func newLayerNorm(b builder, c Config) layerNorm {
	return layerNorm{b.inherited("weight", c.Width), b.inherited("bias", c.Width), c.Epsilon}
}

func (n layerNorm) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return s.LayerNorm(x, n.weight, n.bias, n.epsilon)
}

// projection is one of a backbone's large products: either trained in full, or
// frozen, perhaps with a low-rank adapter.
type projection struct {
	trained  dense
	frozen   torch.Frozen
	down, up torch.Tensor
}

// matrixReader fetches a pretrained layer as [outputs, inputs] and [outputs].
type matrixReader struct {
	inputs, outputs int
	weight, bias    func(*torch.Scope) torch.Tensor
}

func newProjection(b builder, from matrixReader) projection {
	var p projection
	shape := []int{from.outputs, from.inputs}
	training := b.stored == nil
	switch {
	case b.Tuning == Full && training:
		p.trained = dense{b.learned("weight", shape, from.weight), b.learned("bias", shape[:1], from.bias)}
		return p
	case b.Tuning == Full:
		from.weight = func(s *torch.Scope) torch.Tensor { return s.Load(b.stored, b.prefix+"weight", shape...) }
		from.bias = func(s *torch.Scope) torch.Tensor { return s.Load(b.stored, b.prefix+"bias", from.outputs) }
	case b.Tuning == Adapters:
		p.down, p.up = b.uniform("down", from.inputs, b.Rank, from.inputs), b.zeros("up", from.outputs, b.Rank)
	}
	b.scope.Nested(func(s *torch.Scope) {
		weight := from.weight(s)
		if p.down.Defined() && !training { // merged, an adapter costs nothing
			weight = s.Add(weight, s.MatMul(p.up, p.down))
			p.down, p.up = torch.Tensor{}, torch.Tensor{}
		}
		p.frozen = s.Freeze(&b.weights.keeper, weight, from.bias(s), training && (b.backward || p.down.Defined()))
	})
	return p
}

func (p projection) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	if p.trained.weight.Defined() {
		return p.trained.applyFast(s, x)
	}
	return s.Adapted(x, p.frozen, p.down, p.up)
}

// block is a transformer layer, as BERT, RoBERTa and both GPTs have it.
type block struct {
	qkv, attended, up, down    projection
	attentionNorm, forwardNorm layerNorm
	normFirst, tanhGELU        bool
	dropout                    float64
}

// newBlocks builds the layers, each under its number.
func newBlocks(b builder, c Config, newBlock func(builder, Config) block) []block {
	blocks := make([]block, c.Layers)
	for i := range blocks {
		layer := b.under(fmt.Sprint(i))
		if b.Tuning == Adapters && i < b.FixedLayers {
			layer.Tuning = Frozen
		}
		blocks[i] = newBlock(layer, c)
		blocks[i].tanhGELU, blocks[i].dropout = c.TanhGELU, b.Dropout
	}
	return blocks
}

// applyBlocks returns the vectors of the wanted tokens, or of all if that is nil.
// After the last attention, no other token costs anything.
func applyBlocks(s *torch.Scope, blocks []block, x torch.Tensor, mask torch.Mask, wanted []int) torch.Tensor {
	for i, layer := range blocks {
		var kept []int
		if i == len(blocks)-1 {
			kept = wanted
		}
		x = s.Within(func(s *torch.Scope) torch.Tensor { return layer.apply(s, x, mask, kept) })
	}
	return x
}

func (l block) apply(s *torch.Scope, x torch.Tensor, mask torch.Mask, wanted []int) torch.Tensor {
	read := x
	if l.normFirst {
		read = l.attentionNorm.apply(s, x)
	}
	mixed := s.Attend(l.qkv.apply(s, read), mask)
	if wanted != nil {
		mixed, x = s.Rows(mixed, wanted), s.Rows(x, wanted)
	}
	x = s.DropoutAdd(l.attended.apply(s, mixed), x, l.dropout)
	if l.normFirst {
		return s.DropoutAdd(l.feedForward(s, l.forwardNorm.apply(s, x)), x, l.dropout)
	}
	x = l.attentionNorm.apply(s, x)
	return l.forwardNorm.apply(s, s.DropoutAdd(l.feedForward(s, x), x, l.dropout))
}

func (l block) feedForward(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return l.down.apply(s, s.GELU(l.up.apply(s, x), l.tanhGELU))
}

// embedding is a table of token vectors, with a second one for tokens that were added after it.
type embedding struct{ table, added torch.Tensor }

// newTokenTable reads a backbone's table of token vectors.
func newTokenTable(b builder, c Config, addedTokens int) embedding {
	words := b
	if b.FixedWords {
		words.Tuning = Frozen
	}
	return embedding{words.inherited(c.wordTable(), c.Vocabulary, c.Width), newAddedTokens(b, addedTokens, c.Width)}
}

func newAddedTokens(b builder, count, width int) torch.Tensor {
	if count == 0 {
		return torch.Tensor{}
	}
	b.prefix, b.head = "", true
	return b.normal("added_tokens", 0.02, count, width)
}

func (e embedding) lookup(s *torch.Scope, tokens []int) torch.Tensor {
	var addedAt, addedIDs, ordinaryAt, ordinaryIDs []int
	size := e.table.Size(0)
	for i, token := range tokens {
		if token >= size {
			addedAt, addedIDs = append(addedAt, i), append(addedIDs, token-size)
		} else {
			ordinaryAt, ordinaryIDs = append(ordinaryAt, i), append(ordinaryIDs, token)
		}
	}
	ordinary := s.Rows(e.table, ordinaryIDs)
	if len(addedAt) == 0 {
		return ordinary
	}
	return s.AddRows(s.SumRows(ordinary, ordinaryAt, len(tokens)), addedAt, s.Rows(e.added, addedIDs))
}
