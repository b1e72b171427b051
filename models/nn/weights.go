//go:build libtorch

package nn

import (
	"math"
	"math/rand/v2"

	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/train/torch"
)

// The values of the setting tuning: the ways in which a pretrained backbone can learn.
const (
	Adapters = "adapters"
	Full     = "full"
	Frozen   = "frozen"
)

// Each use of the seed has its own stream of random numbers.
const (
	weightStream = iota + 1
	OrderStream
)

// weight is a tensor that training changes and a run stores.
type weight struct {
	Name    string
	Tensor  torch.Tensor
	Head    bool               // learns at the setting HeadRate
	Touched *torch.TouchedRows // set for a table that learns at the setting WordRate
}

// Weights owns a network's tensors, and lists those that are its own.
type Weights struct {
	Keeper torch.Keeper
	Own    []weight
}

// Named returns the network's own tensors by name.
func (w *Weights) Named() map[string]torch.Tensor {
	named := make(map[string]torch.Tensor, len(w.Own))
	for _, own := range w.Own {
		named[own.Name] = own.Tensor
	}
	return named
}

// Builder makes a network's tensors under a name prefix: fresh for training, or
// from a stored file for prediction.
type Builder struct {
	Scope *torch.Scope
	config.Network
	Weights    *Weights
	random     *rand.Rand
	Stored     *tensors.File // nil when training
	Pretrained backbone.Weights
	Prefix     string
	Head       bool
	touched    *torch.TouchedRows
	Backward   bool // gradients must flow through what is built, to weights below it
}

// Under adds a name to the prefix.
func (b Builder) Under(name string) Builder {
	b.Prefix += name + "."
	return b
}

// Learned returns a weight of the network's own; fresh makes its first values.
func (b Builder) Learned(name string, shape []int, fresh func(*torch.Scope) torch.Tensor) torch.Tensor {
	kept := b.keep(func(s *torch.Scope) torch.Tensor {
		if b.Stored != nil {
			return s.Load(b.Stored, b.Prefix+name, shape...)
		}
		return s.Trainable(fresh(s))
	})
	b.Weights.Own = append(b.Weights.Own, weight{b.Prefix + name, kept, b.Head, b.touched})
	return kept
}

// keep builds a tensor that lives as long as the network, freeing at once what made it.
func (b Builder) keep(build func(*torch.Scope) torch.Tensor) (kept torch.Tensor) {
	b.Scope.Nested(func(s *torch.Scope) { kept = b.Weights.Keeper.Keep(build(s)) })
	return kept
}

// Drawn returns a weight that starts from the numbers of draw.
func (b Builder) Drawn(name string, shape []int, draw func() float64) torch.Tensor {
	return b.Learned(name, shape, func(s *torch.Scope) torch.Tensor {
		values := make([]float32, torch.Count(shape))
		for i := range values {
			values[i] = float32(draw())
		}
		return s.Floats(values, shape...)
	})
}

// Zeros returns a weight that starts from zero.
func (b Builder) Zeros(name string, shape ...int) torch.Tensor {
	return b.Drawn(name, shape, func() float64 { return 0 })
}

// Uniform draws from ±1/√inputs, as PyTorch's layers do.
func (b Builder) Uniform(name string, inputs int, shape ...int) torch.Tensor {
	return b.Drawn(name, shape, func() float64 { return (2*b.random.Float64() - 1) / math.Sqrt(float64(inputs)) })
}

// Normal returns a weight that starts from a normal distribution.
func (b Builder) Normal(name string, deviation float64, shape ...int) torch.Tensor {
	return b.Drawn(name, shape, func() float64 { return deviation * b.random.NormFloat64() })
}

// Inherited returns a weight of the backbone, which learns only in full fine-tuning.
func (b Builder) Inherited(name string, shape ...int) torch.Tensor {
	load := func(s *torch.Scope) torch.Tensor { return s.Load(b.Pretrained, b.Prefix+name, shape...) }
	if b.Tuning == Full {
		return b.Learned(name, shape, load)
	}
	return b.keep(load)
}

// Build runs construct with a builder of these weights, and frees them if it fails.
func (w *Weights) Build(
	settings config.Network, from *backbone.Backbone, stored *tensors.File, construct func(Builder),
) (torch.Backend, error) {
	backend, err := torch.Choose(settings.Device, settings.Precision)
	if err != nil {
		return backend, err
	}
	b := Builder{
		Network: settings, Weights: w, Stored: stored, random: rand.New(rand.NewPCG(uint64(settings.Seed), weightStream)),
	}
	if from != nil {
		if b.Pretrained, err = from.OpenWeights(); err != nil {
			return backend, err
		}
		defer b.Pretrained.Close()
	}
	err = backend.Run(func(s *torch.Scope) {
		b.Scope = s
		construct(b)
	})
	if err != nil {
		w.Keeper.Close()
	}
	return backend, err
}
