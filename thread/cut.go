package thread

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Depth returns the distance from the source to the deepest reply.
func (t Thread) Depth() int {
	return slices.Max(append(t.Depths(), 0))
}

// Within returns the thread, cascade included, as it stood d after its source.
// A reply with no time, or dated before its parent, appears with its parent.
func (t Thread) Within(d time.Duration) Thread {
	d = max(d, 0)
	delays := t.Delays()
	return t.cut(func(i int) bool { return delays[i] <= d }, d)
}

// First returns the thread's earliest n posts, the source among them, and its
// cascade up to the last of these. A thread of fewer than n posts stays whole.
func (t Thread) First(n int) Thread {
	n = max(n, 1)
	if len(t.Posts) > 0 && t.Source().StandIn && n <= len(t.Posts) {
		n++
	}
	if n > len(t.Posts) {
		return t
	}
	delays := t.Delays()
	order := make([]int, len(t.Posts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(delays[i], delays[j]) })
	early := make([]bool, len(t.Posts))
	for _, i := range order[:n] {
		early[i] = true
	}
	return t.cut(func(i int) bool { return early[i] }, delays[order[n-1]])
}

// WithAncestors marks the places of the wanted posts, and of all above them.
func (t Thread) WithAncestors(wanted func(post int) bool) []bool {
	marked := make([]bool, len(t.Posts))
	for i, parent := range slices.Backward(t.Parents()) {
		if marked[i] = marked[i] || wanted(i); marked[i] && parent >= 0 {
			marked[parent] = true
		}
	}
	return marked
}

// Leading returns the source, the wanted posts and those above them, with no cascade.
func (t Thread) Leading(wanted func(post int) bool) Thread {
	marked := t.WithAncestors(wanted)
	t.Cascade = nil
	return t.cut(func(post int) bool { return post == 0 || marked[post] }, 0)
}

// Delay returns Minutes as a duration, to the millisecond.
func (e Edge) Delay() time.Duration {
	return time.Duration(math.Round(e.Minutes*60_000)) * time.Millisecond
}

// Delays returns each post's time since the source. It never puts a reply before its parent, so every cut is a tree.
func (t Thread) Delays() []time.Duration {
	var start time.Time
	for i, post := range t.Posts {
		if post.Time.IsZero() || !start.IsZero() && !post.Time.Before(start) {
			continue
		}
		if start = post.Time; i == 0 {
			break
		}
	}
	delays := make([]time.Duration, len(t.Posts))
	for i, parent := range t.Parents() {
		if parent >= 0 {
			delays[i] = max(delays[parent], t.Posts[i].Time.Sub(start))
		}
	}
	return delays
}

// cut expects the edge into a node before the edges out of it. It numbers the
// nodes anew, as a gap would tell of what came later.
func (t Thread) cut(keep func(post int) bool, until time.Duration) Thread {
	posts, cascade := t.Posts, t.Cascade
	t.Posts, t.Cascade = nil, nil
	for i, post := range posts {
		if keep(i) {
			t.Posts = append(t.Posts, post)
		}
	}
	numbers := map[int]int{0: 0}
	for _, edge := range cascade {
		from, reached := numbers[edge.From]
		if !reached || edge.Delay() > until {
			continue
		}
		numbers[edge.To] = len(t.Cascade) + 1
		edge.From, edge.To = from, numbers[edge.To]
		t.Cascade = append(t.Cascade, edge)
	}
	return t
}
