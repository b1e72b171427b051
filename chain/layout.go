// Package chain lays a thread out for a model: as rows of tokens with a mask
// that follows the reply tree, or as an interaction graph.
package chain

import (
	"slices"

	"hearsay/thread"
)

// The forms in which a model can read a thread. The first four give every post
// a stance; Whole gives the thread one label.
const (
	Tree    = "tree"    // each post once, seeing its parent and the source
	Pairs   = "pairs"   // source and parent | target
	Context = "context" // BLCU's first input: the posts above | target
	Roles   = "roles"   // BLCU's second: source | other posts | parent | target
	Whole   = "thread"  // BLCU's subtask B: replies | source
)

// Vocabulary turns posts into token ids.
type Vocabulary struct {
	Normalise             func(text string) string
	Encode                func(normalised string) []int
	Features              func(post thread.Post, depth int) []int // nil for none
	Start, Delimiter, End int
}

// Layout holds every choice that shapes a model's input.
type Layout struct {
	Vocabulary
	Form string
	// Causal models read left to right, so chains can share their prefixes.
	Causal bool
	// A post is cut to this many tokens, special ones apart; 0 leaves it whole.
	SourceTokens, ReplyTokens int
	TailShare                 float64 // of those tokens, the share that is taken from the post's end
	ChainTokens               int
	RowTokens                 int
	Slice                     bool // BLCU's slicing, for the form Whole
	SliceSource               bool // with it, the rest of a long source makes further training chains
}

// Row is a stretch of input that no attention leaves.
type Row struct {
	Segments []Segment
	Targets  []Target
}

// Segment is a run of tokens that attend to each other and to earlier segments.
type Segment struct {
	Tokens   []int
	Position int   // of the first token
	Sees     []int // in the order of reading
}

// Target is a post or thread to classify. Its tokens are From up to To in Segment.
type Target struct {
	ID, Label         string
	Source            bool
	Segment, From, To int
	// Basis and Claim are a post's further labels, in the form Tree alone.
	Basis string
	Claim *bool
}

// Length returns the number of tokens.
func (r Row) Length() int {
	length := 0
	for _, segment := range r.Segments {
		length += len(segment.Tokens)
	}
	return length
}

// Read returns the tokens that a target attends to, its own last.
func (r Row) Read(target Target) []int {
	var tokens []int
	for _, seen := range r.Segments[target.Segment].Sees {
		tokens = append(tokens, r.Segments[seen].Tokens...)
	}
	return append(tokens, r.Segments[target.Segment].Tokens...)
}

// TrainingRows packs the labelled part of threads tightly, several to a row.
func (l Layout) TrainingRows(threads []thread.Thread) []Row { return l.rows(threads, true) }

// Rows lays out one thread alone, so its prediction depends on no other.
func (l Layout) Rows(t thread.Thread) []Row { return l.rows([]thread.Thread{t}, false) }

func (l Layout) rows(threads []thread.Thread, training bool) []Row {
	if l.Form == Tree {
		return l.treeRows(threads, training)
	}
	var chains []Chain
	for _, t := range threads {
		chains = append(chains, l.Chains(t, training)...)
	}
	if l.Causal {
		return prefixTrees(chains, l.RowTokens)
	}
	return Separate(chains, l.RowTokens)
}

// Posts returns each post's tokens alone, between Start and End.
func (l Layout) Posts(t thread.Thread) [][]int {
	e, posts := l.encode(t), make([][]int, len(t.Posts))
	for i := range posts {
		posts[i] = slices.Concat([]int{l.Start}, e.text[i], e.features[i], []int{l.End})
	}
	return posts
}

func isTarget(post thread.Post, training bool) bool {
	return !post.StandIn && (!training || post.Stance != "")
}

// encoded is a thread's posts as tokens.
type encoded struct{ text, features [][]int }

func (l Layout) encode(t thread.Thread) encoded {
	e := encoded{make([][]int, len(t.Posts)), make([][]int, len(t.Posts))}
	for i, depth := range t.Depths() {
		limit := l.ReplyTokens
		if i == 0 {
			limit = l.SourceTokens
		}
		e.text[i] = l.Encode(l.Normalise(t.Posts[i].Text))
		if text := e.text[i]; limit > 0 && len(text) > limit {
			tail := int(l.TailShare * float64(limit))
			e.text[i] = slices.Concat(text[:limit-tail], text[len(text)-tail:])
		}
		if l.Features != nil {
			e.features[i] = l.Features(t.Posts[i], depth)
		}
	}
	return e
}
