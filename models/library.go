//go:build libtorch

package models

import (
	"context"
	"io"

	"hearsay/internal/config"
	"hearsay/internal/torch"
)

// Library opens each backbone once, and remembers what frozen networks computed with it.
type Library struct {
	Progress io.Writer // for downloads
	// OneCore gives each of its trained networks one core, so that several can compute at once.
	OneCore bool

	backbones   map[string]*Backbone
	sentences   map[frozenKey]*Sentences
	entailments map[frozenKey]*Entailment
}

// frozenKey holds all that decides what a frozen network computes.
type frozenKey struct {
	backbone *Backbone
	layers   int
	pooling  string
	backend  torch.Backend
}

func (l *Library) frozenKey(ctx context.Context, settings config.Network) (key frozenKey, err error) {
	if key.backbone, err = l.Backbone(ctx, settings.Backbone); err != nil {
		return key, err
	}
	key.layers = key.backbone.Config.cut(settings.Layers).Layers
	key.backend, err = torch.Choose(settings.Device, settings.Precision)
	return key, err
}

// Backbone returns the named backbone, downloading it if need be.
func (l *Library) Backbone(ctx context.Context, name string) (*Backbone, error) {
	if backbone, found := l.backbones[name]; found {
		return backbone, nil
	}
	backbone, err := OpenBackbone(ctx, name, l.Progress)
	if err != nil {
		return nil, err
	}
	if l.backbones == nil {
		l.backbones = map[string]*Backbone{}
	}
	l.backbones[name], l.backbones[backbone.Name] = backbone, backbone
	return backbone, nil
}

// Close frees the sentence encoders and the entailment models.
func (l *Library) Close() {
	for _, sentences := range l.sentences {
		sentences.weights.keeper.Close()
	}
	for _, entailment := range l.entailments {
		entailment.weights.keeper.Close()
	}
	l.sentences, l.entailments = nil, nil
}
