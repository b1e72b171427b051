//go:build libtorch

package models

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// postEncoder gives a graph network one vector a post: a BiLSTM's states,
// or a projection of a frozen sentence vector.
type postEncoder struct {
	words   embedding
	lstm    biLSTM
	project dense
	reader  *Reader
}

// readThread is a thread with its posts' tokens or sentence vectors.
type readThread struct {
	thread.Thread
	tokens  [][]int
	vectors [][]float32
	err     error // shows when the thread is computed
}

func newPostEncoder(b builder, r *Reader) postEncoder {
	if r.sentences != nil {
		return postEncoder{project: newDense(b.under("sentence"), r.backbone.Config.Width, b.Width), reader: r}
	}
	words := newWordTable(b, r)
	return postEncoder{words: words, lstm: newBiLSTM(b.under("lstm"), words.table.Size(1), b.Width/2), reader: r}
}

func (e postEncoder) read(t thread.Thread) readThread {
	if e.reader.sentences == nil {
		return readThread{Thread: t, tokens: e.reader.Layout.Posts(t)}
	}
	texts := make([]string, len(t.Posts))
	for i, post := range t.Posts {
		texts[i] = post.Text
	}
	vectors, err := e.reader.sentences.Vectors(context.Background(), texts)
	return readThread{Thread: t, vectors: vectors, err: err}
}

// encode returns [posts, width], thread after thread.
func (e postEncoder) encode(s *torch.Scope, threads []readThread) torch.Tensor {
	var sequences [][]int
	var vectors [][]float32
	for _, t := range threads {
		s.Check(t.err)
		sequences, vectors = append(sequences, t.tokens...), append(vectors, t.vectors...)
	}
	if vectors != nil {
		width := len(vectors[0])
		unitEntries := s.Scale(s.Floats(slices.Concat(vectors...), len(vectors), width), math.Sqrt(float64(width)))
		return s.Tanh(e.project.apply(s, unitEntries))
	}
	inputs, rows := e.words.distinct(s, sequences)
	if inputs = s.Dropout(inputs, e.reader.settings.Dropout); e.reader.settings.PostPooling == "sum" {
		return e.lstm.summed(s, inputs, rows)
	}
	return e.lstm.last(s, inputs, rows)
}

// graphNetwork batches whole threads for a network over their graph.
type graphNetwork struct {
	posts    postEncoder
	settings config.Network
	classify func(s *torch.Scope, posts torch.Tensor, graph chain.Graph) torch.Tensor
}

func (n *graphNetwork) trainingBatches(threads []thread.Thread) func(*rand.Rand) []batch {
	read := make([]readThread, len(threads))
	for i, t := range threads {
		read[i] = n.posts.read(t)
	}
	return threadBatches(read, n.settings, n.batch)
}

func (n *graphNetwork) batches(t thread.Thread) []batch {
	return []batch{n.batch([]readThread{n.posts.read(t)})}
}

func (n *graphNetwork) batch(read []readThread) batch {
	targets, threads := make([]chain.Target, len(read)), make([]thread.Thread, len(read))
	for i, t := range read {
		targets[i], threads[i] = chain.Target{ID: t.ID, Label: t.Label}, t.Thread
	}
	return batch{targets: targets, forward: func(s *torch.Scope) output {
		return output{logits: n.classify(s, n.posts.encode(s, read), chain.NewGraph(threads, n.settings.Graph))}
	}}
}
