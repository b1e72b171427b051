package chain

// prefixTree merges chains that begin alike. A causal model gives the same
// output on it as on the chains, and computes a shared token once.
type prefixTree struct {
	nodes []prefixNode // the first is an empty root
}

type prefixNode struct {
	token    int
	children []int
	ending   []Chain
}

func prefixTrees(chains []Chain, rowTokens int) []Row {
	var trees []*prefixTree
	for _, chain := range chains {
		if len(trees) == 0 || !trees[len(trees)-1].insert(chain, rowTokens) {
			trees = append(trees, &prefixTree{nodes: make([]prefixNode, 1)})
			trees[len(trees)-1].insert(chain, len(chain.Tokens))
		}
	}
	rows := make([]Row, len(trees))
	for i, tree := range trees {
		tree.write(&rows[i], 0, nil)
	}
	return rows
}

// insert adds a chain, unless the tree would then hold more than limit tokens.
func (t *prefixTree) insert(chain Chain, limit int) bool {
	at, rest := 0, chain.Tokens
	for len(rest) > 0 {
		next := t.child(at, rest[0])
		if next == 0 {
			break
		}
		at, rest = next, rest[1:]
	}
	if len(t.nodes)-1+len(rest) > limit {
		return false
	}
	for _, token := range rest {
		t.nodes[at].children = append(t.nodes[at].children, len(t.nodes))
		at, t.nodes = len(t.nodes), append(t.nodes, prefixNode{token: token})
	}
	t.nodes[at].ending = append(t.nodes[at].ending, chain)
	return true
}

func (t *prefixTree) child(node, token int) int {
	for _, child := range t.nodes[node].children {
		if t.nodes[child].token == token {
			return child
		}
	}
	return 0
}

// write adds what lies below a node to the row, a segment for each unbranched run.
func (t *prefixTree) write(row *Row, node int, above []int) {
	for _, at := range t.nodes[node].children {
		tokens := []int{t.nodes[at].token}
		for len(t.nodes[at].children) == 1 && len(t.nodes[at].ending) == 0 {
			at = t.nodes[at].children[0]
			tokens = append(tokens, t.nodes[at].token)
		}
		segment := row.add(tokens, above)
		for _, chain := range t.nodes[at].ending {
			row.Targets = append(row.Targets, chain.target(segment, len(tokens)-1, len(tokens)))
		}
		t.write(row, at, append(above, segment))
	}
}
