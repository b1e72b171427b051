//go:build libtorch

package rumour

import (
	"hearsay/chain"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
)

// biGCN is the baseline of Bian et al. (2020): graph convolutions down the reply
// tree and up it, each layer joined with the source's state from the one before.
type biGCN struct {
	graphNetwork
	down, up treeConvolution
	out      nn.Dense
}

type treeConvolution struct{ first, second nn.Dense }

func (n *biGCN) forward(s *torch.Scope, posts torch.Tensor, downwards chain.Graph) torch.Tensor {
	upwards := downwards
	upwards.Listener, upwards.Speaker = downwards.Speaker, downwards.Listener
	return n.out.Apply(
		s, s.Cat(1, n.down.apply(s, posts, downwards, n.settings.Dropout), n.up.apply(s, posts, upwards, n.settings.Dropout)),
	)
}

func (c treeConvolution) apply(s *torch.Scope, posts torch.Tensor, g chain.Graph, dropout float64) torch.Tensor {
	first := convolution(s, c.first, posts, g)
	second := convolution(s, c.second, s.Dropout(s.ReLU(s.Cat(1, first, s.Rows(posts, g.Source))), dropout), g)
	return s.MeanRows(s.Cat(1, s.ReLU(second), s.Rows(first, g.Source)), g.Thread, g.Threads) // [threads, 2×width]
}

func convolution(s *torch.Scope, d nn.Dense, x torch.Tensor, g chain.Graph) torch.Tensor {
	return s.Add(convolve(s, s.Linear(x, d.Weight, torch.Tensor{}), g), d.Bias)
}

// NewBiGCN builds Bi-GCN.
func NewBiGCN(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	direction := func(b nn.Builder) treeConvolution {
		return treeConvolution{
			nn.NewDense(b.Under("first"), b.Width, b.Width), nn.NewDense(b.Under("second"), 2*b.Width, b.Width),
		}
	}
	n := &biGCN{graphNetwork: graphNetwork{posts: newPostEncoder(b, r), settings: b.Network}}
	n.down, n.up = direction(b.Under("down")), direction(b.Under("up"))
	n.out = nn.NewDense(b.Under("out"), 4*b.Width, classes)
	n.settings.Graph, n.classify = chain.Directed, n.forward
	return n
}
