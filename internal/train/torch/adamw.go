//go:build libtorch

package torch

import "hearsay/internal/train/torch/native"

// Moments is AdamW's state for one weight. Its owner saves it to resume a run.
type Moments struct{ Mean, Variance Tensor }

// GradientNorm returns the length of all the weights' gradients together.
func (s *Scope) GradientNorm(weights []Tensor) float64 {
	raw := make([]native.Tensor, len(weights))
	for i, weight := range weights {
		raw[i] = weight.raw()
	}
	norm, err := native.GradientNorm(raw)
	s.Check(err)
	return norm
}

// AdamW takes one step, counted from 1, on the weight's gradient over divisor,
// and drops the gradient. The betas are 0.9 and 0.999, and epsilon is 1e-8.
func (s *Scope) AdamW(weight Tensor, moments Moments, step int, rate, decay, divisor float64) {
	s.Check(native.AdamW(weight.raw(), moments.Mean.raw(), moments.Variance.raw(), step, rate, decay, divisor))
}
