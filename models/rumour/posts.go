//go:build libtorch

// Package rumour holds the networks that classify whole threads, one to a file.
package rumour

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
	"hearsay/thread"
)

// postEncoder gives a graph network one vector a post: a BiLSTM's states,
// or a projection of a frozen sentence vector.
type postEncoder struct {
	words   nn.Embedding
	lstm    nn.BiLSTM
	project nn.Dense
	reader  *reader.Reader
}

// readThread is a thread with its posts' tokens or sentence vectors.
type readThread struct {
	thread.Thread
	tokens  [][]int
	vectors [][]float32
	err     error // shows when the thread is computed
}

func newPostEncoder(b nn.Builder, r *reader.Reader) postEncoder {
	if r.Sentences != nil {
		return postEncoder{project: nn.NewDense(b.Under("sentence"), r.Backbone.Config.Width, b.Width), reader: r}
	}
	words := nn.NewWordTable(b, r)
	return postEncoder{words: words, lstm: nn.NewBiLSTM(b.Under("lstm"), words.Table.Size(1), b.Width/2), reader: r}
}

func (e postEncoder) read(t thread.Thread) readThread {
	if e.reader.Sentences == nil {
		return readThread{Thread: t, tokens: e.reader.Layout.Posts(t)}
	}
	texts := make([]string, len(t.Posts))
	for i, post := range t.Posts {
		texts[i] = post.Text
	}
	vectors, err := e.reader.Sentences.Vectors(context.Background(), texts)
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
		return s.Tanh(e.project.Apply(s, unitEntries))
	}
	inputs, rows := e.words.Distinct(s, sequences)
	if inputs = s.Dropout(inputs, e.reader.Settings.Dropout); e.reader.Settings.PostPooling == "sum" {
		return e.lstm.Summed(s, inputs, rows)
	}
	return e.lstm.Last(s, inputs, rows)
}

// graphNetwork batches whole threads for a network over their graph.
type graphNetwork struct {
	posts    postEncoder
	settings config.Network
	classify func(s *torch.Scope, posts torch.Tensor, graph chain.Graph) torch.Tensor
}

func (n *graphNetwork) TrainingBatches(threads []thread.Thread) func(*rand.Rand) []nn.Batch {
	read := make([]readThread, len(threads))
	for i, t := range threads {
		read[i] = n.posts.read(t)
	}
	return threadBatches(read, n.settings, n.batch)
}

func (n *graphNetwork) Batches(t thread.Thread) []nn.Batch {
	return []nn.Batch{n.batch([]readThread{n.posts.read(t)})}
}

func (n *graphNetwork) batch(read []readThread) nn.Batch {
	targets, threads := make([]chain.Target, len(read)), make([]thread.Thread, len(read))
	for i, t := range read {
		targets[i], threads[i] = chain.Target{ID: t.ID, Label: t.Label}, t.Thread
	}
	return nn.Batch{Targets: targets, Forward: func(s *torch.Scope) nn.Output {
		return nn.Output{Logits: n.classify(s, n.posts.encode(s, read), chain.NewGraph(threads, n.settings.Graph))}
	}}
}
