//go:build libtorch

// Package models trains the networks, with one loop for all, and runs those that need libtorch.
// The networks are in its packages transformer, rumour and esim.
package models

import (
	"fmt"
	"io"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/models/esim"
	"hearsay/models/nn"
	"hearsay/models/reader"
	"hearsay/models/rumour"
	"hearsay/models/transformer"
)

// networks build the values of the setting "model" that package model describes as networks.
var networks = map[string]func(b nn.Builder, r *reader.Reader, classes int) nn.Network{
	model.Transformer: transformer.New,
	"esim":            esim.New,
	"clahi":           rumour.NewClaHi,
	"bigcn":           rumour.NewBiGCN,
	"gru":             rumour.NewGRURNN,
	"rvnn-down":       rumour.NewTopDownRvNN,
	"rvnn-up":         rumour.NewBottomUpRvNN,
	"plan":            rumour.NewPLAN,
}

// Model is a network with its weights. Prediction is safe for concurrent use.
type Model struct {
	classes  []string
	settings config.Network
	backend  torch.Backend
	network  nn.Network
	weights  *nn.Weights
}

// New builds a model ready to be trained.
func New(r *reader.Reader, classes []string) (*Model, error) { return build(r, classes, nil) }

// Load builds a model from the bytes that Save wrote, ready to predict. The name is for errors.
func Load(r *reader.Reader, classes []string, name string, content []byte) (*Model, error) {
	stored, err := tensors.Parse(name, content)
	if err != nil {
		return nil, err
	}
	return build(r, classes, stored)
}

func build(r *reader.Reader, classes []string, stored *tensors.File) (*Model, error) {
	m := &Model{classes: classes, settings: r.Settings, weights: &nn.Weights{}}
	construct, found := networks[m.settings.Model]
	if !found {
		return nil, fmt.Errorf("model=%s is not a network", m.settings.Model)
	}
	var err error
	m.backend, err = m.weights.Build(m.settings, r.Backbone, stored, func(b nn.Builder) {
		m.network = construct(b, r, len(classes))
	})
	m.backend.OneCore = r.OneCore
	return m, err
}

// Save writes the weights that training changed, as safetensors in fp16.
func (m *Model) Save(w io.Writer) error {
	return m.backend.Run(func(s *torch.Scope) { s.Save(w, m.weights.Named(), nil, true) })
}

// Close frees the weights.
func (m *Model) Close() { m.weights.Keeper.Close() }

// StartFrom takes over the weights of a like model, from the bytes that its Save wrote.
// A head or a corpus's bias that it lacks stays as it is.
// So does the head of the classes, where those are new.
func (m *Model) StartFrom(name string, content []byte, sameClasses bool) error {
	stored, err := tensors.Parse(name, content)
	if err != nil {
		return err
	}
	return m.backend.Run(func(s *torch.Scope) {
		for _, w := range m.weights.Own {
			classless := strings.HasPrefix(w.Name, "head.basis.") || strings.HasPrefix(w.Name, "head.claim.")
			if !w.Head || (sameClasses || classless) && stored.Has(w.Name) {
				s.Assign(w.Tensor, s.Load(stored, w.Name, w.Tensor.Shape()...))
			}
		}
	})
}
