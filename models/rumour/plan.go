//go:build libtorch

package rumour

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
)

// The values of the authors' code.
const (
	planLayers   = 12
	planHeads    = 2
	planPosts    = 339
	planBins     = 100
	planBinWidth = 10 * time.Minute
)

// plan is PLAN (Khoo et al., 2020): a transformer over a thread's posts, which knows their delays but not the tree.
type plan struct {
	bagNetwork
	norm       nn.LayerNorm
	layers     []planLayer
	importance torch.Tensor
	out        nn.Dense
}

func (n *plan) forward(s *torch.Scope, threads []readThread) torch.Tensor {
	var posts [][]int
	var threadOf []int
	var delays []time.Duration
	members, spans := make([][]int, len(threads)), make([][]torch.Span, len(threads))
	for number, t := range threads {
		for _, tokens := range t.tokens {
			members[number] = append(members[number], len(posts))
			posts, threadOf = append(posts, tokens), append(threadOf, number)
		}
		delays, spans[number] = append(delays, t.Delays()...), []torch.Span{{Length: len(t.tokens)}}
	}
	width, dropout := n.settings.Width, n.settings.Dropout
	vectors, rows := n.words.Distinct(s, posts)
	h := n.norm.Apply(s, n.project.ApplyFast(s, maxRows(s, s.Dropout(vectors, dropout), rows))) // [posts, width]
	h = s.Add(h, s.Floats(delayWaves(delays, width), len(posts), width))
	mask := s.Mask(spans, planHeads, width/planHeads, false)
	for _, layer := range n.layers {
		h = s.Within(func(s *torch.Scope) torch.Tensor { return layer.apply(s, h, mask, dropout) })
	}
	scores := s.Affine(h, n.importance, torch.Tensor{}) // [posts, 1], for a softmax within each thread
	weights := s.Exp(s.Sub(scores, s.Rows(maxRows(s, s.Detach(scores), members), threadOf)))
	pooled := s.Div(s.SumRows(s.Mul(weights, h), threadOf, len(threads)), s.SumRows(weights, threadOf, len(threads)))
	return n.out.Apply(s, s.Dropout(pooled, dropout))
}

// delayWaves returns a transformer's sines and cosines, with the bin of each delay in place of a position.
func delayWaves(delays []time.Duration, width int) []float32 {
	waves := make([]float32, 0, len(delays)*width)
	for _, delay := range delays {
		angle, slower := float64(min(delay/planBinWidth, planBins-1)), math.Pow(10000, -2/float64(width))
		for range width / 2 {
			sine, cosine := math.Sincos(angle)
			waves, angle = append(waves, float32(sine), float32(cosine)), angle*slower
		}
	}
	return waves
}

// planLayer is the original transformer's: ReLU, and a norm after each sum.
type planLayer struct {
	qkv, attended, up, down    nn.Dense
	attentionNorm, forwardNorm nn.LayerNorm
}

func (l planLayer) apply(s *torch.Scope, h torch.Tensor, mask torch.Mask, dropout float64) torch.Tensor {
	heard := l.attended.ApplyFast(s, s.Attend(l.qkv.ApplyFast(s, h), mask))
	h = l.attentionNorm.Apply(s, s.DropoutAdd(heard, h, dropout))
	return l.forwardNorm.Apply(s, s.DropoutAdd(l.down.ApplyFast(s, s.ReLU(l.up.ApplyFast(s, h))), h, dropout))
}

// NewPLAN builds PLAN.
func NewPLAN(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	width := b.Width
	norm := func(b nn.Builder) nn.LayerNorm {
		return nn.LayerNorm{
			Weight: b.Drawn("weight", []int{width}, func() float64 { return 1 }), Bias: b.Zeros("bias", width), Epsilon: 1e-5,
		}
	}
	n := &plan{bagNetwork: newBagNetwork(b, r), norm: norm(b.Under("norm"))}
	for i := range min(cmp.Or(b.Layers, planLayers), planLayers) {
		b := b.Under(fmt.Sprint("layer.", i))
		n.layers = append(n.layers, planLayer{
			qkv: nn.NewDense(b.Under("qkv"), width, 3*width), attended: nn.NewDense(b.Under("attended"), width, width),
			up: nn.NewDense(b.Under("up"), width, 2*width), down: nn.NewDense(b.Under("down"), 2*width, width),
			attentionNorm: norm(b.Under("attention_norm")), forwardNorm: norm(b.Under("forward_norm")),
		})
	}
	n.importance, n.out = b.Uniform("importance", width, 1, width), nn.NewDense(b.Under("out"), width, classes)
	n.mostPosts, n.classify = planPosts, n.forward
	return n
}
