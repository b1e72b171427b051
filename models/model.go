package models

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"hearsay/internal/torch"
	"hearsay/thread"
)

// Each use of the seed has its own stream of random numbers.
const (
	weightStream = iota + 1
	orderStream
	wordStream
)

// Model is a network with its weights. Prediction is safe for concurrent use.
type Model struct {
	classes  []string
	settings Settings
	backend  torch.Backend
	network  network
	weights  *weights
}

// New builds a model ready to be trained.
func New(reader *Reader, classes []string) (*Model, error) { return build(reader, classes, nil) }

// Load builds a model from the bytes that Save wrote, ready to predict. The name is for errors.
func Load(reader *Reader, classes []string, name string, content []byte) (*Model, error) {
	stored, err := torch.ParseFile(name, content)
	if err != nil {
		return nil, err
	}
	return build(reader, classes, stored)
}

func build(reader *Reader, classes []string, stored *torch.File) (*Model, error) {
	m := &Model{classes: classes, settings: reader.settings, weights: &weights{}}
	newNetwork, found := networks[m.settings.Model]
	if !found {
		return nil, fmt.Errorf("model=%s is not a network", m.settings.Model)
	}
	var err error
	m.backend, err = m.weights.build(m.settings, reader.backbone, stored, func(b builder) {
		m.network = newNetwork(b, reader, len(classes))
	})
	return m, err
}

// build runs construct with a builder of these weights, and frees them if it fails.
func (w *weights) build(settings Settings, backbone *Backbone, stored *torch.File, construct func(builder)) (torch.Backend, error) {
	backend, err := torch.Choose(settings.Device, settings.Precision)
	if err != nil {
		return backend, err
	}
	b := builder{Settings: settings, weights: w, stored: stored, random: rand.New(rand.NewPCG(uint64(settings.Seed), weightStream))}
	if backbone != nil {
		if b.pretrained.file, err = torch.OpenFile(backbone.weights); err != nil {
			return backend, err
		}
		defer b.pretrained.file.Close()
	}
	err = backend.Run(func(s *torch.Scope) {
		b.scope = s
		construct(b)
	})
	if err != nil {
		w.keeper.Close()
	}
	return backend, err
}

// Save writes the weights that training changed, as safetensors in fp16.
func (m *Model) Save(w io.Writer) error {
	return m.backend.Run(func(s *torch.Scope) { s.Save(w, m.weights.named(), nil, true) })
}

// Close frees the weights.
func (m *Model) Close() { m.weights.keeper.Close() }

// Predict returns the probability of each class, by post id for a stance model
// and otherwise by thread id. The slices of a thread are averaged.
func (m *Model) Predict(ctx context.Context, t thread.Thread) (map[string][]float64, error) {
	means, counts := map[string][]float64{}, map[string]float64{}
	for _, b := range m.network.batches(t) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var values []float32
		if err := m.backend.Run(func(s *torch.Scope) { values = s.Values(s.Softmax(b.forward(s).logits)) }); err != nil {
			return nil, err
		}
		for i, target := range b.targets {
			if counts[target.ID]++; counts[target.ID] == 1 {
				means[target.ID] = make([]float64, len(m.classes))
			}
			for class, mean := range means[target.ID] {
				p := float64(values[i*len(m.classes)+class])
				if !finite(p) {
					return nil, fmt.Errorf("the model gives no number for %s: its weights or its backbone's are damaged", target.ID)
				}
				means[target.ID][class] += (p - mean) / counts[target.ID]
			}
		}
	}
	return means, nil
}
