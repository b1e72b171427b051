//go:build libtorch

package models

import (
	"context"
	"slices"

	"hearsay/chain"
	"hearsay/internal/infer"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/thread"
)

// Read predicts a thread. Progress, which may be nil, hears the share that is done.
func (m *Model) Read(ctx context.Context, t thread.Thread, progress func(done float64)) (infer.Prediction, error) {
	var targets []chain.Target
	var scores []infer.Scores
	batches := m.network.Batches(t)
	for done, b := range batches {
		if err := ctx.Err(); err != nil {
			return infer.Prediction{}, err
		}
		if err := m.backend.Run(func(s *torch.Scope) { scores = append(scores, scoresOf(s, b.Forward(s))...) }); err != nil {
			return infer.Prediction{}, err
		}
		if targets = append(targets, b.Targets...); progress != nil {
			progress(float64(done+1) / float64(len(batches)))
		}
	}
	return infer.Gather(targets, scores)
}

func scoresOf(s *torch.Scope, out nn.Output) []infer.Scores {
	scores := make([]infer.Scores, out.Logits.Size(0))
	for i, p := range probabilities(s, out.Logits) {
		scores[i].Classes = p
	}
	for i, p := range probabilities(s, out.Basis) {
		scores[i].Basis = p
	}
	for i, p := range probabilities(s, out.Claim) {
		scores[i].Claim = p
	}
	if out.Pooled.Defined() {
		for i, vector := range slices.Collect(slices.Chunk(s.Values(out.Pooled), out.Pooled.Size(1))) {
			scores[i].Vector = vector
		}
	}
	return scores
}

// probabilities returns a row for each target, or nil for an absent head.
func probabilities(s *torch.Scope, logits torch.Tensor) [][]float64 {
	if !logits.Defined() {
		return nil
	}
	var values []float64
	for _, value := range s.Values(s.Softmax(logits)) {
		values = append(values, float64(value))
	}
	return slices.Collect(slices.Chunk(values, logits.Size(1)))
}

type explainer interface {
	Explain(torch.Backend, thread.Thread) (*model.Explanation, error)
}

// Explain returns a thread's explanation, or nil from a network that gives none.
func (m *Model) Explain(t thread.Thread) (*model.Explanation, error) {
	if n, explains := m.network.(explainer); explains {
		return n.Explain(m.backend, t)
	}
	return nil, nil
}
