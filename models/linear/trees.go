package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nlpodyssey/safetensors"
)

const (
	treeDepth    = 3
	treeLeaves   = 1 << treeDepth
	treeForks    = treeLeaves - 1
	treeBins     = 32
	learningRate = 0.1
	leafRidge    = 5.0 // added to a leaf's curvature, so that few rows move it little
	columnShare  = 0.5 // of the columns that a fork may choose from
)

// Trees is a sum of small trees whose leaves score every class. Each tree is
// complete and stored as a heap: fork i leads to 2i+1, or above its threshold to 2i+2.
type Trees struct {
	classes    int
	columns    []uint32  // [tree, fork]
	thresholds []float32 // [tree, fork]
	leaves     []float32 // [tree, leaf, class]
}

// Scores returns each class's logit.
func (t *Trees) Scores(row []float64) []float64 {
	scores := make([]float64, t.classes)
	for tree := range len(t.columns) / treeForks {
		t.add(scores, tree, row)
	}
	return scores
}

func (t *Trees) add(scores []float64, tree int, row []float64) {
	node := 0
	for node < treeForks {
		fork := tree*treeForks + node
		node = 2*node + 1
		if float32(row[t.columns[fork]]) > t.thresholds[fork] {
			node++
		}
	}
	for class := range scores {
		scores[class] += float64(t.leaves[(tree*treeLeaves+node-treeForks)*t.classes+class])
	}
}

// FitTrees boosts so many trees on the log loss, by Newton steps. There must
// be a row, with a column. NaN counts as lower than any number.
func FitTrees(rows [][]float64, labels []int, classes, count int, seed int64) *Trees {
	trees := &Trees{classes: classes}
	grower := newGrower(rows, trees, seed)
	scores := Map(rows, func([]float64) []float64 { return make([]float64, classes) })
	all := make([]int, len(rows))
	for tree := range count {
		for i := range rows {
			all[i] = i
			slopes := grower.moments[i][:classes]
			copy(slopes, scores[i])
			for class, p := range Softmax(slopes) {
				grower.moments[i][classes+class] = p * (1 - p)
			}
			slopes[labels[i]]--
		}
		grower.grow(all)
		for i, row := range rows {
			trees.add(scores[i], tree, row)
		}
	}
	return trees
}

// grower adds trees to a model, choosing thresholds among each column's quantiles.
type grower struct {
	trees   *Trees
	edges   [][]float32 // [column] ascending thresholds
	bins    [][]uint8   // [column, row] how many edges lie below the value
	moments [][]float64 // [row] each class's gradient, then each class's curvature
	random  *rand.Rand
}

func newGrower(rows [][]float64, trees *Trees, seed int64) *grower {
	g := &grower{trees: trees, random: rand.New(rand.NewPCG(uint64(seed), 1))}
	g.moments = Map(rows, func([]float64) []float64 { return make([]float64, 2*trees.classes) })
	for column := range rows[0] {
		values := Map(rows, func(row []float64) float32 {
			if math.IsNaN(row[column]) {
				return float32(math.Inf(-1))
			}
			return float32(row[column])
		})
		sorted := slices.Sorted(slices.Values(values))
		edges := make([]float32, treeBins-1)
		for i := range edges {
			edges[i] = sorted[(i+1)*len(sorted)/treeBins]
		}
		edges = slices.Compact(edges)
		g.edges = append(g.edges, edges)
		g.bins = append(g.bins, Map(values, func(value float32) uint8 {
			bin, _ := slices.BinarySearch(edges, value)
			return uint8(bin)
		}))
	}
	return g
}

func (g *grower) grow(all []int) {
	t := g.trees
	nodes := [][]int{all}
	for fork := range treeForks {
		column, bin := g.bestFork(nodes[fork])
		threshold := float32(math.Inf(1))
		if bin < len(g.edges[column]) {
			threshold = g.edges[column][bin]
		}
		t.columns, t.thresholds = append(t.columns, uint32(column)), append(t.thresholds, threshold)
		var left, right []int
		for _, row := range nodes[fork] {
			if int(g.bins[column][row]) > bin {
				right = append(right, row)
			} else {
				left = append(left, row)
			}
		}
		nodes = append(nodes, left, right)
	}
	for _, rows := range nodes[treeForks:] {
		total := g.total(rows)
		for class := range t.classes {
			t.leaves = append(t.leaves, float32(-learningRate*total[class]/(total[t.classes+class]+leafRidge)))
		}
	}
}

func (g *grower) total(rows []int) []float64 {
	total := make([]float64, 2*g.trees.classes)
	for _, row := range rows {
		for m, moment := range g.moments[row] {
			total[m] += moment
		}
	}
	return total
}

// bestFork returns the column and the last bin of the left side. Where no fork
// gains anything, every bin is on the left.
func (g *grower) bestFork(rows []int) (bestColumn, bestBin int) {
	total := g.total(rows)
	width := len(total)
	histogram, left, right := make([]float64, treeBins*width), make([]float64, width), make([]float64, width)
	best, bestBin := gain(total)+1e-9, treeBins
	columns := g.random.Perm(len(g.bins))
	for _, column := range columns[:int(math.Ceil(columnShare*float64(len(columns))))] {
		clear(histogram)
		for _, row := range rows {
			cell := histogram[int(g.bins[column][row])*width:][:width]
			for m, moment := range g.moments[row] {
				cell[m] += moment
			}
		}
		clear(left)
		for bin := range g.edges[column] {
			for m := range left {
				left[m] += histogram[bin*width+m]
				right[m] = total[m] - left[m]
			}
			if sum := gain(left) + gain(right); sum > best {
				best, bestColumn, bestBin = sum, column, bin
			}
		}
	}
	return bestColumn, bestBin
}

// gain is twice the loss that a leaf's Newton step saves.
func gain(moments []float64) float64 {
	classes := len(moments) / 2
	var sum float64
	for class, slope := range moments[:classes] {
		sum += slope * slope / (moments[classes+class] + leafRidge)
	}
	return sum
}

// PutTrees stores boosted trees.
func (s *Store) PutTrees(name string, trees *Trees) {
	put(s, name+".columns", safetensors.U32, trees.columns)
	s.PutFloats(name+".thresholds", trees.thresholds)
	s.PutFloats(name+".leaves", trees.leaves)
}

// Trees reads boosted trees for rows of the given width.
func (s *Store) Trees(name string, width, classes int) *Trees {
	columns := take[uint32](s, name+".columns", safetensors.U32, anyLength)
	if len(columns) > 0 && int(slices.Max(columns)) >= width {
		s.Fail(fmt.Errorf("tensor %q names a column past %d", name+".columns", width))
	}
	thresholds := s.Floats(name+".thresholds", len(columns))
	return &Trees{classes, columns, thresholds, s.Floats(name+".leaves", len(columns)/treeForks*treeLeaves*classes)}
}
