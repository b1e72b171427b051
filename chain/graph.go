package chain

import "hearsay/thread"

// The graphs of Lin et al. (2021), section 5.5.
const (
	UndirectedSiblings = "undirected+siblings" // the interaction graph
	Undirected         = "undirected"
	DirectedSiblings   = "directed+siblings"
	Directed           = "directed" // a reply hears its parent
)

// Graph says whom each post of some threads hears. Posts are numbered through
// all the threads. Its size is linear in the posts, whatever the fan-out.
type Graph struct {
	Thread  []int // of each post
	Source  []int // each post's source
	Threads int
	// Listener[e] hears Speaker[e].
	Listener, Speaker []int
	// Each post is in one clique, and hears all of it, itself included.
	Cliques [][]int
}

// NewGraph builds the graph of one of the four kinds.
func NewGraph(threads []thread.Thread, kind string) Graph {
	g := Graph{Threads: len(threads)}
	siblings := kind == UndirectedSiblings || kind == DirectedSiblings
	upward := kind == UndirectedSiblings || kind == Undirected
	for number, t := range threads {
		source := len(g.Thread)
		children := map[int]int{} // a parent's clique of replies
		for i, parent := range t.Parents() {
			post := source + i
			if parent >= 0 {
				parent += source
				g.Listener, g.Speaker = append(g.Listener, post), append(g.Speaker, parent)
				if upward {
					g.Listener, g.Speaker = append(g.Listener, parent), append(g.Speaker, post)
				}
			}
			g.Thread, g.Source = append(g.Thread, number), append(g.Source, source)
			if _, found := children[parent]; !found || !siblings {
				children[parent] = len(g.Cliques)
				g.Cliques = append(g.Cliques, nil)
			}
			g.Cliques[children[parent]] = append(g.Cliques[children[parent]], post)
		}
	}
	return g
}

// CliqueOf returns the index of each post's clique.
func (g Graph) CliqueOf() []int {
	of := make([]int, len(g.Thread))
	for clique, members := range g.Cliques {
		for _, post := range members {
			of[post] = clique
		}
	}
	return of
}
