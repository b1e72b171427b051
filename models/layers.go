//go:build libtorch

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

// layerNorm may lack its bias; the zero value changes nothing.
type layerNorm struct {
	weight, bias torch.Tensor
	epsilon      float64
}

func newLayerNorm(b builder, c Config) layerNorm {
	return layerNorm{b.inherited("weight", c.Width), b.inherited("bias", c.Width), c.Epsilon}
}

func (n layerNorm) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	if !n.weight.Defined() {
		return x
	}
	return s.LayerNorm(x, n.weight, n.bias, n.epsilon)
}

// projection is one of a backbone's large products: either trained in full, or
// frozen, perhaps with a low-rank adapter.
type projection struct {
	trained  dense
	frozen   torch.Frozen
	down, up torch.Tensor
}

// matrixReader fetches a pretrained layer as [outputs, inputs] and, unless bias is nil, [outputs].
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
		p.trained.weight = b.learned("weight", shape, from.weight)
		if from.bias != nil {
			p.trained.bias = b.learned("bias", shape[:1], from.bias)
		}
		return p
	case b.Tuning == Full:
		from.weight = func(s *torch.Scope) torch.Tensor { return s.Load(b.stored, b.prefix+"weight", shape...) }
		if from.bias != nil {
			from.bias = func(s *torch.Scope) torch.Tensor { return s.Load(b.stored, b.prefix+"bias", from.outputs) }
		}
	case b.Tuning == Adapters:
		p.down, p.up = b.uniform("down", from.inputs, b.Rank, from.inputs), b.zeros("up", from.outputs, b.Rank)
	}
	if from.bias == nil {
		from.bias = func(s *torch.Scope) torch.Tensor { return s.Zeros(from.outputs) }
	}
	b.scope.Nested(func(s *torch.Scope) {
		keeper := &b.weights.keeper
		if p.down.Defined() && !training {
			p = projection{frozen: s.Merge(keeper, from.weight(s), from.bias(s), p.down, p.up)}
		} else {
			p.frozen = s.Freeze(keeper, from.weight(s), from.bias(s), training && (b.backward || p.down.Defined()))
		}
	})
	return p
}

func (p projection) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	if p.trained.weight.Defined() {
		return p.trained.applyFast(s, x)
	}
	return s.Adapted(x, p.frozen, p.down, p.up)
}

// fixed reports whether nothing in the projection learns.
func (p projection) fixed() bool { return !p.trained.weight.Defined() && !p.down.Defined() }

// block is a transformer layer.
type block struct {
	qkv, attended, up, down    projection
	attentionNorm, forwardNorm layerNorm
	normFirst, gated, tanhGELU bool
	dropout                    float64
	number                     int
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
		blocks[i].number, blocks[i].tanhGELU, blocks[i].dropout = i, c.TanhGELU, b.Dropout
	}
	return blocks
}

// attentionStep turns a layer's queries, keys and values, [tokens, 3×width], into [tokens, width].
type attentionStep func(s *torch.Scope, layer int, qkv torch.Tensor) torch.Tensor

func plainAttention(mask torch.Mask) attentionStep {
	return func(s *torch.Scope, _ int, qkv torch.Tensor) torch.Tensor { return s.Attend(qkv, mask) }
}

// applyBlocks returns the vectors of the wanted tokens, or of all if that is nil.
// After the last attention, no other token costs anything.
func applyBlocks(s *torch.Scope, blocks []block, x torch.Tensor, wanted []int, attend attentionStep) torch.Tensor {
	for i, layer := range blocks {
		var kept []int
		if i == len(blocks)-1 {
			kept = wanted
		}
		x = s.Within(func(s *torch.Scope) torch.Tensor { return layer.apply(s, x, kept, attend) })
	}
	return x
}

func (l block) apply(s *torch.Scope, x torch.Tensor, wanted []int, attend attentionStep) torch.Tensor {
	read := x
	if l.normFirst {
		read = l.attentionNorm.apply(s, x)
	}
	mixed := attend(s, l.number, l.qkv.apply(s, read))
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
	if !l.gated && l.up.fixed() && l.down.fixed() {
		return s.FeedForward(x, l.up.frozen, l.down.frozen, l.tanhGELU)
	}
	x = l.up.apply(s, x)
	if !l.gated {
		return l.down.apply(s, s.GELU(x, l.tanhGELU))
	}
	halves := s.Split(x, 1, x.Size(1)/2, x.Size(1)/2)
	return l.down.apply(s, s.Mul(s.GELU(s.Contiguous(halves[0]), l.tanhGELU), halves[1]))
}
