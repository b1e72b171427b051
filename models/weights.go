//go:build libtorch

package models

import (
	"math"
	"math/rand/v2"

	"hearsay/internal/config"
	"hearsay/internal/torch"
)

// weight is a tensor that training changes and a run stores.
type weight struct {
	name    string
	tensor  torch.Tensor
	head    bool               // learns at the setting HeadRate
	touched *torch.TouchedRows // set for a table that learns at the setting WordRate
}

// weights owns a network's tensors, and lists those that are its own.
type weights struct {
	keeper torch.Keeper
	own    []weight
}

func (w *weights) named() map[string]torch.Tensor {
	named := make(map[string]torch.Tensor, len(w.own))
	for _, own := range w.own {
		named[own.name] = own.tensor
	}
	return named
}

// builder makes a network's tensors under a name prefix: fresh for training, or
// from a stored file for prediction.
type builder struct {
	scope *torch.Scope
	config.Network
	weights    *weights
	random     *rand.Rand
	stored     *torch.File // nil when training
	pretrained pretrained
	prefix     string
	head       bool
	touched    *torch.TouchedRows
	backward   bool // gradients must flow through what is built, to weights below it
}

func (b builder) under(name string) builder {
	b.prefix += name + "."
	return b
}

// learned returns a weight of the network's own; fresh makes its first values.
func (b builder) learned(name string, shape []int, fresh func(*torch.Scope) torch.Tensor) torch.Tensor {
	kept := b.keep(func(s *torch.Scope) torch.Tensor {
		if b.stored != nil {
			return s.Load(b.stored, b.prefix+name, shape...)
		}
		return s.Trainable(fresh(s))
	})
	b.weights.own = append(b.weights.own, weight{b.prefix + name, kept, b.head, b.touched})
	return kept
}

// keep builds a tensor that lives as long as the network, freeing at once what made it.
func (b builder) keep(build func(*torch.Scope) torch.Tensor) (kept torch.Tensor) {
	b.scope.Nested(func(s *torch.Scope) { kept = b.weights.keeper.Keep(build(s)) })
	return kept
}

func (b builder) drawn(name string, shape []int, draw func() float64) torch.Tensor {
	return b.learned(name, shape, func(s *torch.Scope) torch.Tensor {
		values := make([]float32, torch.Count(shape))
		for i := range values {
			values[i] = float32(draw())
		}
		return s.Floats(values, shape...)
	})
}

func (b builder) zeros(name string, shape ...int) torch.Tensor {
	return b.drawn(name, shape, func() float64 { return 0 })
}

// uniform draws from ±1/√inputs, as PyTorch's layers do.
func (b builder) uniform(name string, inputs int, shape ...int) torch.Tensor {
	return b.drawn(name, shape, func() float64 { return (2*b.random.Float64() - 1) / math.Sqrt(float64(inputs)) })
}

func (b builder) normal(name string, deviation float64, shape ...int) torch.Tensor {
	return b.drawn(name, shape, func() float64 { return deviation * b.random.NormFloat64() })
}

// inherited returns a weight of the backbone, which learns only in full fine-tuning.
func (b builder) inherited(name string, shape ...int) torch.Tensor {
	load := func(s *torch.Scope) torch.Tensor { return b.pretrained.load(s, b.prefix+name, shape...) }
	if b.Tuning == Full {
		return b.learned(name, shape, load)
	}
	return b.keep(load)
}
