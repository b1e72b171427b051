package models

import (
	"cmp"
	"slices"

	"hearsay/chain"
	"hearsay/internal/torch"
	"hearsay/thread"
)

const (
	explainedReplies    = 5
	explainedNeighbours = 3
)

// Attended is a post with the attention that it got.
type Attended struct {
	Post   string  `json:"post"`
	Weight float64 `json:"weight"`
}

// Explanation says where ClaHi-GAT looked in one thread.
type Explanation struct {
	Thread string `json:"thread"`
	// Replies have the highest event-level attention.
	Replies []Attended `json:"replies,omitempty"`
	// Neighbours are, by post id, the other posts that it heard most in the last layer.
	Neighbours map[string][]Attended `json:"neighbours,omitempty"`
}

// Explain returns a thread's explanation, or nil if the model is not ClaHi-GAT.
func (m *Model) Explain(t thread.Thread) (*Explanation, error) {
	n, explains := m.network.(*clahi)
	if !explains {
		return nil, nil
	}
	e := &Explanation{Thread: t.ID}
	read, g := n.posts.read(t), chain.NewGraph([]thread.Thread{t}, m.settings.Graph)
	return e, m.backend.Run(func(s *torch.Scope) {
		state := n.forward(s, n.posts.encode(s, []readThread{read}), g)
		if state.importance.Defined() {
			for i, weight := range s.Values(state.importance)[1:] {
				e.Replies = append(e.Replies, Attended{t.Posts[i+1].ID, float64(weight)})
			}
			e.Replies = strongest(e.Replies, explainedReplies)
		}
		if m.settings.GraphAttention {
			e.Neighbours = state.attention.neighbours(t, g)
		}
	})
}

func (a graphAttention) neighbours(t thread.Thread, g chain.Graph) map[string][]Attended {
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
	all := map[string][]Attended{}
	for listener, post := range t.Posts {
		var heard []Attended
		for _, speaker := range slices.Compact(slices.Sorted(slices.Values(speakers[listener]))) {
			if speaker != listener {
				heard = append(heard, Attended{t.Posts[speaker].ID, a.weight(listener, speaker)})
			}
		}
		if len(heard) > 0 {
			all[post.ID] = strongest(heard, explainedNeighbours)
		}
	}
	return all
}

func strongest(all []Attended, count int) []Attended {
	slices.SortStableFunc(all, func(a, b Attended) int { return cmp.Compare(b.Weight, a.Weight) })
	return slices.Clone(all[:min(count, len(all))])
}
