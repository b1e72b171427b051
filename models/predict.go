//go:build libtorch

package models

import (
	"context"
	"fmt"
	"slices"

	"hearsay/internal/model"
	"hearsay/internal/pause"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// Predict returns the probability of each class, by post id for a stance model
// and otherwise by thread id. The slices of a thread are averaged.
func (m *Model) Predict(ctx context.Context, t thread.Thread) (map[string][]float64, error) {
	prediction, err := m.Read(ctx, t)
	return prediction.Classes, err
}

// Read is Predict with what the further heads give.
func (m *Model) Read(ctx context.Context, t thread.Thread) (model.Prediction, error) {
	p := model.Prediction{Classes: map[string][]float64{}, Bases: map[string][]float64{}}
	counts := map[string]float64{}
	batches := m.network.batches(t)
	for done, b := range batches {
		if err := pause.At(ctx, float64(done)/float64(len(batches))); err != nil {
			return model.Prediction{}, err
		}
		scored, err := m.score(b)
		if err != nil {
			return model.Prediction{}, err
		}
		classes, bases, claims := scored.classes, scored.bases, scored.claims
		for i, target := range b.targets {
			if slices.ContainsFunc(classes[i], func(x float64) bool { return !finite(x) }) {
				return model.Prediction{}, fmt.Errorf(
					"the model gives no number for %s: its weights or its backbone's are damaged", target.ID,
				)
			}
			if counts[target.ID]++; counts[target.ID] == 1 {
				p.Classes[target.ID] = make([]float64, len(m.classes))
			}
			for class, mean := range p.Classes[target.ID] {
				p.Classes[target.ID][class] += (classes[i][class] - mean) / counts[target.ID]
			}
			if target.Source && claims != nil {
				p.Claim = &claims[i][1]
			} else if !target.Source && bases != nil {
				p.Bases[target.ID] = bases[i]
			}
		}
	}
	return p, nil
}

// scores are the probabilities of each head.
type scores struct{ classes, bases, claims [][]float64 }

func scoresOf(s *torch.Scope, out output) scores {
	return scores{probabilities(s, out.logits), probabilities(s, out.basis), probabilities(s, out.claim)}
}

func (m *Model) score(b batch) (scored scores, err error) {
	if m.shared != nil {
		return m.shared.score(b.rows)
	}
	err = m.backend.Run(func(s *torch.Scope) { scored = scoresOf(s, b.forward(s)) })
	return scored, err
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
