package infer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"hearsay/chain"
	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/tensors"
	"hearsay/thread"
)

// Stored is a network as a run keeps it.
type Stored struct {
	Network  config.Network
	Classes  []string
	Features *features.Set // nil unless it reads features as tokens
	Name     string        // of the weights, for errors
	Weights  []byte
}

// Model classifies posts or threads on top of a backbone. It is safe for concurrent use.
type Model struct {
	*Encoder
	Layout chain.Layout

	classes, basis, claim dense // the last two may be absent
	sourceBias            []float32
}

// Open returns a stored transformer, until its Close.
func (l *Library) Open(ctx context.Context, stored Stored) (*Model, error) {
	n := stored.Network
	if n.Model != "transformer" {
		return nil, Unsupported("model=" + n.Model)
	}
	b, err := l.Backbone(ctx, n.Backbone)
	if err != nil {
		return nil, err
	}
	vocabulary, err := backbone.NewVocabulary(n, b, b.Config.Vocabulary, b.Encode, stored.Features)
	if err != nil {
		return nil, err
	}
	m := &Model{Layout: vocabulary.Layout}
	if err := m.loadHead(stored, b.Config.Width); err != nil {
		return nil, err
	}
	m.Encoder, err = NewEncoder(b, EncoderOptions{
		Layers: n.Layers, Precision: n.Precision, Tuning: n.Tuning,
		Rank: n.Rank, FixedLayers: n.FixedLayers, FixedWords: n.FixedWords, Kernels: l.Kernels,
		AddedTokens: len(vocabulary.Added),
	}, Learned{stored.Name, stored.Weights})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) loadHead(stored Stored, width int) error {
	file, err := tensors.Parse(stored.Name, stored.Weights)
	if err != nil {
		return err
	}
	var l loader
	m.classes = l.dense(file.Find, "head", width, len(stored.Classes))
	m.sourceBias = l.floats(file.Find, "head.source_bias", len(stored.Classes))
	if stored.Network.BasisWeight > 0 {
		m.basis = l.dense(file.Find, "head.basis", width, len(thread.Bases))
	}
	if stored.Network.ClaimWeight > 0 {
		m.claim = l.dense(file.Find, "head.claim", width, 2)
	}
	return l.err
}

// Prediction is all that a model says of one thread.
type Prediction struct {
	// Classes holds probabilities by post id for a stance model, and otherwise by thread id.
	Classes map[string][]float64
	// Bases holds those of thread.Bases by a reply's id. It is empty without that head.
	Bases map[string][]float64
	// Claim is the probability that the source makes a claim; nil without that head, or without a source.
	Claim *float64
	// Vectors holds what a transformer's heads read, by the same ids as Classes. Callers must not change them.
	Vectors map[string][]float32
}

// Scores are the probabilities of each head for one target. An absent head has none.
type Scores struct {
	Classes, Basis, Claim []float64
	Vector                []float32 // what the heads read; may be nil
}

// Gather makes a thread's prediction of its targets' scores. The slices of a thread are averaged.
func Gather(targets []chain.Target, scores []Scores) (Prediction, error) {
	p := Prediction{Classes: map[string][]float64{}, Bases: map[string][]float64{}, Vectors: map[string][]float32{}}
	counts := map[string]float64{}
	for i, target := range targets {
		s := scores[i]
		if slices.ContainsFunc(s.Classes, math.IsNaN) {
			return Prediction{}, fmt.Errorf(
				"the model gives no number for %s: its weights or its backbone's are damaged", target.ID)
		}
		if counts[target.ID]++; counts[target.ID] == 1 {
			p.Classes[target.ID] = make([]float64, len(s.Classes))
			if s.Vector != nil {
				p.Vectors[target.ID] = s.Vector
			}
		}
		for class, mean := range p.Classes[target.ID] {
			p.Classes[target.ID][class] += (s.Classes[class] - mean) / counts[target.ID]
		}
		if target.Source && s.Claim != nil {
			p.Claim = &s.Claim[1]
		} else if !target.Source && s.Basis != nil {
			p.Bases[target.ID] = s.Basis
		}
	}
	return p, nil
}

// Read predicts a thread. Progress, which may be nil, hears the share that is done.
func (m *Model) Read(ctx context.Context, t thread.Thread, progress func(done float64)) (Prediction, error) {
	var targets []chain.Target
	rows := m.Layout.Rows(t)
	for _, row := range rows {
		targets = append(targets, row.Targets...)
	}
	vectors, err := m.Pool(ctx, rows, progress)
	if err != nil {
		return Prediction{}, err
	}
	scores := make([]Scores, len(targets))
	for i, vector := range vectors {
		logits := m.classes.apply(vector)
		for class := 0; targets[i].Source && class < len(logits); class++ {
			logits[class] += m.sourceBias[class]
		}
		scores[i] = Scores{softmax(logits), softmax(m.basis.apply(vector)), softmax(m.claim.apply(vector)), vector}
	}
	return Gather(targets, scores)
}
