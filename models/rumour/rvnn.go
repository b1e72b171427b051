//go:build libtorch

package rumour

import (
	"slices"

	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
)

// rvnn is the recursive network of Ma et al. (2018): one GRU that runs down the reply tree, or up it.
type rvnn struct {
	bagNetwork
	unit gru
	out  nn.Dense
}

// topDown gives a post its parent's state, and pools the leaves.
func (n *rvnn) topDown(s *torch.Scope, threads []readThread) torch.Tensor {
	posts, parents, leaves := joinTrees(threads)
	states := n.unit.descend(s, n.sum(s, posts), newForest(parents)) // [posts, width]
	return n.out.Apply(s, s.Dropout(maxRows(s, states, leaves), n.settings.Dropout))
}

// bottomUp gives a post the sum of its replies' states, and reads the source's.
func (n *rvnn) bottomUp(s *torch.Scope, threads []readThread) torch.Tensor {
	posts, parents, _ := joinTrees(threads)
	trees := newForest(parents)
	levels := trees.byLevel(s, n.unit.input.ApplyFast(s, n.sum(s, posts)))
	h := s.Zeros(levels[len(levels)-1].Size(0), n.settings.Width)
	for depth, projected := range slices.Backward(levels) {
		if h = n.unit.step(s, projected, h); depth > 0 {
			h = s.SumRows(h, trees.parents[depth], len(trees.levels[depth-1]))
		}
	}
	return n.out.Apply(s, s.Dropout(h, n.settings.Dropout)) // h is [threads, width]
}

// joinTrees numbers the posts through all the threads. It returns their words and parents, and each thread's leaves.
func joinTrees(threads []readThread) (posts [][]int, parents []int, leaves [][]int) {
	leaves = make([][]int, len(threads))
	for number, t := range threads {
		source, own := len(posts), t.Parents()
		for i, parent := range own {
			if parent >= 0 {
				parent += source
			}
			if parents = append(parents, parent); i+1 == len(own) || own[i+1] != i { // posts are in depth-first order
				leaves[number] = append(leaves[number], source+i)
			}
		}
		posts = append(posts, t.tokens...)
	}
	return posts, parents, leaves
}

func newRvNN(b nn.Builder, r *reader.Reader, classes int) *rvnn {
	return &rvnn{newBagNetwork(b, r), newGRU(b.Under("unit")), nn.NewDense(b.Under("out"), b.Width, classes)}
}

// NewTopDownRvNN builds the network that runs down the tree.
func NewTopDownRvNN(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	n := newRvNN(b, r, classes)
	n.classify = n.topDown
	return n
}

// NewBottomUpRvNN builds the network that runs up the tree.
func NewBottomUpRvNN(b nn.Builder, r *reader.Reader, classes int) nn.Network {
	n := newRvNN(b, r, classes)
	n.classify = n.bottomUp
	return n
}
