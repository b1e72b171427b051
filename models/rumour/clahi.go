//go:build libtorch

package rumour

import (
	"fmt"

	"hearsay/chain"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
)

const (
	clahiLayers = 2
	clahiHeads  = 4
)

// clahi is ClaHi-GAT (Lin et al., 2021). Numbers in brackets are its equations.
type clahi struct {
	graphNetwork
	layers            []clahiLayer
	joint, importance nn.Dense // event-level attention; absent in its ablation
	out               nn.Dense
}

// clahiState is a forward pass, with what explains it.
type clahiState struct {
	logits     torch.Tensor
	importance torch.Tensor // [posts, 1]; absent without event-level attention
	attention  graphAttention
}

func (n *clahi) forward(s *torch.Scope, h torch.Tensor, g chain.Graph) clahiState {
	var state clahiState
	for _, layer := range n.layers {
		h, state.attention = layer.apply(s, s.Dropout(h, n.settings.Dropout), g) // [posts, width]
	}
	pooled := s.MeanRows(h, g.Thread, g.Threads) // (5)
	if n.settings.EventAttention {
		claim := s.Rows(h, g.Source)
		joint := s.Tanh(n.joint.ApplyFast(s, s.Cat(1, claim, h, s.Mul(claim, h), s.Abs(s.Sub(claim, h))))) // (8)
		// Tanh bounds the exponential.
		weight := s.Exp(s.Tanh(n.importance.Apply(s, joint))) // (9)
		state.importance = s.Div(weight, s.Rows(s.SumRows(weight, g.Thread, g.Threads), g.Thread))
		pooled = s.Cat(1, s.SumRows(s.Mul(state.importance, h), g.Thread, g.Threads), pooled)
	}
	state.logits = n.out.Apply(s, s.Dropout(pooled, n.settings.Dropout)) // (10)
	return state
}

// clahiLayer joins its heads, or averages them if it is the last.
type clahiLayer struct {
	gate               nn.Dense // over [post, claim]; absent in its ablations
	transform          torch.Tensor
	queryHalf, keyHalf torch.Tensor // the two halves of a, [heads, head width]; absent for a convolution
	claim              string
	last               bool
}

func (l clahiLayer) apply(s *torch.Scope, h torch.Tensor, g chain.Graph) (torch.Tensor, graphAttention) {
	switch claim := s.Rows(h, g.Source); l.claim {
	case "gate":
		gate := s.Sigmoid(l.gate.ApplyFast(s, s.Cat(1, h, claim)))  // (6)
		h = s.Cat(1, s.Add(claim, s.Mul(gate, s.Sub(h, claim))), h) // (7)
	case "concat":
		h = s.Cat(1, claim, h)
	}
	values := s.Linear(h, l.transform, torch.Tensor{})
	if !l.queryHalf.Defined() {
		return s.ReLU(convolve(s, values, g)), graphAttention{}
	}
	values = s.Reshape(values, len(g.Thread), clahiHeads, -1) // [posts, heads, head width]
	query, key := s.Sum(s.Mul(values, l.queryHalf), 2), s.Sum(s.Mul(values, l.keyHalf), 2)
	heard, attention := attendGraph(s, values, query, key, g) // (1)
	if l.last {
		return s.ReLU(s.Scale(s.Sum(heard, 1), 1.0/clahiHeads)), attention // (4)
	}
	return s.ReLU(s.Reshape(heard, len(g.Thread), -1)), attention // (3)
}

// NewClaHi builds ClaHi-GAT.
func NewClaHi(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	n := &clahi{graphNetwork: graphNetwork{posts: newPostEncoder(b, r), settings: b.Network}}
	n.classify = func(s *torch.Scope, posts torch.Tensor, g chain.Graph) torch.Tensor {
		return n.forward(s, posts, g).logits
	}
	for i := range clahiLayers {
		n.layers = append(n.layers, newClaHiLayer(b.Under(fmt.Sprint("layer.", i)), i == clahiLayers-1))
	}
	pooled := b.Width
	if b.EventAttention {
		n.joint = nn.NewDense(b.Under("joint"), 4*b.Width, b.Width)
		n.importance = nn.NewDense(b.Under("importance"), b.Width, 1)
		pooled *= 2
	}
	n.out = nn.NewDense(b.Under("out"), pooled, classes)
	return n
}

func newClaHiLayer(b nn.Builder, last bool) clahiLayer {
	l := clahiLayer{claim: b.Claim, last: last}
	inputs, outputs := 2*b.Width, b.Width
	switch b.Claim {
	case "gate":
		l.gate = nn.NewDense(b.Under("gate"), 2*b.Width, b.Width)
	case "none":
		inputs = b.Width
	}
	if b.GraphAttention {
		if last {
			outputs *= clahiHeads
		}
		headWidth := outputs / clahiHeads
		l.queryHalf = b.Uniform("listening", headWidth, clahiHeads, headWidth) // the names in stored models
		l.keyHalf = b.Uniform("telling", headWidth, clahiHeads, headWidth)
	}
	l.transform = b.Uniform("transform", inputs/3, outputs, inputs) // keeps the variance
	return l
}
