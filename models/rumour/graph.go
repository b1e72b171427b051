//go:build libtorch

package rumour

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"hearsay/chain"
	"hearsay/internal/train/torch"
)

const leakySlope = 0.2

func leaky(x float32) float32 { return max(x, leakySlope*x) }

// graphAttention holds what gives any edge's weight; each slice is [posts × heads].
type graphAttention struct {
	heads           int
	query, key      []float32
	peak, normalise []float32
}

// weight returns how much a listener attends to one of its neighbours, over all heads.
func (a graphAttention) weight(listener, speaker int) float64 {
	sum := 0.0
	for head := range a.heads {
		i, j := listener*a.heads+head, speaker*a.heads+head
		sum += math.Exp(float64(leaky(a.query[i]+a.key[j])-a.peak[i])) / float64(a.normalise[i])
	}
	return sum / float64(a.heads)
}

// attendGraph mixes values [posts, heads, width] over each post's neighbours j,
// by the softmax of LeakyReLU(query[i] + key[j]); both are [posts, heads].
func attendGraph(s *torch.Scope, values, query, key torch.Tensor, g chain.Graph) (torch.Tensor, graphAttention) {
	posts, heads, width := values.Size(0), values.Size(1), values.Size(2)
	a := graphAttention{heads: heads, query: s.Values(query), key: s.Values(key)}
	order := a.sortCliques(g)
	a.findPeaks(g, order)
	sums := s.Within(func(s *torch.Scope) torch.Tensor {
		// A column of ones makes the softmax's denominator part of the same sums.
		values := s.Cat(2, values, s.Floats(slices.Repeat([]float32{1}, posts*heads), posts, heads, 1))
		scores := s.Add(s.Rows(query, g.Listener), s.Rows(key, g.Speaker)) // [edges, heads]
		peaks := s.Rows(s.Floats(a.peak, posts, heads), g.Listener)
		weights := s.Exp(s.Sub(s.Maximum(scores, s.Scale(scores, leakySlope)), peaks))
		edges := s.Mul(s.Reshape(weights, len(g.Listener), heads, 1), s.Rows(values, g.Speaker))
		cliques := a.sumCliques(s, s.Reshape(values, posts*heads, -1), s.Reshape(query, -1, 1), s.Reshape(key, -1, 1), order)
		return s.AddRows(s.Reshape(cliques, posts, heads, -1), g.Listener, edges)
	})
	parts := s.Split(sums, 2, width, 1)
	a.normalise = s.Values(parts[1])
	return s.Div(parts[0], parts[1]), a
}

// cliqueOrder lists each clique's members, head by head, from the loudest down.
// An entry is a post's head: post × heads + head.
type cliqueOrder struct {
	sorted []int
	// For each entry: its clique's range in sorted, where in it the scores turn
	// negative for this listener, and the loudest member's key.
	first, turn, end []int
	loudest          []float32
}

func (a graphAttention) sortCliques(g chain.Graph) cliqueOrder {
	entries := len(a.key)
	o := cliqueOrder{
		first: make([]int, entries), turn: make([]int, entries), end: make([]int, entries),
		loudest: make([]float32, entries),
	}
	for _, clique := range g.Cliques {
		for head := range a.heads {
			first := len(o.sorted)
			for _, post := range clique {
				o.sorted = append(o.sorted, post*a.heads+head)
			}
			members := o.sorted[first:]
			slices.SortStableFunc(members, func(i, j int) int { return cmp.Compare(a.key[j], a.key[i]) })
			for _, i := range members {
				positive := sort.Search(len(members), func(k int) bool { return a.query[i]+a.key[members[k]] <= 0 })
				o.first[i], o.turn[i], o.end[i], o.loudest[i] = first, first+positive, len(o.sorted), a.key[members[0]]
			}
		}
	}
	return o
}

// findPeaks sets each listener's highest score, which keeps every exponential at or below 1.
func (a *graphAttention) findPeaks(g chain.Graph, o cliqueOrder) {
	a.peak = slices.Clone(o.loudest)
	for edge, listener := range g.Listener {
		for head := range a.heads {
			i := listener*a.heads + head
			a.peak[i] = max(a.peak[i], a.key[g.Speaker[edge]*a.heads+head])
		}
	}
	for i := range a.peak {
		a.peak[i] = leaky(a.query[i] + a.peak[i])
	}
}

// sumCliques is exact in n log n. On either side of zero, exp(LeakyReLU(x + y))
// is a product of a factor in x and one in y, so a listener's sum over its
// clique is two ranges of running sums.
func (a graphAttention) sumCliques(s *torch.Scope, values, query, key torch.Tensor, o cliqueOrder) torch.Tensor {
	entries := len(o.sorted)
	loudest, peak := s.Floats(o.loudest, entries, 1), s.Floats(a.peak, entries, 1)
	values, key, query = s.Rows(values, o.sorted), s.Rows(s.Sub(key, loudest), o.sorted), s.Add(query, loudest)
	side := func(slope float64, from, to []int) torch.Tensor {
		return s.Within(func(s *torch.Scope) torch.Tensor {
			terms := s.Cat(0, s.Zeros(1, values.Size(1)), s.Mul(s.Exp(s.Scale(key, slope)), values))
			running := s.CumSum(s.Double(terms)) // in 64 bits, since ranges are differences of long sums
			return s.Mul(s.Exp(s.Sub(s.Scale(query, slope), peak)), s.Single(s.Sub(s.Rows(running, to), s.Rows(running, from))))
		})
	}
	return s.Add(side(1, o.first, o.turn), side(leakySlope, o.turn, o.end))
}

// convolve is a graph convolution's sum over neighbours, scaled by both ends' degrees.
func convolve(s *torch.Scope, values torch.Tensor, g chain.Graph) torch.Tensor {
	cliqueOf := g.CliqueOf()
	scales := make([]float32, len(cliqueOf))
	for _, listener := range g.Listener {
		scales[listener]++
	}
	for post, edges := range scales {
		scales[post] = float32(1 / math.Sqrt(float64(edges)+float64(len(g.Cliques[cliqueOf[post]]))))
	}
	scale := s.Floats(scales, len(scales), 1)
	values = s.Mul(values, scale)
	cliques := s.Rows(s.SumRows(values, cliqueOf, len(g.Cliques)), cliqueOf)
	return s.Mul(s.AddRows(cliques, g.Listener, s.Rows(values, g.Speaker)), scale)
}
