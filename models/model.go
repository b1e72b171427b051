//go:build libtorch

package models

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/torch"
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
	settings config.Network
	backend  torch.Backend
	network  network
	weights  *weights
	shared   *sharedPasses // may be nil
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
	construct, found := networks[m.settings.Model]
	if !found {
		return nil, fmt.Errorf("model=%s is not a network", m.settings.Model)
	}
	var err error
	m.backend, err = m.weights.build(m.settings, reader.backbone, stored, func(b builder) {
		m.network = construct(b, reader, len(classes))
	})
	m.backend.OneCore = reader.oneCore
	if err == nil && stored != nil {
		m.shared = newSharedPasses(m.network, m.backend)
	}
	return m, err
}

// build runs construct with a builder of these weights, and frees them if it fails.
func (w *weights) build(
	settings config.Network, backbone *Backbone, stored *torch.File, construct func(builder),
) (torch.Backend, error) {
	backend, err := torch.Choose(settings.Device, settings.Precision)
	if err != nil {
		return backend, err
	}
	b := builder{
		Network: settings, weights: w, stored: stored, random: rand.New(rand.NewPCG(uint64(settings.Seed), weightStream)),
	}
	if backbone != nil {
		if b.pretrained.file, err = torch.OpenCheckpoint(backbone.weights.name, backbone.weights.paths); err != nil {
			return backend, err
		}
		defer b.pretrained.file.Close()
		b.pretrained.prefix = backbone.architecture.prefix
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

// StartFrom takes over the weights of a like model, from the bytes that its Save wrote.
// A head or a corpus's bias that it lacks stays as it is.
// So does the head of the classes, where those are new.
func (m *Model) StartFrom(name string, content []byte, sameClasses bool) error {
	stored, err := torch.ParseFile(name, content)
	if err != nil {
		return err
	}
	return m.backend.Run(func(s *torch.Scope) {
		for _, w := range m.weights.own {
			classless := strings.HasPrefix(w.name, "head.basis.") || strings.HasPrefix(w.name, "head.claim.")
			if !w.head || (sameClasses || classless) && stored.Has(w.name) {
				s.Assign(w.tensor, s.Load(stored, w.name, w.tensor.Shape()...))
			}
		}
	})
}
