//go:build libtorch

package rumour

import (
	"math"
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
	"hearsay/thread"
)

// bagNetwork batches whole threads for a network that reads each post as a bag of words.
type bagNetwork struct {
	words     nn.Embedding
	project   nn.Dense // from a word vector's width to the network's
	layout    chain.Layout
	settings  config.Network
	mostPosts int // a thread is cut to its earliest; 0 leaves it whole
	classify  func(s *torch.Scope, threads []readThread) torch.Tensor
}

func newBagNetwork(b nn.Builder, r *reader.Reader) bagNetwork {
	words := nn.NewWordTable(b, r)
	return bagNetwork{
		words: words, project: nn.NewDense(b.Under("project"), words.Table.Size(1), b.Width),
		layout: r.Layout, settings: b.Network,
	}
}

func (n *bagNetwork) read(t thread.Thread) readThread {
	if n.mostPosts > 0 {
		t = t.First(n.mostPosts)
	}
	return readThread{Thread: t, tokens: n.layout.Posts(t)}
}

func (n *bagNetwork) TrainingBatches(threads []thread.Thread) func(*rand.Rand) []nn.Batch {
	var read []readThread
	for _, t := range threads {
		read = append(read, n.read(t))
	}
	return threadBatches(read, n.settings, n.batch)
}

func (n *bagNetwork) Batches(t thread.Thread) []nn.Batch {
	return []nn.Batch{n.batch([]readThread{n.read(t)})}
}

func (n *bagNetwork) batch(threads []readThread) nn.Batch {
	b := nn.Batch{Forward: func(s *torch.Scope) nn.Output { return nn.Output{Logits: n.classify(s, threads)} }}
	for _, t := range threads {
		b.Targets = append(b.Targets, chain.Target{ID: t.ID, Label: t.Label})
	}
	return b
}

// sum returns [bags, width]: each bag's projected word vectors, summed and divided by the root of their number.
func (n *bagNetwork) sum(s *torch.Scope, bags [][]int) torch.Tensor {
	vectors, rows := n.words.Distinct(s, bags)
	vectors = n.project.ApplyFast(s, s.Dropout(vectors, n.settings.Dropout))
	var bagOf []int
	scales := make([]float32, len(bags))
	for i, bag := range rows {
		bagOf = append(bagOf, slices.Repeat([]int{i}, len(bag))...)
		scales[i] = float32(1 / math.Sqrt(float64(max(len(bag), 1))))
	}
	sums := s.SumRows(s.Rows(vectors, slices.Concat(rows...)), bagOf, len(bags))
	return s.Mul(sums, s.Floats(scales, len(bags), 1))
}

// maxRows returns [groups, width]: each column's largest entry among a group's rows, or zeros for an empty group.
// The winners are found outside libtorch, so that no group is padded and the backward pass touches them alone.
func maxRows(s *torch.Scope, x torch.Tensor, groups [][]int) torch.Tensor {
	values, width := s.Values(x), x.Size(1)
	winners := slices.Repeat([]int{len(values)}, len(groups)*width) // a zero that is put after x
	for g, rows := range groups {
		best := winners[g*width : (g+1)*width]
		for i, row := range rows {
			for column := range best {
				if at := row*width + column; i == 0 || values[at] > values[best[column]] {
					best[column] = at
				}
			}
		}
	}
	return s.Reshape(s.Rows(s.Cat(0, s.Reshape(x, -1), s.Zeros(1)), winners), len(groups), width)
}
