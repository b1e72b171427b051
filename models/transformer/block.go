//go:build libtorch

package transformer

import (
	"fmt"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// projection is one of a backbone's large products: either trained in full, or
// frozen, perhaps with a low-rank adapter.
type projection struct {
	trained  nn.Dense
	frozen   torch.Frozen
	down, up torch.Tensor
}

// matrixReader fetches a pretrained layer as [outputs, inputs] and, unless bias is nil, [outputs].
type matrixReader struct {
	inputs, outputs int
	weight, bias    func(*torch.Scope) torch.Tensor
}

func newProjection(b nn.Builder, from matrixReader) projection {
	var p projection
	shape := []int{from.outputs, from.inputs}
	training := b.Stored == nil
	switch {
	case b.Tuning == nn.Full && training:
		p.trained.Weight = b.Learned("weight", shape, from.weight)
		if from.bias != nil {
			p.trained.Bias = b.Learned("bias", shape[:1], from.bias)
		}
		return p
	case b.Tuning == nn.Full:
		from.weight = func(s *torch.Scope) torch.Tensor { return s.Load(b.Stored, b.Prefix+"weight", shape...) }
		if from.bias != nil {
			from.bias = func(s *torch.Scope) torch.Tensor { return s.Load(b.Stored, b.Prefix+"bias", from.outputs) }
		}
	case b.Tuning == nn.Adapters:
		p.down, p.up = b.Uniform("down", from.inputs, b.Rank, from.inputs), b.Zeros("up", from.outputs, b.Rank)
	}
	if from.bias == nil {
		from.bias = func(s *torch.Scope) torch.Tensor { return s.Zeros(from.outputs) }
	}
	b.Scope.Nested(func(s *torch.Scope) {
		keeper := &b.Weights.Keeper
		if p.down.Defined() && !training {
			merged := s.Add(from.weight(s), s.MatMul(p.up, p.down)) // after which the adapter costs nothing
			p = projection{frozen: s.Freeze(keeper, merged, from.bias(s), false)}
		} else {
			p.frozen = s.Freeze(keeper, from.weight(s), from.bias(s), training && (b.Backward || p.down.Defined()))
		}
	})
	return p
}

func (p projection) apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	if p.trained.Weight.Defined() {
		return p.trained.ApplyFast(s, x)
	}
	return s.Adapted(x, p.frozen, p.down, p.up)
}

// block is a transformer layer.
type block struct {
	qkv, attended, up, down    projection
	attentionNorm, forwardNorm nn.LayerNorm
	normFirst, gated, tanhGELU bool
	dropout                    float64
	number                     int
}

// newBlocks builds the layers, each under its number.
func newBlocks(b nn.Builder, c backbone.Config, newBlock func(nn.Builder, backbone.Config) block) []block {
	blocks := make([]block, c.Layers)
	for i := range blocks {
		layer := b.Under(fmt.Sprint(i))
		if b.Tuning == nn.Adapters && i < b.FixedLayers {
			layer.Tuning = nn.Frozen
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
		read = l.attentionNorm.Apply(s, x)
	}
	mixed := attend(s, l.number, l.qkv.apply(s, read))
	if wanted != nil {
		mixed, x = s.Rows(mixed, wanted), s.Rows(x, wanted)
	}
	x = s.DropoutAdd(l.attended.apply(s, mixed), x, l.dropout)
	if l.normFirst {
		return s.DropoutAdd(l.feedForward(s, l.forwardNorm.Apply(s, x)), x, l.dropout)
	}
	x = l.attentionNorm.Apply(s, x)
	return l.forwardNorm.Apply(s, s.DropoutAdd(l.feedForward(s, x), x, l.dropout))
}

func (l block) feedForward(s *torch.Scope, x torch.Tensor) torch.Tensor {
	x = l.up.apply(s, x)
	if !l.gated {
		return l.down.apply(s, s.GELU(x, l.tanhGELU))
	}
	halves := s.Split(x, 1, x.Size(1)/2, x.Size(1)/2)
	return l.down.apply(s, s.Mul(s.GELU(s.Contiguous(halves[0]), l.tanhGELU), halves[1]))
}

func newLayerNorm(b nn.Builder, c backbone.Config) nn.LayerNorm {
	return nn.LayerNorm{Weight: b.Inherited("weight", c.Width), Bias: b.Inherited("bias", c.Width), Epsilon: c.Epsilon}
}
