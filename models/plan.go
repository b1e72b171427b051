//go:build libtorch

package models

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"hearsay/internal/torch"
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
	norm       layerNorm
	layers     []planLayer
	importance torch.Tensor
	out        dense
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
	vectors, rows := n.words.distinct(s, posts)
	h := n.norm.apply(s, n.project.applyFast(s, maxRows(s, s.Dropout(vectors, dropout), rows))) // [posts, width]
	h = s.Add(h, s.Floats(delayWaves(delays, width), len(posts), width))
	mask := s.Mask(spans, planHeads, width/planHeads, false)
	for _, layer := range n.layers {
		h = s.Within(func(s *torch.Scope) torch.Tensor { return layer.apply(s, h, mask, dropout) })
	}
	scores := s.Affine(h, n.importance, torch.Tensor{}) // [posts, 1], for a softmax within each thread
	weights := s.Exp(s.Sub(scores, s.Rows(maxRows(s, s.Detach(scores), members), threadOf)))
	pooled := s.Div(s.SumRows(s.Mul(weights, h), threadOf, len(threads)), s.SumRows(weights, threadOf, len(threads)))
	return n.out.apply(s, s.Dropout(pooled, dropout))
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
	qkv, attended, up, down    dense
	attentionNorm, forwardNorm layerNorm
}

func (l planLayer) apply(s *torch.Scope, h torch.Tensor, mask torch.Mask, dropout float64) torch.Tensor {
	heard := l.attended.applyFast(s, s.Attend(l.qkv.applyFast(s, h), mask))
	h = l.attentionNorm.apply(s, s.DropoutAdd(heard, h, dropout))
	return l.forwardNorm.apply(s, s.DropoutAdd(l.down.applyFast(s, s.ReLU(l.up.applyFast(s, h))), h, dropout))
}

func newPLAN(b builder, r *Reader, classes int) network {
	width := b.Width
	norm := func(b builder) layerNorm {
		return layerNorm{b.drawn("weight", []int{width}, func() float64 { return 1 }), b.zeros("bias", width), 1e-5}
	}
	n := &plan{bagNetwork: newBagNetwork(b, r), norm: norm(b.under("norm"))}
	for i := range min(cmp.Or(b.Layers, planLayers), planLayers) {
		b := b.under(fmt.Sprint("layer.", i))
		n.layers = append(n.layers, planLayer{
			qkv: newDense(b.under("qkv"), width, 3*width), attended: newDense(b.under("attended"), width, width),
			up: newDense(b.under("up"), width, 2*width), down: newDense(b.under("down"), 2*width, width),
			attentionNorm: norm(b.under("attention_norm")), forwardNorm: norm(b.under("forward_norm")),
		})
	}
	n.importance, n.out = b.uniform("importance", width, 1, width), newDense(b.under("out"), width, classes)
	n.mostPosts, n.classify = planPosts, n.forward
	return n
}
