package thread

import (
	"cmp"
	"slices"
)

// The reasons under which Repair counts what it mends.
const (
	RepairDuplicate    = "duplicate post"
	RepairNoSource     = "missing source"
	RepairSourceParent = "source with a parent"
	RepairExtraRoot    = "reply with no parent"
	RepairOrphan       = "missing parent"
	RepairCycle        = "cycle"
)

// Repair makes one tree of any posts, in the order that Thread.Posts promises,
// and counts in repairs what it had to mend. Of posts with one id the first is
// kept. A source that is absent becomes a stand-in. An orphan, a further root
// and the earliest post of a cycle hang from the source.
func Repair(sourceID string, posts []Post, repairs map[string]int) []Post {
	index := make(map[string]int, len(posts)+1)
	distinct := make([]Post, 0, len(posts)+1)
	for _, post := range posts {
		if _, seen := index[post.ID]; seen {
			repairs[RepairDuplicate]++
			continue
		}
		index[post.ID] = len(distinct)
		distinct = append(distinct, post)
	}
	source, found := index[sourceID]
	if !found {
		repairs[RepairNoSource]++
		source, index[sourceID] = len(distinct), len(distinct)
		distinct = append(distinct, Post{ID: sourceID, StandIn: true})
	}

	parents := make([]int, len(distinct))
	for i, post := range distinct {
		parent, found := index[post.Parent]
		switch {
		case i == source:
			parent = -1
			if post.Parent != "" {
				repairs[RepairSourceParent]++
			}
		case post.Parent == "":
			parent = source
			repairs[RepairExtraRoot]++
		case !found:
			parent, distinct[i].MissingParent = source, post.Parent
			repairs[RepairOrphan]++
		}
		parents[i] = parent
	}
	// The shorter id goes first, so that numbers sort as numbers.
	earlier := func(i, j int) int {
		a, b := &distinct[i], &distinct[j]
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	}
	for _, cycle := range cycles(parents) {
		parents[slices.MinFunc(cycle, earlier)] = source
		repairs[RepairCycle]++
	}

	tree := make([]Post, len(distinct))
	for place, i := range depthFirst(parents, source, earlier) {
		tree[place] = distinct[i]
		tree[place].Parent = ""
		if i != source {
			tree[place].Parent = distinct[parents[i]].ID
		}
	}
	return tree
}

// cycles climbs from each node in turn: a climb that meets its own trail has found one.
func cycles(parents []int) [][]int {
	var found [][]int
	climb := make([]int, len(parents)) // which climb reached the node, from 1
	for start := range parents {
		node := start
		for node >= 0 && climb[node] == 0 {
			climb[node] = start + 1
			node = parents[node]
		}
		if node < 0 || climb[node] != start+1 {
			continue
		}
		cycle := []int{node}
		for next := parents[node]; next != node; next = parents[next] {
			cycle = append(cycle, next)
		}
		found = append(found, cycle)
	}
	return found
}

func depthFirst(parents []int, root int, earlier func(i, j int) int) []int {
	children := make([][]int, len(parents))
	for node, parent := range parents {
		if parent >= 0 {
			children[parent] = append(children[parent], node)
		}
	}
	order := make([]int, 0, len(parents))
	for stack := []int{root}; len(stack) > 0; {
		node := stack[len(stack)-1]
		order = append(order, node)
		slices.SortFunc(children[node], func(i, j int) int { return earlier(j, i) })
		stack = append(stack[:len(stack)-1], children[node]...)
	}
	return order
}
