//go:build libtorch

package rumour

import (
	"cmp"
	"slices"

	"hearsay/chain"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/thread"
)

const (
	explainedReplies    = 5
	explainedNeighbours = 3
)

// Explain says where the attention went in a thread.
func (n *clahi) Explain(backend torch.Backend, t thread.Thread) (*model.Explanation, error) {
	e := &model.Explanation{Thread: t.ID}
	read, g := n.posts.read(t), chain.NewGraph([]thread.Thread{t}, n.settings.Graph)
	return e, backend.Run(func(s *torch.Scope) {
		state := n.forward(s, n.posts.encode(s, []readThread{read}), g)
		if state.importance.Defined() {
			for i, weight := range s.Values(state.importance)[1:] {
				e.Replies = append(e.Replies, model.Attended{Post: t.Posts[i+1].ID, Weight: float64(weight)})
			}
			e.Replies = strongest(e.Replies, explainedReplies)
		}
		if n.settings.GraphAttention {
			e.Neighbours = state.attention.neighbours(t, g)
		}
	})
}

func (a graphAttention) neighbours(t thread.Thread, g chain.Graph) map[string][]model.Attended {
	speakers := make([][]int, len(t.Posts))
	for edge, listener := range g.Listener {
		speakers[listener] = append(speakers[listener], g.Speaker[edge])
	}
	// Of a large clique only each head's loudest are weighed, which keeps this linear.
	const weighed = 16
	order := a.sortCliques(g)
	for entry, first := range order.first {
		for _, loud := range order.sorted[first:min(first+weighed, order.end[entry])] {
			speakers[entry/a.heads] = append(speakers[entry/a.heads], loud/a.heads)
		}
	}
	all := map[string][]model.Attended{}
	for listener, post := range t.Posts {
		var heard []model.Attended
		for _, speaker := range slices.Compact(slices.Sorted(slices.Values(speakers[listener]))) {
			if speaker != listener {
				heard = append(heard, model.Attended{Post: t.Posts[speaker].ID, Weight: a.weight(listener, speaker)})
			}
		}
		if len(heard) > 0 {
			all[post.ID] = strongest(heard, explainedNeighbours)
		}
	}
	return all
}

func strongest(all []model.Attended, count int) []model.Attended {
	slices.SortStableFunc(all, func(a, b model.Attended) int { return cmp.Compare(b.Weight, a.Weight) })
	return slices.Clone(all[:min(count, len(all))])
}
