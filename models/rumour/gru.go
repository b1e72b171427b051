//go:build libtorch

package rumour

import (
	"maps"
	"slices"

	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
)

const gruIntervals = 50

// gruRNN is the baseline of Ma et al. (2016): two layers of GRU over the intervals of a thread's life.
type gruRNN struct {
	bagNetwork
	first, second gru
	out           nn.Dense
}

func (n *gruRNN) forward(s *torch.Scope, threads []readThread) torch.Tensor {
	var bags [][]int
	var before, last []int // a sequence is a tree that never branches
	for _, t := range threads {
		previous := -1
		for _, bag := range intervals(t) {
			before, previous, bags = append(before, previous), len(bags), append(bags, bag)
		}
		last = append(last, previous)
	}
	steps := newForest(before)
	h := n.second.descend(s, n.first.descend(s, n.sum(s, bags), steps), steps) // [intervals, width]
	return n.out.Apply(s, s.Dropout(s.Rows(h, last), n.settings.Dropout))
}

// intervals cuts the time from the source to the last post into equal parts, and returns the words of those
// that have a post.
func intervals(t readThread) (bags [][]int) {
	delays, byInterval := t.Delays(), map[int][]int{}
	length := slices.Max(delays)/gruIntervals + 1
	for i, delay := range delays {
		byInterval[int(delay/length)] = append(byInterval[int(delay/length)], t.tokens[i]...)
	}
	for _, interval := range slices.Sorted(maps.Keys(byInterval)) {
		bags = append(bags, byInterval[interval])
	}
	return bags
}

// NewGRURNN builds the GRU over intervals.
func NewGRURNN(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	n := &gruRNN{bagNetwork: newBagNetwork(b, r), first: newGRU(b.Under("first")), second: newGRU(b.Under("second"))}
	n.out, n.classify = nn.NewDense(b.Under("out"), b.Width, classes), n.forward
	return n
}

// gru is Ma's unit. Unlike PyTorch's, it resets the state before the candidate's product.
type gru struct {
	input            nn.Dense // reset, update, candidate
	gates, candidate torch.Tensor
}

func newGRU(b nn.Builder) gru {
	return gru{
		input: nn.NewDense(b.Under("input"), b.Width, 3*b.Width),
		gates: b.Uniform("gates", b.Width, 2*b.Width, b.Width), candidate: b.Uniform("candidate", b.Width, b.Width, b.Width),
	}
}

// step takes inputs that are projected already.
func (g gru) step(s *torch.Scope, projected, h torch.Tensor) torch.Tensor {
	return s.Within(func(s *torch.Scope) torch.Tensor {
		width := h.Size(1)
		x := s.Split(projected, 1, 2*width, width)
		gates := s.Split(s.Sigmoid(s.Add(x[0], s.Affine(h, g.gates, torch.Tensor{}))), 1, width, width)
		candidate := s.Tanh(s.Add(x[1], s.Affine(s.Mul(gates[0], h), g.candidate, torch.Tensor{})))
		return s.Add(h, s.Mul(gates[1], s.Sub(candidate, h)))
	})
}

// descend gives each node of x [nodes, width] a state from its parent's, a whole level at a time.
func (g gru) descend(s *torch.Scope, x torch.Tensor, f forest) torch.Tensor {
	var states []torch.Tensor
	above := s.Zeros(1, x.Size(1))
	for depth, projected := range f.byLevel(s, g.input.ApplyFast(s, x)) {
		above = g.step(s, projected, s.Rows(above, f.parents[depth]))
		states = append(states, above)
	}
	return s.Rows(s.Cat(0, states...), f.places)
}

// forest lays the nodes of some trees out by depth.
type forest struct {
	levels  [][]int // the nodes at each depth
	parents [][]int // for each of those, its parent's place in the level above; 0 for a root
	places  []int   // of each node, with the levels laid end to end
}

// newForest takes each node's parent, which comes before it, or -1.
func newForest(parents []int) forest {
	f, depths, places := forest{places: make([]int, len(parents))}, make([]int, len(parents)), make([]int, len(parents))
	for node, parent := range parents {
		depth, above := 0, 0
		if parent >= 0 {
			depth, above = depths[parent]+1, places[parent]
		}
		if depth == len(f.levels) {
			f.levels, f.parents = append(f.levels, nil), append(f.parents, nil)
		}
		depths[node], places[node] = depth, len(f.levels[depth])
		f.levels[depth], f.parents[depth] = append(f.levels[depth], node), append(f.parents[depth], above)
	}
	for place, node := range slices.Concat(f.levels...) {
		f.places[node] = place
	}
	return f
}

// byLevel cuts x, a row a node, into the levels.
func (f forest) byLevel(s *torch.Scope, x torch.Tensor) []torch.Tensor {
	sizes := make([]int, len(f.levels))
	for depth, level := range f.levels {
		sizes[depth] = len(level)
	}
	return s.Split(s.Rows(x, slices.Concat(f.levels...)), 0, sizes...)
}
