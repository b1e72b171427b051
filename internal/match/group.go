package match

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"
)

const (
	// mostSampled is how many sources stand for a group.
	mostSampled = 16
	// A rumour that is told in many wordings has a low mean likeness even to itself. So the mean likeness of two groups
	// is divided by this power of the cohesion of each; 0 would be average linkage, and 0.5 the cosine of centroids.
	cohesionPower = 0.4
	// leastCohesion keeps a loose group from drawing in its whole topic.
	leastCohesion = 0.4
)

// group is the sources on one rumour.
type group struct {
	into     int32 // the group that it was merged into, or itself
	size     int32
	sample   []int32
	cohesion float64 // the mean similarity of its sources, each to itself included
	pin      int64
}

// merger is two groups that are alike enough, as they were at their sizes.
type merger struct {
	pair
	sizes    int32
	likeness float64
}

type grouping struct {
	*Posts
	groups []group
	queue  mergers
}

// Group returns the places of each story's sources, the largest story first. It merges the two likest groups until
// none are alike, and compares only groups that have neighbours in each other.
func (p *Posts) Group(ctx context.Context) ([][]int, error) {
	pairs, err := p.neighbours(ctx)
	if err != nil {
		return nil, err
	}
	g, pinned := &grouping{Posts: p, groups: make([]group, len(p.sources))}, map[int64]int32{}
	for i, s := range p.sources {
		g.groups[i] = group{into: int32(i), size: 1, sample: []int32{int32(i)}, cohesion: 1, pin: s.Pin}
		if first, found := pinned[s.Pin]; found && s.Pin != 0 {
			g.merge(pair{first, int32(i)})
		} else {
			pinned[s.Pin] = int32(i)
		}
	}
	// A merger can bring other groups within reach, so those of the groups that have grown are weighed again.
	for weighed := make([]int32, len(g.groups)); ; {
		pairs = g.between(pairs)
		for _, two := range pairs {
			if weighed[two.a] != g.groups[two.a].size || weighed[two.b] != g.groups[two.b].size {
				g.weigh(two)
			}
		}
		for i := range weighed {
			weighed[i] = g.groups[i].size
		}
		if len(g.queue) == 0 || ctx.Err() != nil {
			break
		}
		g.drain()
	}
	stories := make([][]int, len(g.groups))
	for i := range stories {
		first := g.find(int32(i))
		stories[first] = append(stories[first], i)
	}
	stories = slices.DeleteFunc(stories, func(places []int) bool { return places == nil })
	slices.SortStableFunc(stories, func(a, b []int) int { return len(b) - len(a) })
	return stories, ctx.Err()
}

func (g *grouping) find(i int32) int32 {
	for g.groups[i].into != i {
		g.groups[i].into = g.groups[g.groups[i].into].into
		i = g.groups[i].into
	}
	return i
}

func (g *grouping) now(two pair) pair {
	a, b := g.find(two.a), g.find(two.b)
	return pair{min(a, b), max(a, b)}
}

// between returns the different pairs of groups that some pairs now lie in.
func (g *grouping) between(pairs []pair) []pair {
	for i, two := range pairs {
		pairs[i] = g.now(two)
	}
	pairs = slices.DeleteFunc(pairs, func(two pair) bool { return two.a == two.b })
	slices.SortFunc(pairs, comparePairs)
	return slices.Compact(pairs)
}

func comparePairs(x, y pair) int { return int(cmp.Or(x.a-y.a, x.b-y.b)) }

func (g *grouping) sizes(two pair) int32 { return g.groups[two.a].size + g.groups[two.b].size }

func (g *grouping) weigh(two pair) {
	if likeness := g.likeness(two); likeness >= 1 {
		heap.Push(&g.queue, merger{two, g.sizes(two), likeness})
	}
}

func (g *grouping) drain() {
	const slack = 0.03 // so that the queue of a large story is not sorted anew after each source
	for len(g.queue) > 0 {
		next := heap.Pop(&g.queue).(merger)
		two, likeness := g.now(next.pair), next.likeness
		if two.a == two.b {
			continue
		}
		if g.sizes(two) != next.sizes {
			likeness = g.likeness(two)
		}
		switch {
		case likeness < 1:
		case likeness < (1-slack)*next.likeness:
			heap.Push(&g.queue, merger{two, g.sizes(two), likeness})
		default:
			g.merge(two)
		}
	}
}

func (g *grouping) likeness(two pair) float64 {
	a, b := &g.groups[two.a], &g.groups[two.b]
	if a.pin != 0 && b.pin != 0 {
		return 0
	}
	likeness, _ := g.mean(a, b)
	return likeness / math.Pow(max(a.cohesion, leastCohesion)*max(b.cohesion, leastCohesion), cohesionPower)
}

func (g *grouping) mean(a, b *group) (likeness, similarity float64) {
	for _, i := range a.sample {
		for _, j := range b.sample {
			l, s := g.compare(int(i), int(j))
			likeness, similarity = likeness+l, similarity+s
		}
	}
	count := float64(len(a.sample) * len(b.sample))
	return likeness / count, similarity / count
}

// merge keeps the sources with the lowest hashes as the sample, which so owes nothing to the order of the input.
func (g *grouping) merge(two pair) {
	a, b := &g.groups[two.a], &g.groups[two.b]
	_, similarity := g.mean(a, b)
	share := float64(a.size) / float64(a.size+b.size)
	a.cohesion = share*share*a.cohesion + (1-share)*(1-share)*b.cohesion + 2*share*(1-share)*similarity
	a.size, a.pin, a.sample = a.size+b.size, cmp.Or(a.pin, b.pin), append(a.sample, b.sample...)
	slices.SortFunc(a.sample, func(i, j int32) int { return cmp.Or(cmp.Compare(g.hashes[i], g.hashes[j]), int(i-j)) })
	a.sample, b.sample, b.into = a.sample[:min(len(a.sample), mostSampled)], nil, two.a
}

// mergers are a heap with the likest on top.
type mergers []merger

func (m mergers) Len() int      { return len(m) }
func (m mergers) Swap(i, j int) { m[i], m[j] = m[j], m[i] }
func (m *mergers) Push(x any)   { *m = append(*m, x.(merger)) }

func (m mergers) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(m[j].likeness, m[i].likeness), comparePairs(m[i].pair, m[j].pair)) < 0
}

func (m *mergers) Pop() any {
	last := (*m)[len(*m)-1]
	*m = (*m)[:len(*m)-1]
	return last
}
