//go:build libtorch

package models

import (
	"hearsay/chain"
	"hearsay/internal/torch"
)

// biGCN is the baseline of Bian et al. (2020): graph convolutions down the reply
// tree and up it, each layer joined with the source's state from the one before.
type biGCN struct {
	graphNetwork
	down, up treeConvolution
	out      dense
}

type treeConvolution struct{ first, second dense }

func (n *biGCN) forward(s *torch.Scope, posts torch.Tensor, downwards chain.Graph) torch.Tensor {
	upwards := downwards
	upwards.Listener, upwards.Speaker = downwards.Speaker, downwards.Listener
	return n.out.apply(
		s, s.Cat(1, n.down.apply(s, posts, downwards, n.settings.Dropout), n.up.apply(s, posts, upwards, n.settings.Dropout)),
	)
}

func (c treeConvolution) apply(s *torch.Scope, posts torch.Tensor, g chain.Graph, dropout float64) torch.Tensor {
	first := c.first.convolve(s, posts, g)
	second := c.second.convolve(s, s.Dropout(s.ReLU(s.Cat(1, first, s.Rows(posts, g.Source))), dropout), g)
	return s.MeanRows(s.Cat(1, s.ReLU(second), s.Rows(first, g.Source)), g.Thread, g.Threads) // [threads, 2×width]
}

func (d dense) convolve(s *torch.Scope, x torch.Tensor, g chain.Graph) torch.Tensor {
	return s.Add(convolve(s, s.Linear(x, d.weight, torch.Tensor{}), g), d.bias)
}

func newBiGCN(b builder, r *Reader, classes int) network {
	direction := func(b builder) treeConvolution {
		return treeConvolution{newDense(b.under("first"), b.Width, b.Width), newDense(b.under("second"), 2*b.Width, b.Width)}
	}
	n := &biGCN{graphNetwork: graphNetwork{posts: newPostEncoder(b, r), settings: b.Network}}
	n.down, n.up = direction(b.under("down")), direction(b.under("up"))
	n.out = newDense(b.under("out"), 4*b.Width, classes)
	n.settings.Graph, n.classify = chain.Directed, n.forward
	return n
}
